// What the person is working on: the queue of photos, the trail of answered ones, and the ticks on screen.

import { newId } from "../shared/common.js";

const MAX_KEYWORD_LENGTH = 200;
const TRAIL_LENGTH = 200;

const clean = (text) =>
  text.toWellFormed().replace(/[\u200b\u2060\ufeff]/g, "").normalize("NFC").split("|")
    .map((level) => level.replace(/[\s\p{Cc}]+/gu, " ").trim()).filter(Boolean).join("|");
const fold = (text) => text.toLowerCase();
const same = (a, b) => a.length === b.length && a.every((keyword) => b.includes(keyword));

export class Session {
  queue = [];
  trail = []; // answered cards, oldest first
  back = 0; // how many steps into the trail the person has gone
  keywords = new Map(); // folded name -> { name, meaning }
  scored = null;
  labelled = 0;
  #undoable = []; // { card, before }: the answer that the card had earlier, if any
  #send;

  constructor(send) {
    this.#send = send;
  }

  get card() {
    return this.back ? this.trail.at(-this.back) : this.queue[0];
  }

  get canUndo() {
    return Boolean(this.card?.earlierTicks.length || this.#undoable.length);
  }

  resume(trail) {
    this.trail = trail.map(opened);
    this.#undoable = this.trail.map((card) => ({ card }));
  }

  // The photo on screen keeps its suggestions. `unsent` photos were answered after the server made this queue.
  takeQueue(cards, unsent) {
    const kept = this.queue.filter((card, at) => at === 0 || card.shownAt);
    const known = new Set([...unsent, ...kept.map((card) => card.photo)]);
    this.queue = [...kept, ...cards.filter((card) => !known.has(card.photo)).map(opened)];
  }

  takeKeywords({ all, scored }) {
    this.keywords = new Map(all.map((keyword) => [fold(keyword.name), keyword]));
    this.scored = scored && new Set(scored);
  }

  completions(text) {
    const wanted = fold(clean(text));
    if (!wanted) return [];
    const rank = (name) => (name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2);
    const found = [...this.keywords.keys()].filter((name) => name.includes(wanted));
    return found.sort((a, b) => rank(a) - rank(b)).slice(0, 8).map((name) => this.keywords.get(name));
  }

  knows(keyword) {
    return this.keywords.has(fold(keyword));
  }

  meaning(keyword) {
    return this.keywords.get(fold(keyword))?.meaning;
  }

  add(text) {
    const typed = clean(text);
    if ([...typed].length > MAX_KEYWORD_LENGTH) throw new Error(`A keyword has at most ${MAX_KEYWORD_LENGTH} characters.`);
    const name = this.keywords.get(fold(typed))?.name ?? typed;
    if (name && !this.card.ticked.some((ticked) => fold(ticked) === fold(name))) this.toggle(name);
  }

  toggle(keyword) {
    const { card } = this;
    card.earlierTicks.push(card.ticked);
    card.ticked = card.ticked.includes(keyword) ? card.ticked.filter((name) => name !== keyword) : [...card.ticked, keyword];
    card.lastTouched = keyword;
  }

  save(keywords) {
    const { card } = this;
    if (!card?.shownAt) return;
    for (const name of keywords) if (!this.knows(name)) this.keywords.set(fold(name), { name });
    if (card.answer?.kind !== "complete" || !same(card.answer.keywords, keywords)) {
      const first = card.answer?.kind !== "complete";
      const seconds = (performance.now() - card.shownAt) / 1000;
      this.#answer(card, { kind: "complete", keywords, ...(first && { guessed: card.guessed, preticked: card.preticked, seconds }) });
    }
    this.#advance();
  }

  skip() {
    const { card } = this;
    if (!card || !(card.shownAt || card.failed)) return;
    if (!card.answer) this.#answer(card, { kind: "skip", keywords: [] });
    this.#advance();
  }

  goBack() {
    if (this.back) reset(this.card);
    this.back = Math.min(this.back + 1, this.trail.length);
  }

  // First the ticks on this photo, one by one; then the latest answer, whose photo comes back as it was left.
  undo() {
    if (this.card?.earlierTicks.length) {
      this.card.ticked = this.card.earlierTicks.pop();
    } else if (this.#undoable.length) {
      const { card, before } = this.#undoable.pop();
      this.#send({ id: newId(), kind: "undo", undoes: card.answer.id });
      this.#reopen(card, before);
    }
  }

  refused(id) {
    const at = this.#undoable.findIndex(({ card }) => card.answer?.id === id);
    if (at < 0) return;
    const [{ card, before }] = this.#undoable.splice(at, 1);
    this.#reopen(card, before);
  }

  #reopen(card, before) {
    card.answer = before;
    if (before) {
      reset(card);
      this.back = this.trail.length - this.trail.indexOf(card);
    } else {
      this.trail = this.trail.filter((other) => other !== card);
      this.queue = [card, ...this.queue.filter((other) => other.photo !== card.photo)];
      this.back = 0;
    }
  }

  #answer(card, fields) {
    this.#undoable.push({ card, before: card.answer });
    card.answer = { id: newId(), photo: card.photo, ...fields };
    this.#send(card.answer);
  }

  #advance() {
    reset(this.card);
    if (this.back) this.back -= 1;
    else this.trail.push(this.queue.shift());
    if (this.trail.length > TRAIL_LENGTH) {
      const oldest = this.trail.shift();
      this.#undoable = this.#undoable.filter(({ card }) => card !== oldest);
    }
  }
}

function opened(card) {
  reset(card);
  return card;
}

function reset(card) {
  card.ticked = card.answer?.keywords ?? card.preticked;
  card.earlierTicks = [];
}
