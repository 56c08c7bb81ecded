"use strict";
// The page: its current game, the server's messages, and the buttons. The server's words are shown as text, never as HTML.

const QUESTIONS = ["hint", "winnable", "give up", "show the win"];
const SHORT_CUTS = { d: "draw", u: "undo", r: "redo", h: "hint", w: "winnable" };
const MILLISECONDS = { frame: 90, winningMove: 600 };

let current, wanted; // connections: to the game on the table, and to one that has been asked for
let game = {}; // the server's "welcome" message
let felt, controls, lastFrame, frameTimer, winTimer;
let greetingWords = ""; // for the first position of a game
let isHintShown = false; // Hint then plays it
let wasStuck = false;

function say(words, isRefusal = false) {
  byId("words").textContent = words;
  byId("words").classList.toggle("refused", isRefusal);
  fitWords();
}

// A long message overlaps the table instead of pushing it, so that the cards stay where they are.
function fitWords() {
  byId("words").classList.remove("long");
  byId("words").classList.toggle("long", byId("words").offsetHeight > byId("voice").offsetHeight);
}

function ask(request) {
  clearInterval(winTimer);
  if (request.do === "hint" && isHintShown) request = { do: "follow" };
  isHintShown = false;
  if (!current?.send(request)) return controls?.letGo();
  if (QUESTIONS.includes(request.do)) say("Thinking…");
}

// Asks for a game. The one on the table goes on until the server agrees, and `cancelGoTo` cancels the request.
function goTo(greeting, { refused = openNewDeal, waiting = (words) => say(words, true), dialog, arrived, isReturn, words = "" } = {}) {
  cancelGoTo();
  const connection = new Connection(greeting, (told) => {
    if (connection === wanted) {
      if (told.kind !== "welcome") return (told.kind === "trouble" ? waiting : refused)(told.words);
      current?.close();
      [current, wanted, greetingWords] = [connection, null, words];
      sitDown(told, isReturn);
      arrived?.(told);
    }
    listeners[told.kind](told);
  });
  wanted = Object.assign(connection, { dialog });
}

function cancelGoTo() {
  wanted?.close();
  wanted = null;
}

// The tab's history holds each game's key, so a reload or Back finds that game. The key is never in the address.
function sitDown({ key, code, address }, isReturn) {
  const place = key ? `/?${address}` : watchPath(code);
  history[isReturn || !game.code || code === game.code ? "replaceState" : "pushState"]({ key }, "", place);
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

function showFrames([frame, ...later], free, then) {
  felt.show(frame, lastFrame ?? frame);
  lastFrame = frame;
  controls.findStops(free);
  if (later.length) frameTimer = setTimeout(() => showFrames(later, free, then), MILLISECONDS.frame);
  else then();
}

const listeners = {
  welcome(told) {
    const { svg, rules, help, code, key, goal, about = "", title = "Watching" } = (game = told);
    for (const timer of [frameTimer, winTimer]) clearTimeout(timer);
    byId("table").innerHTML = svg;
    felt = new Felt(byId("table"));
    controls = new Controls(felt, key && ask, say, goal);
    lastFrame = null;
    document.body.classList.toggle("watching", !key);
    byId("title").textContent = title;
    byId("rules").textContent = rules;
    Object.assign(byId("about"), { textContent: about, hidden: !about });
    document.title = `${title}: ${rules}`;
    describeRoom(code);
    describeRules(rules, help, goal);
    if (!key) return;
    current.send({ do: "sit down", left: sessionStorage.getItem("last key") ?? "" });
    sessionStorage.setItem("last key", key);
  },
  position({ frames, words, score, moves, passes, stock, recycles, free, won, stuck, moved, showing, undo, redo }) {
    clearTimeout(frameTimer);
    if (felt.marks.size) felt.markCards([]);
    if (game.key && (undo || redo)) keepKey(game.key);
    for (const [id, text] of Object.entries({ score, moves, passes, stock })) {
      byId(id).textContent = text;
      byId(id).parentNode.hidden = text === null;
    }
    const can = { undo, redo, restart: moves > 0, hint: !won, winnable: !won, "give up": !won };
    for (const [what, is] of Object.entries(can)) document.querySelector(`nav [data-do="${what}"]`).ariaDisabled = !is;
    document.body.classList.toggle("showing", showing);
    document.body.classList.toggle("over", won || showing);
    say(words || greetingWords || (showing ? "This is the solver's win." : ""));
    greetingWords = "";
    if (!redo || !showing) clearInterval(winTimer);
    felt.svg.classList.toggle("no-recycle", !recycles);
    controls.point([]);
    const isNewlyStuck = stuck && !wasStuck;
    [isHintShown, wasStuck] = [false, Boolean(stuck)];
    showFrames(frames, free, () => {
      if (!moved || showing || !game.key) return;
      if (won) showEnding("Won!", words);
      if (isNewlyStuck) showEnding("Game over", stuck, { isStuck: true });
    });
  },
  refusal({ words }) {
    say(words, true);
    controls.letGo();
  },
  trouble: (told) => listeners.refusal(told),
  "turned away"({ words }) {
    say(words, true);
    (game.key ? openNewDeal : openRoom)(words);
  },
  answer({ words, marked = [] }) {
    say(words);
    controls.letGo();
    controls.point(marked);
  },
  hint(told) {
    listeners.answer(told);
    isHintShown = true;
  },
  kept: ({ key }) => keepKey(key),
  follow: ({ code }) => goTo({ do: "watch", code }, { refused: openRoom, isReturn: true, words: "The player has gone on to this game." }),
  ending({ words, has_win, marks }) {
    say(marks.length ? words : ""); // a dialog would hide the marked cards
    if (!marks.length) return showEnding("What happened", words, { hasWin: has_win });
    controls.point([]);
    felt.markCards(marks);
    felt.svg.querySelector(".marked").scrollIntoView({ block: "nearest" });
  },
  win() {
    say("Here is the win. Undo or Redo stops it, to go move by move. Your own game is kept as it is.");
    winTimer = setInterval(() => current.send({ do: "redo" }), MILLISECONDS.winningMove);
  },
  page({ html }) {
    const link = Object.assign(document.createElement("a"), { download: "game.html" });
    link.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
};

// Opens the game that the tab's address and history name.
function openAddress() {
  const code = location.pathname.match(/^\/watch\/(.+)/)?.[1];
  if (code) return goTo({ do: "watch", code: unescape(code) }, { refused: openRoom, isReturn: true });
  const address = location.search.slice(1);
  if (history.state?.key) return goTo({ do: "resume", key: history.state.key }, { isReturn: true });
  const fromPack = offered.pack && (offered.pack.days ? { day: today() } : { pack: String(lastFromPack() || 1) });
  dealAnew((!address && fromPack) || Object.fromEntries(new URLSearchParams(address || offered.first)), { isReturn: true }, !address);
}

async function begin() {
  new ResizeObserver(() => (felt?.fit(), fitWords())).observe(byId("table"));
  await loadChoices();
  openAddress();
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const { do: what, open, close } = target.dataset;
  if (close !== undefined) target.closest("dialog").close();
  if (what) ask({ do: what });
  if (open) ({ new: openNewDeal, games: openGames, room: openRoom, help: () => byId("help").showModal() })[open]();
});
document.addEventListener("keydown", (event) => {
  if (!game.key || event.altKey || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const what = event.ctrlKey || event.metaKey ? { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key] : SHORT_CUTS[key];
  if (what) ask({ do: what });
  else if (key === "escape") controls.release();
  else if (key.startsWith("arrow") && !felt.svg.contains(event.target)) felt.svg.querySelector('[tabindex="0"]').focus();
  else return;
  event.preventDefault();
});
addEventListener("popstate", openAddress);
// WebKit keeps a page that has been left, for Back, but breaks its connection.
addEventListener("pagehide", () => (cancelGoTo(), current?.close()));
addEventListener("pageshow", ({ persisted }) => persisted && openAddress());
begin();
