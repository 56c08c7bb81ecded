"use strict";
// Taps, drags and keys on the table, and the cards' names for a screen reader. The server judges every move.

const RANKS = "A23456789TJQK";
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const PILE_NAMES = { draw: "the Draw button", stock: "the stock", waste: "the waste", reserve: "the reserve", heel: "the heel", F: "foundation", C: "free cell" };
const HOME_NAMES = { chain: "the chain", pairs: "the removed cards" }; // by the game's goal
const PIXELS = { leastDrag: 6, slip: 20, edge: 36 }; // a tap may slip this far; a drag this near the edge scrolls
// A second tap this soon and this near is part of a double tap. Where cards are cleared, people do mean quick taps.
const DOUBLE_TAP = { usual: { milliseconds: 450, pixels: PIXELS.slip }, clearing: { milliseconds: 200, pixels: PIXELS.leastDrag } };

// Where and when the last two presses ended, anywhere on the page: a dialog's button may have lain over a card.
let [lastRelease, releaseBefore] = [null, null];
addEventListener("pointerup", (event) => ([releaseBefore, lastRelease] = [lastRelease, event]), true);

function isSecondTap(event, { milliseconds, pixels }) {
  if (!releaseBefore || event.timeStamp - releaseBefore.timeStamp > milliseconds) return false;
  return Math.hypot(event.clientX - releaseBefore.clientX, event.clientY - releaseBefore.clientY) < pixels;
}

const cardName = (name) => `${RANK_NAMES[name[0]] ?? name[0]} of ${SUITS[name[1]][1]}`;
const sourceOf = ({ pile }) => (pile === "waste" ? "W" : pile); // as the notation names a copy's pile
const isDraw = (stop) => stop?.pile === "draw" || (stop?.pile === "stock" && !stop.faceUp);
const nearest = (stops, { x, y }) => stops.toSorted((one, other) => Math.hypot(one.x - x, one.y - y) - Math.hypot(other.x - x, other.y - y))[0];

class Controls {
  // `ask` sends a request; without it, the cards can be read but not moved. `say` tells the player something.
  constructor(felt, ask, say, goal) {
    Object.assign(this, { felt, ask, say, goal, held: null, drag: null, stacks: [], free: [], offers: [] });
    const { svg } = felt;
    svg.setAttribute("role", "application");
    svg.setAttribute("aria-label", "The cards. Arrow keys go from card to card.");
    svg.addEventListener("keydown", (event) => this.onKey(event));
    if (!ask) return;
    svg.classList.add("playing");
    svg.addEventListener("pointerdown", (event) => this.onPress(event));
    svg.addEventListener("pointermove", (event) => this.onMove(event));
    svg.addEventListener("pointerup", (event) => this.onRelease(event));
    svg.addEventListener("pointercancel", () => this.letGo());
    // A finger on anything that can be played does not scroll, even if it slips. CSS cannot say so for the parts of an SVG.
    const isPlayable = (stop) => stop?.faceUp || isDraw(stop) || this.offerAt(stop);
    svg.addEventListener("touchstart", (event) => isPlayable(this.stopPressed(event.touches[0])) && event.preventDefault(), { passive: false });
    svg.addEventListener("click", (event) => event.detail || this.tap(this.stopAt(event.target))); // a screen reader's click
  }

  // Lists the tab stops, which are the cards and empty piles that can take the focus, in a stack for each pile.
  // `free` names the uncovered cards in a game like Pyramid or Golf.
  findStops(free) {
    this.free = free;
    const { svg, cards, nodes } = this.felt;
    const hadFocus = svg.contains(document.activeElement) && this.stopAt(document.activeElement);
    const stopOf = (card) => ({ ...card, node: nodes[card.number] });
    const within = (pile) => cards.filter((card) => card.pile === pile).map(stopOf);
    this.stacks = [...within("waste").slice(-1), ...within("reserve")].map((stop) => [stop]);
    for (const node of svg.querySelectorAll(".slot")) {
      const slot = { node, pile: node.dataset.pile, x: node.x.baseVal.value, y: node.y.baseVal.value };
      const stack = within(slot.pile).filter((stop) => stop.x === slot.x);
      if (node.matches(".place") && !stack[0]?.faceUp) continue;
      const stops = isColumn(slot.pile) ? stack.filter((stop) => stop.faceUp) : stack.slice(-1);
      this.stacks.push((stops.length ? stops : [slot]).map((stop) => ({ ...stop, stack, suit: node.dataset.suit })));
    }
    for (const node of svg.querySelectorAll(".draw")) {
      const { e: x, f: y } = node.transform.baseVal[0].matrix;
      this.stacks.push([{ node, pile: "draw", x, y }]);
    }
    const band = ([stop]) => (isColumn(stop.pile) && !this.felt.isFixed ? this.felt.spanOf(stop.pile)[0] : Math.min(stop.y, stop.stack?.[0]?.y ?? stop.y));
    this.stacks.sort((one, other) => band(one) - band(other) || one[0].x - other[0].x);

    const stops = this.stacks.flat();
    const focus = (hadFocus && this.focusAfter(hadFocus)) || stops[0];
    for (const stop of stops) this.describe(stop, stop === focus);
    if (hadFocus) focus.node.focus({ preventScroll: true });
    for (const node of svg.querySelectorAll("[data-card], .slot")) {
      if (this.stopAt(node)) continue;
      node.setAttribute("aria-hidden", "true");
      for (const name of ["role", "tabindex", "aria-label"]) node.removeAttribute(name);
    }
    this.mark("removed", this.goal === "pairs" ? within("F") : []);
    this.hold(null);
  }

  // The focus follows a card that moves. If the card is removed, it goes to the nearest free card.
  focusAfter(before) {
    const now = this.stopAt(before.node);
    if (before.pile === "stock") return null;
    if (!this.felt.isFixed || now?.pile === before.pile) return now;
    return nearest(this.stacks.flat().filter((stop) => this.free.includes(stop.name)), before);
  }

  pileName({ pile, row }) {
    if (isColumn(pile)) return this.felt.isShaped ? `row ${row + 1}` : `column ${pile}`;
    return (pile === "F" && HOME_NAMES[this.goal]) || PILE_NAMES[pile];
  }

  describe(stop, isTabStop) {
    const { node, name, pile, faceUp, stack = [] } = stop;
    const down = stack.filter((stop) => !stop.faceUp).length;
    let label = pile === "draw" ? "Draw" : `${this.pileName(stop)}, ${down ? `${down} cards` : "empty"}`;
    if (faceUp) label = `${cardName(name)}, ${this.pileName(stop)}${down ? `, over ${down} face down` : ""}`;
    if (this.free.includes(name)) label += ", free";
    node.removeAttribute("aria-hidden");
    node.setAttribute("role", "button");
    node.setAttribute("aria-label", label);
    node.setAttribute("tabindex", isTabStop ? 0 : -1);
  }

  stopAt(target) {
    return this.stacks.flat().find((stop) => stop.node.contains(target));
  }

  // A stop's card and all the cards that lie on it, which move together.
  cardsFrom(stop) {
    return isColumn(stop.pile) ? stop.stack.filter((each) => each.row >= stop.row) : [stop];
  }

  // A card that needs a partner is chosen first, unless it is marked with one. Any other is played at once.
  tap(stop) {
    const needsPartner = this.goal === "pairs" && this.free.includes(stop?.name) && stop.name[0] !== "K";
    if (needsPartner && this.held) return this.putDown(this.held, stop);
    this.hold(null);
    if (!needsPartner || this.offerAt(stop)) return this.use(stop);
    this.letGo();
    this.hold(stop);
    const partner = RANKS[11 - RANKS.indexOf(stop.name[0])];
    this.say(`The ${cardName(stop.name)} is chosen. Pair it with a free ${RANK_NAMES[partner] ?? partner}.`);
  }

  use(stop, pile) {
    if (isDraw(stop)) return this.ask({ do: "draw" });
    if (!stop) return;
    if (!pile && this.offerAt(stop)) return this.ask(this.offerAt(stop).request);
    if (stop.isCovered && stop.faceUp) return this.refuse(`Only the top card of ${this.pileName(stop)} can be played.`);
    if (stop.isCovered) return this.refuse("That card is face down. It turns over when no card lies on it.");
    if (!stop.faceUp) return this.refuse("There is no card there. Tap a card to move it, or drag it.");
    // A move names only a card and its pile, so of two copies in a pile it can move only the upper one.
    if (!this.cardsFrom(stop).slice(1).some((each) => each.name === stop.name)) return this.ask({ do: "place", card: stop.name, from: sourceOf(stop), pile });
    this.refuse(`That ${cardName(stop.name)} cannot move with the cards that lie on it.`);
  }

  refuse(words) {
    this.say(words, true);
    this.letGo();
  }

  hold(stop) {
    this.held = stop;
    this.mark("held", stop ? this.cardsFrom(stop) : []);
  }

  // Deselects a card that is held, or chosen for a pair.
  release() {
    if (this.held) this.say("");
    this.hold(null);
  }

  mark(name, stops) {
    for (const node of this.felt.svg.querySelectorAll(`.${name}`)) node.classList.remove(name);
    for (const stop of stops) stop?.node.classList.add(name);
  }

  // Marks moves, and scrolls to them: for each, its card and where it goes, its pair, or the way to draw.
  point(moves) {
    this.hold(null);
    const stops = this.stacks.flat();
    this.offers = moves.map(({ cards, source, pile }) => ({
      cards: cards.map((name) => stops.findLast((stop) => stop.name === name && (!source || sourceOf(stop) === source))),
      target: pile && this.targetOf(cards[0], pile),
      request: { do: "place", card: cards[0], from: source, pile: pile || cards[1] },
    }));
    const marked = this.offers.flatMap(({ cards, target }) => [...cards, target]).filter(Boolean);
    this.mark("hinted", marked);
    for (const stop of marked.reverse()) stop.node.scrollIntoView({ block: "nearest" });
  }

  // The marked move that a tap here plays. A card's own move comes before one that only goes onto it.
  offerAt(stop) {
    const isHere = (each) => stop && each?.node === stop.node;
    return this.offers.find(({ cards }) => cards.some(isHere)) ?? this.offers.find(({ target }) => isHere(target));
  }

  // The top of the pile that a card would go to.
  targetOf(name, pile) {
    if (pile === "stock") return this.stacks.flat().findLast(isDraw);
    const tops = this.stacks.map((stack) => stack.at(-1)).filter((stop) => stop.pile === pile);
    if (pile === "C") return tops.find((stop) => !stop.faceUp);
    if (tops.length === 1) return tops[0];
    const suits = tops.filter((stop) => stop.suit === name[1]);
    return suits.find((stop) => stop.name?.[0] === RANKS.at(RANKS.indexOf(name[0]) - 1)) ?? suits.find((stop) => !stop.faceUp);
  }

  onKey(event) {
    const stop = this.stopAt(event.target);
    if (!stop || event.altKey || event.ctrlKey || event.metaKey) return;
    const across = this.stacks.findIndex((stack) => stack.includes(stop));
    const stack = this.stacks[across];
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const beyond = (sign) => this.felt.isFixed && nearest(this.stacks.flat().filter(({ y }) => sign * (y - stop.y) > 0), stop);
    const next = {
      ArrowLeft: () => this.stacks.at(across - 1).at(-1),
      ArrowRight: () => this.stacks[(across + 1) % this.stacks.length].at(-1),
      ArrowUp: () => stack[stack.indexOf(stop) - 1] ?? (beyond(-1) || this.stacks[0][0]),
      ArrowDown: () => stack[stack.indexOf(stop) + 1] ?? (beyond(1) || (isColumn(stop.pile) ? stop : this.stacks.find(([each]) => isColumn(each.pile))?.at(-1))),
    }[key]?.();
    if (next) {
      stop.node.setAttribute("tabindex", -1);
      next.node.setAttribute("tabindex", 0);
      next.node.focus();
    } else if (!this.ask) return;
    else if (this.goal === "pairs" && (key === " " || key === "Enter")) this.tap(stop);
    else if (this.held && (key === " " || key === "Enter")) this.putDown(this.held, stop);
    else if (key === " " && stop.faceUp) {
      this.hold(stop);
      this.say(`Holding the ${cardName(stop.name)}. Go to a pile, and press Space.`);
    } else if (key === " " || key === "Enter") this.use(stop);
    else if (/^[1-9FC]$/.test(key) && stop.faceUp) this.use(stop, key);
    else return;
    event.preventDefault();
  }

  // Plays a held card onto the target's pile, or pairs it with the target's card.
  putDown(stop, target) {
    const { pile, name, faceUp } = target;
    this.release();
    if (pile === stop.pile) return this.letGo();
    if (pile === "draw" && stop.pile === "stock") return this.use(target);
    if (this.goal === "pairs" && faceUp && pile !== "F") return this.use(stop, name);
    if (pile === "F" || pile === "C" || isColumn(pile)) return this.use(stop, pile);
    this.refuse(`No card can go to ${this.pileName(target)}.`);
  }

  // Where a pointer is, in the table's own units.
  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.felt.svg.getScreenCTM().inverse());
  }

  // The stop or the covered card that was pressed. It is found by where the cards come to rest, as one in flight may hide it.
  stopPressed(event) {
    const { x, y } = this.pointAt(event);
    const isUnder = (each) => each.x <= x && x <= each.x + CARD.width && this.felt.yOf(each) <= y && y <= this.felt.yOf(each) + CARD.height;
    const card = this.felt.cards.findLast(isUnder);
    if (!card) return this.stacks.flat().find(isUnder);
    return this.stopAt(this.felt.nodes[card.number]) ?? { ...card, node: this.felt.nodes[card.number], isCovered: true };
  }

  onPress(event) {
    const stop = this.stopPressed(event);
    if (!stop || event.button || !event.isPrimary) return;
    this.drag = { stop, pointer: event.pointerId, from: this.pointAt(event), right: 0, down: 0, furthest: 0 };
    this.felt.svg.setPointerCapture(event.pointerId);
  }

  onMove(event) {
    const { drag, felt } = this;
    if (drag?.pointer !== event.pointerId) return;
    const wasMoving = drag.furthest >= PIXELS.leastDrag;
    const { top, bottom } = felt.frame.getBoundingClientRect();
    if (drag.furthest > PIXELS.slip) felt.frame.scrollBy(0, 12 * ((event.clientY > bottom - PIXELS.edge) - (event.clientY < top + PIXELS.edge)));
    const at = this.pointAt(event);
    Object.assign(drag, { right: at.x - drag.from.x, down: at.y - drag.from.y });
    drag.furthest = Math.max(drag.furthest, Math.hypot(drag.right, drag.down) * felt.scale);
    if (!drag.stop.faceUp || drag.stop.isCovered || drag.furthest < PIXELS.leastDrag) return;
    for (const each of this.cardsFrom(drag.stop)) {
      if (!wasMoving) felt.layer.append(each.node);
      each.node.classList.add("dragged");
      felt.put(each, drag.right, drag.down);
    }
  }

  // A dragged card stays where it is dropped until the server answers, and then glides on or back.
  onRelease(event) {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    this.drag = null;
    this.mark("dragged", []);
    const { left, right, top, bottom } = this.felt.frame.getBoundingClientRect();
    const isOnTable = left <= event.clientX && event.clientX <= right && top <= event.clientY && event.clientY <= bottom;
    const { stop } = drag;
    if (drag.furthest > PIXELS.slip) {
      lastRelease = null;
      if (stop.isCovered) return this.use(stop);
      const target = isOnTable && stop.faceUp && this.stopUnder(drag);
      return target ? this.putDown(stop, target) : this.letGo();
    }
    // Whether a second tap on the stock is harmless depends on what the first did, which the server knows sooner.
    if (isDraw(stop) && isSecondTap(event, DOUBLE_TAP.usual)) return this.ask({ do: "draw", second_tap: "yes" });
    const isClearing = this.felt.isFixed && this.felt.svg.contains(releaseBefore?.target);
    if (this.held || !isSecondTap(event, isClearing ? DOUBLE_TAP.clearing : DOUBLE_TAP.usual)) this.tap(stop);
    else this.letGo();
  }

  // The top of the pile that a dragged card overlaps most, if any. A column that can grow takes a card anywhere along it.
  stopUnder({ stop, right, down }) {
    const [x, y] = [stop.x + right, this.felt.yOf(stop) + down];
    const cover = (stack) => {
      const each = stack.at(-1);
      const [top, foot] = isColumn(each.pile) && !this.felt.isFixed ? this.felt.spanOf(each.pile) : [each.y, each.y];
      const away = Math.max(0, top - y, y - foot);
      return Math.max(0, CARD.width - Math.abs(each.x - x)) * Math.max(0, CARD.height - away);
    };
    const [best] = this.stacks.toSorted((one, other) => cover(other) - cover(one));
    return cover(best) ? best.at(-1) : null;
  }

  letGo() {
    this.drag = null;
    this.mark("dragged", []);
    this.felt.restack();
  }
}
