"use strict";
// The cards on the table, for the replay page and the playing table. It draws what it is given, and knows no rules.

const byId = (id) => document.getElementById(id);
const CARD = { width: 88, height: 120 };
const SUITS = { C: ["♣", "clubs"], S: ["♠", "spades"], D: ["♦", "diamonds"], H: ["♥", "hearts"] };
const COURT = { J: "♞", Q: "♛", K: "♚" };
const SCALE = { least: 0.46, comfortable: 0.6, most: 1.4 }; // a table that is too tall even at the least scale scrolls
const USUAL_FAN = 400; // the room kept for a column, so that the scale seldom changes, unless the frame is low
const ROW_PITCH = 160; // from the lowest card of one row of columns to the next row
const WIDEST_STRETCH = 1.4;
const LABEL_HEIGHT = 22; // as much as shows of a face-down card

const asCard = ([number, name, x, y, faceUp, pile, row]) => ({ number, name, x, y, faceUp, pile, row });
const isColumn = (pile) => Number(pile) > 0;
const rankAndSuit = (name) => (name ? [name[0].replace("T", "10"), SUITS[name[1]][0]] : ["", ""]);
const inkOf = (name) => (/[DH]$/.test(name) ? "#c21f2c" : "#16181d");

class Felt {
  // `frame` holds the table's SVG. `lowest` is how far down any card will lie, if that is known.
  constructor(frame, lowest = 0) {
    this.frame = frame;
    this.svg = frame.querySelector("svg");
    this.layer = this.svg.querySelector(".cards");
    this.nodes = [...this.layer.children];
    this.width = this.svg.viewBox.baseVal.width;
    this.top = this.svg.querySelector('.slot[data-pile="1"]').y.baseVal.value;
    this.isFixed = "fixed" in this.svg.dataset; // the tableau never grows, and each card keeps to its place
    this.isShaped = Boolean(this.svg.querySelector(".place")); // its places overlap
    this.secondRow = [...this.svg.querySelectorAll(".second-row")]; // of columns, each as its number and its slot
    this.lastTop = this.top; // of the last row of columns
    this.lowest = this.isFixed ? this.svg.viewBox.baseVal.height - CARD.height : lowest;
    this.cards = [];
    this.marks = new Map();
  }

  // Shows a position, and marks the cards that have moved or turned over since the one `before` it.
  show(sprites, before = sprites) {
    const shown = new Map(this.cards.map((card) => [card.number, card]));
    const earlier = new Map(before.map(asCard).map((card) => [card.number, card]));
    const focused = document.activeElement;
    const disturbed = new Set();
    this.cards = sprites.map(asCard).sort((one, other) => one.row - other.row);
    this.source = null;
    for (const card of this.cards) {
      const node = this.nodes[card.number];
      const [was, drawn] = [earlier.get(card.number), shown.get(card.number)];
      if (drawn?.pile !== card.pile || drawn.row !== card.row) disturbed.add(card.pile);
      if (disturbed.has(card.pile)) this.layer.append(node); // so that it flies over the others
      if (drawn?.name !== card.name || drawn.faceUp !== card.faceUp) this.paint(node, card); // text is slow to lay out
      const moved = was.pile !== card.pile && card.faceUp;
      node.classList.toggle("moved", moved);
      node.classList.toggle("turned", !moved && card.faceUp && !was.faceUp);
      if (moved && was.faceUp) this.source ??= was;
    }
    this.countDeals();
    this.placeSecondRow();
    if (this.svg.contains(focused)) focused.focus({ preventScroll: true });
    this.layer.getBoundingClientRect(); // settle the new order first, or the cards would jump instead of glide
    this.fit();
    this.svg.querySelector(".moved")?.scrollIntoView({ block: "nearest" });
  }

  // Shows how many deals are left, in a game whose stock is dealt onto the columns.
  countDeals() {
    const count = this.svg.querySelector(".deals");
    if (!count) return;
    const columns = [...this.svg.querySelectorAll(".slot")].filter((slot) => isColumn(slot.dataset.pile));
    const deals = Math.ceil(this.cards.filter((card) => card.pile === "stock").length / columns.length);
    count.textContent = deals;
    this.svg.querySelector(".deals-word").textContent = deals === 1 ? "deal" : "deals";
  }

  // Moves a second row's slots down as far as the first row has grown, to where its cards are given.
  placeSecondRow() {
    if (!this.secondRow.length) return;
    const above = this.cards.filter(({ pile }) => isColumn(pile) && !this.isInSecondRow(pile));
    this.lastTop = Math.max(this.secondRow[0].dataset.top, ...above.map(({ y }) => y + ROW_PITCH));
    for (const [number, slot] of this.secondRow.map((each) => each.children)) {
      number.setAttribute("y", this.lastTop - 9);
      slot.setAttribute("y", this.lastTop);
    }
  }

  isInSecondRow(pile) {
    return Number(pile) >= this.secondRow[0]?.lastElementChild.dataset.pile;
  }

  // The highest and lowest that a card may be dropped on a column: down to the next row, or the foot of the table.
  spanOf(pile) {
    if (this.isInSecondRow(pile)) return [this.lastTop, Infinity];
    return [this.top, this.secondRow.length ? this.lastTop - ROW_PITCH : Infinity];
  }

  paint(node, { name, faceUp }) {
    const [rank, suit] = rankAndSuit(name);
    const texts = { rank, suit, pip: COURT[rank] ?? suit, peek: rank + suit };
    for (const [part, text] of Object.entries(texts)) {
      node.querySelector(`.${part}`).textContent = text && `${text}\uFE0E`;
    }
    node.setAttribute("fill", inkOf(name));
    node.querySelector(".back").setAttribute("display", faceUp ? "none" : "inline");
  }

  // Marks the cards that explain a lost deal, wherever they go. Each is given as its number and its name.
  markCards(marks) {
    this.marks = new Map(marks);
    this.nodes.forEach((node, number) => node.classList.toggle("marked", this.marks.has(number)));
    this.fit();
  }

  // Names each marked card that may be hidden: on its back in a column, or else in a list at the foot of its pile.
  labelMarkedCards() {
    const hidden = this.cards.filter(({ number, pile, faceUp }) => this.marks.has(number) && !(faceUp && (isColumn(pile) || pile === "reserve")));
    const labels = hidden.map((card) => {
      const inPile = hidden.filter(({ pile, x }) => pile === card.pile && x === card.x);
      const foot = inPile[0].y + Math.max(CARD.height, LABEL_HEIGHT * inPile.length);
      const y = isColumn(card.pile) ? this.yOf(card) : foot - LABEL_HEIGHT * (inPile.indexOf(card) + 1);
      const name = this.marks.get(card.number);
      return `<g transform="translate(${card.x} ${y})"><rect width="${CARD.width}" height="${LABEL_HEIGHT}" rx="6"/>
        <text x="${CARD.width / 2}" y="19" font-size="23" font-weight="700" fill="${inkOf(name)}">${rankAndSuit(name).join("")}\uFE0E</text></g>`;
    });
    this.svg.querySelector(".labels").innerHTML = labels.join("");
  }

  // Scales the table to its frame, and spends any height that is left on spreading the columns.
  fit() {
    const rest = this.top + CARD.height + 8;
    const { clientWidth, clientHeight } = this.frame;
    const kept = Math.min(Math.max(USUAL_FAN, this.lowest - this.top), clientHeight / SCALE.comfortable - rest);
    const fan = Math.max(1, this.lastTop - this.top, this.isFixed ? this.lowest - this.top : kept, ...this.cards.map((card) => card.y - this.top));
    this.scale = Math.min(clientWidth / this.width, SCALE.most, Math.max(SCALE.least, clientHeight / (rest + fan)));
    const height = Math.max(rest + fan, clientHeight / this.scale);
    this.stretch = this.isFixed || this.secondRow.length ? 1 : Math.min(WIDEST_STRETCH, (height - rest) / fan);
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${height}`);
    this.svg.setAttribute("width", this.width * this.scale);
    this.svg.setAttribute("height", Math.floor(height * this.scale));
    for (const card of this.cards) this.put(card);
    this.labelMarkedCards();
    const trace = this.svg.querySelector(".trace");
    trace.setAttribute("display", this.source ? "inline" : "none");
    if (this.source) trace.setAttribute("transform", `translate(${this.source.x} ${this.yOf(this.source)})`);
  }

  // Puts back any cards that were picked up, under those that lay over them.
  restack() {
    const focused = document.activeElement;
    for (const card of this.cards) if (this.isShaped || card.pile === "reserve") this.layer.append(this.nodes[card.number]);
    if (this.svg.contains(focused)) focused.focus({ preventScroll: true });
    this.fit();
  }

  yOf({ y, pile }) {
    return isColumn(pile) ? this.top + (y - this.top) * this.stretch : y;
  }

  put(card, right = 0, down = 0) {
    this.nodes[card.number].style.transform = `translate(${card.x + right}px, ${this.yOf(card) + down}px)`;
  }
}
