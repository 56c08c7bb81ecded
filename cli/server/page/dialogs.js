"use strict";
// The dialogs: a new deal, this browser's games, the room, help, and a game's ending.

const KEYS_A_REQUEST = 100;
const PACK_KINDS = ["today", "day", "pack"];
const choices = byId("choices").elements;
let offered = { variants: {} };
const picked = new Set(); // which of the variant and the draw were set by hand since the dialog opened

const element = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });

function openDialog(id, words = "") {
  byId(`${id}-words`).textContent = words;
  if (!byId(id).open) byId(id).showModal();
}

// Options for `goTo` that keep a dialog open to show what went wrong. Closing the dialog cancels the request.
function reportingIn(id) {
  const report = (words) => openDialog(id, words);
  return { dialog: id, refused: report, waiting: report };
}

async function loadChoices() {
  try {
    offered = await (await fetch("/choices")).json();
  } catch {
    say("The connection is down. Trying again…", true);
    return new Promise((done) => setTimeout(done, RETRY.last)).then(loadChoices);
  }
  const families = {};
  for (const [variant, about] of Object.entries(offered.variants)) {
    if (!families[about.family]) {
      families[about.family] = byId("variants").appendChild(element("section", ""));
      families[about.family].append(element("h3", about.family));
    }
    families[about.family].append(variantEntry(variant, about));
  }
  chooseVariant("klondike");
}

// The list of games in the dialog for a new deal

function variantEntry(variant, { name, summary, winnable }) {
  const entry = element("label", "");
  const radio = Object.assign(element("input", ""), { type: "radio", name: "variant", value: variant });
  entry.append(radio, element("b", name), element("span", winnable && `${winnable} can be won`), element("span", summary, "quiet"));
  return entry;
}

const chosenRadio = () => byId("variants").querySelector(":checked");
const showChosen = () => chosenRadio().parentNode.scrollIntoView({ block: "center" });
const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Lists only the games whose name or rules hold the typed text, and chooses the one that it most likely means.
function findGames() {
  const typed = letters(byId("find").value);
  const nameOf = (radio) => letters(offered.variants[radio.value].name);
  const found = [...choices.variant].filter((radio) => (nameOf(radio) + letters(offered.variants[radio.value].summary)).includes(typed));
  const likeliest = found.find((radio) => nameOf(radio).startsWith(typed)) ?? found.find((radio) => nameOf(radio).includes(typed)) ?? found[0];
  if (typed) likeliest?.click();
  for (const radio of choices.variant) radio.parentNode.hidden = !(found.includes(radio) || radio.checked);
  byId("none-found").textContent = found.length ? "" : "No game matches that.";
  showChosen();
}

// A new deal

function chooseVariant(name, draw = offered.variants[name].draw) {
  choices.variant.value = name;
  choices.draw.value = draw ?? "";
  const microsoft = choices.kind.querySelector("[value=microsoft]");
  microsoft.hidden = microsoft.disabled = name !== "freecell";
  if (microsoft.disabled && microsoft.selected) choices.kind.value = "random";
  chooseKind();
}

function chooseKind() {
  const kind = choices.kind.value;
  const variant = !PACK_KINDS.includes(kind); // a pack has its own rules
  const draw = variant && offered.variants[choices.variant.value].draw;
  const shown = { game: variant, draw, deal: kind === "own", number: kind === "microsoft", day: kind === "day", pack: kind === "pack" };
  for (const [name, is] of Object.entries(shown)) choices[name].disabled = choices[name].parentNode.hidden = !is;
}

// The date by the player's own clock, as in 2027-01-31.
function today() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

// The number of the pack's deal that this browser was dealt last, or 0.
const lastFromPack = () => Math.min(Number(localStorage.getItem(`pack ${offered.pack.name}`)), offered.pack.size);

// Offers today's deal, or else the next in turn. A player who has left the pack for other deals keeps that choice.
function offerPack({ size, days }, isChosen) {
  const [first, last] = days ?? [];
  const kinds = { today: first <= today() && today() <= last, day: first < today(), pack: true };
  for (const [kind, is] of Object.entries(kinds)) {
    Object.assign(choices.kind.querySelector(`[value=${kind}]`), { hidden: !is, disabled: !is });
  }
  const latest = last < today() ? last : today();
  if (days) Object.assign(choices.day, { min: first, max: latest, value: latest });
  Object.assign(choices.pack, { max: size, value: (lastFromPack() % size) + 1 });
  byId("pack-size").textContent = `Its number, from 1 to ${size}`;
  if (isChosen || choices.kind.selectedOptions[0].disabled) choices.kind.value = PACK_KINDS.find((kind) => kinds[kind]);
}

function openNewDeal(words = "") {
  const isAtPack = offered.pack && (!game.key || game.number);
  if (offered.pack) offerPack(offered.pack, isAtPack);
  const playing = new URLSearchParams(isAtPack ? offered.first : (game.address ?? location.search));
  const name = playing.get("variant");
  if (Object.hasOwn(offered.variants, name)) chooseVariant(name, playing.get("draw") ?? undefined);
  chooseKind();
  picked.clear();
  openDialog("new", words);
  byId("find").value = "";
  findGames();
  chosenRadio().focus(); // and not the search box, which would bring up a phone's keyboard
}

// Deals a game, and offers to continue any unfinished game of that deal instead. `offersAll` offers those of any deal.
function dealAnew(request, options, offersAll = false) {
  const arrived = async ({ key, deal, number }) => {
    if (number && offered.pack) localStorage.setItem(`pack ${offered.pack.name}`, number);
    const unfinished = (await savedGames().catch(() => [])).filter((each) => !each.won && (offersAll || each.deal === deal));
    const isUntouched = game.key === key && byId("moves").textContent === "0" && !document.querySelector("dialog[open]");
    if (unfinished.length && isUntouched) listGames(unfinished, "Continue a game?", "No, play the fresh deal");
  };
  goTo({ ...request, do: "deal" }, { ...options, arrived });
}

// A pasted number, board or save may belong to a particular game. That game is played, unless the player picked another.
function yieldToOwnGame(request) {
  const { variant, draw } = request;
  if (!picked.has("draw")) delete request.draw;
  if (picked.has("variant")) return;
  delete request.variant;
  Object.assign(request, { usual: variant }, draw && { usual_draw: draw });
}

function dealAsChosen(event) {
  event.preventDefault();
  const { number, ...request } = Object.fromEntries(new FormData(event.target));
  if (number) request.deal = `ms-freecell:${number.replace(/[\s,.#]/g, "")}`;
  if (request.kind === "today") request.day = today();
  if (request.deal?.trim() === "") return choices.deal.focus();
  const isOurSeed = request.variant === "freecell" && /^\s*\d+\s*$/.test(request.deal);
  const words = isOurSeed ? "This is our seed. For Microsoft's deal of that number, choose it under New." : "";
  if (choices.kind.value === "own") yieldToOwnGame(request);
  if (JSON.stringify(wanted?.greeting) === JSON.stringify({ ...request, do: "deal" })) return; // it is being looked for
  openDialog("new", "Dealing…");
  dealAnew(request, { ...reportingIn("new"), words });
}

// This browser's games. Each game's key is in localStorage, under a name that starts with "key ".

const keepKey = (key) => localStorage.setItem(`key ${key}`, key);

async function savedGames() {
  const keys = [...new Set(Object.entries(localStorage).flatMap(([name, key]) => (name.startsWith("key ") ? [key] : [])))];
  const games = [];
  while (keys.length) {
    const answer = await fetch("/games", { method: "POST", body: keys.splice(0, KEYS_A_REQUEST).join(" ") });
    games.push(...(await answer.json()));
  }
  return games.sort((one, other) => other.when - one.when);
}

function listGames(games, title, closing, words = "") {
  const entry = ({ key, title, rules, moves, score, won, when }) => {
    const date = new Date(1000 * when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const standing = `${won ? "Won in " : ""}${moves} move${moves === 1 ? "" : "s"}, score ${score}`;
    const button = element("button", "");
    button.append(element("b", `${title}: ${rules}`), element("span", `${standing} · ${key === game.key ? "on the table" : date}`, "quiet"));
    button.addEventListener("click", () => goTo({ do: "resume", key }, reportingIn("games")));
    return button;
  };
  byId("games-title").textContent = title;
  byId("games").querySelector("[data-close]").textContent = closing;
  byId("saved").replaceChildren(...games.map(entry));
  openDialog("games", words);
}

async function openGames() {
  const games = await savedGames().catch(() => null);
  const words = !games ? "The connection is down." : games.length ? "" : "None yet. A game is listed from its first move.";
  listGames(games ?? [], "Your games", "Close", words);
}

// The room

const spaced = (code) => `${code.slice(0, 5)}-${code.slice(5)}`;
const watchPath = (code) => `/watch/${spaced(code)}`;

function describeRoom(code) {
  const isLocal = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
  const link = new URL(watchPath(code), location.origin);
  if (isLocal && offered.friends) link.hostname = offered.friends;
  byId("code").textContent = spaced(code);
  byId("link").textContent = byId("link").href = link;
  byId("local").hidden = Boolean(offered.friends);
}

function openRoom(words = "") {
  byId("own-room").hidden = !game.code;
  openDialog("room", words);
}

function watchAsTyped(event) {
  event.preventDefault();
  const typed = event.target.elements.code.value;
  const [, origin, code] = typed.match(/(https?:\/\/[^\s/]+)?\/watch\/([\w-]+)/i) ?? [null, null, typed];
  const isOurs = !origin || [location.origin, byId("link").origin].includes(origin.toLowerCase());
  if (!isOurs) return location.assign(`${origin}/watch/${code}`);
  openDialog("room", "Looking…");
  goTo({ do: "watch", code }, reportingIn("room"));
}

// Help, and endings

function describeRules(name, help, goal) {
  for (const part of byId("help").querySelectorAll("[data-goals]")) part.hidden = !part.dataset.goals.split(" ").includes(goal);
  byId("help-title").textContent = name;
  const section = ([heading, paragraphs]) => [element("h3", heading), ...paragraphs.map((words) => element("p", words))];
  byId("help-rules").replaceChildren(...Object.entries(help).flatMap(section));
}

function showEnding(title, words, { hasWin, isStuck } = {}) {
  byId("ending-title").textContent = title;
  byId("show-win").hidden = !hasWin;
  byId("ask-why").hidden = byId("take-back").hidden = !isStuck;
  openDialog("ending", words);
}

byId("variants").addEventListener("change", () => {
  chooseVariant(choices.variant.value);
  picked.delete("draw");
});
byId("variants").addEventListener("click", (event) => event.target.name && picked.add("variant")); // the arrow keys click too
byId("variants").addEventListener("keydown", (event) => {
  if (/^(\S|Backspace)$/.test(event.key) && !event.ctrlKey && !event.metaKey) byId("find").focus(); // the key goes there
});
byId("find").addEventListener("input", findGames);
byId("find").addEventListener("keydown", (event) => event.key === "ArrowDown" && chosenRadio().focus());
choices.draw.addEventListener("input", () => picked.add("draw"));
choices.kind.addEventListener("change", chooseKind);
choices.deal.addEventListener("input", () => /^\s*ms-freecell:/i.test(choices.deal.value) && chooseVariant("freecell"));
byId("choices").addEventListener("submit", dealAsChosen);
byId("watching").addEventListener("submit", watchAsTyped);
for (const dialog of ["new", "games", "room"].map(byId)) {
  const callOff = () => wanted?.dialog === dialog.id && cancelGoTo();
  dialog.addEventListener("cancel", callOff);
  dialog.querySelector("[data-close]").addEventListener("click", callOff);
}
