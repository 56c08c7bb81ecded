const steps = JSON.parse(byId("steps").textContent);
const last = steps.length - 1;
const lowest = steps.flatMap((step) => step.changes).reduce((most, sprite) => Math.max(most, asCard(sprite).y), 0);
const felt = new Felt(byId("table"), lowest);
const table = felt.svg;
const listed = [...byId("moves").querySelectorAll("button")];
let current = 0;
let timer = null;

function spritesAfter(moves) {
  const sprites = [];
  for (const step of steps.slice(0, moves + 1)) {
    for (const sprite of step.changes) sprites[sprite[0]] = sprite;
  }
  return sprites;
}

function show(moves) {
  listed[current].removeAttribute("aria-current");
  current = Math.max(0, Math.min(last, moves));
  listed[current].setAttribute("aria-current", "step");
  listed[current].scrollIntoView({ block: "nearest", inline: "center" });
  felt.show(spritesAfter(current), spritesAfter(Math.max(0, current - 1)));
  table.classList.toggle("no-recycle", !steps[current].recycles);
  const isLosing = listed[current].matches(".losing");
  byId("words").textContent = steps[current].words + (isLosing ? ". After this move, no win was left." : "");
  byId("ending").hidden = current < last;
  byId("outcome").hidden = current === last || (current === 0 && felt.marks.size > 0); // the words tell it
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", current === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", current === last);
  byId("score").textContent = steps[current].score;
  byId("count").textContent = last ? `Move ${current} of ${last}` : "No moves";
  byId("scrub").value = current;
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer || !last) return pause();
  if (current === last) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => (current < last ? show(current + 1) : pause()), 550);
}

function goTo(moves) {
  pause();
  show(moves);
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(current - 1),
  play: playOrPause,
  next: () => goTo(current + 1),
  last: () => goTo(last),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("scrub").addEventListener("input", (event) => goTo(Number(event.target.value)));
for (const button of document.querySelectorAll("button[value]")) {
  button.addEventListener("click", () => goTo(Number(button.value)));
}
new ResizeObserver(() => felt.fit()).observe(byId("table"));
byId("peek").addEventListener("change", (event) => table.classList.toggle("peeking", event.target.checked));

const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === " " && event.target.matches("button, #peek")) return; // Space presses what has the focus
  event.preventDefault();
  if (!(event.repeat && event.key === " ")) actions[keys[event.key]]();
});

// A tap on the table, or a swipe to the left, goes on; a swipe to the right goes back.
let pressedAt = 0;
table.addEventListener("pointerdown", (event) => (pressedAt = event.clientX));
table.addEventListener("pointerup", (event) => actions[event.clientX - pressedAt > 40 ? "back" : "next"]());
felt.markCards(JSON.parse(byId("marks").textContent));
show(0);
