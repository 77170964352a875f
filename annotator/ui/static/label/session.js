// What the person is working on: the queue of photos, the trail of answered ones, and what can be undone.

import { hasJustAppeared } from "../shared/intent.js";
import { areSameKeywords } from "../shared/keywords.js";
import { newId } from "../shared/server.js";
import { Card } from "./card.js";
import { Renaming } from "./renaming.js";
import { followed } from "./trail.js";

/** @import { Draft } from "./card.js" */
/** @import { Answer, Offer, Trail, Update } from "./types.js" */
/** @import { Step } from "./trail.js" */

const TRAIL_LENGTH = 200;

export class Session {
  /** @type {Card[]} */
  queue = [];
  /** @type {Card[]} Answered cards, oldest first. */
  trail = [];
  /** How far into the trail the person has gone. */
  stepsBack = 0;
  /** @type {number | null} The version of the ledger whose names every card and draft has. */
  namedAt;
  /** @type {Step[]} */
  #undoable = [];
  #send;
  #lastSave = { at: Number.NEGATIVE_INFINITY, wasEmpty: false };
  /** By photo, the ticks from before the page was left whose cards have not come yet. */
  #drafts;

  /**
   * @param {(answer: Answer) => void} send
   * @param {Draft[]} drafts
   */
  constructor(send, drafts = []) {
    this.#send = send;
    this.namedAt = drafts[0]?.namedAt ?? null;
    this.#drafts = new Map(drafts.map((draft) => [draft.photo, draft]));
  }

  /** The card on screen, if there is one. */
  get card() {
    return this.stepsBack ? this.trail.at(-this.stepsBack) : this.queue.at(0);
  }

  /** The cards that may be shown next, going forwards or back. */
  get nearby() {
    return [...this.queue, ...this.trail.slice(-this.stepsBack - 2).slice(0, 4)];
  }

  get canGoBack() {
    return this.stepsBack < this.trail.length;
  }

  get canUndo() {
    return Boolean(this.card?.earlierTicks.length || this.lastStep);
  }

  /** The answer that Undo takes back once there is no tick to take back. */
  get lastStep() {
    return this.#undoable.at(-1);
  }

  /** The unsaved ticks, which are to outlive the page. */
  get drafts() {
    const unsaved = [...this.queue, ...this.trail].filter((card) => card.hasUnsavedTicks);
    return unsaved.map((card) => ({ ...card.draft, namedAt: this.namedAt }));
  }

  /** The photos that this tab would like to keep, or to have back. */
  get holding() {
    return [...this.queue.map((card) => card.photo), ...this.#drafts.keys()];
  }

  /**
   * Follow the keywords to their names at a later version.
   * @param {number} namedAt
   * @param {Update["renamed"]} renamed
   */
  takeNames(namedAt, renamed) {
    this.namedAt = namedAt;
    if (!renamed.length) return;
    const renaming = new Renaming(renamed);
    for (const card of new Set([...this.queue, ...this.trail])) card.rename(renaming);
    for (const step of this.#undoable) step.before = renaming.answer(step.before);
    for (const [photo, draft] of this.#drafts) this.#drafts.set(photo, renaming.draft(draft));
  }

  /**
   * Follow the history, in which labels may have been given, changed or undone elsewhere. The photo on screen stays.
   * @param {Trail} history It must hold every answer that this tab has given.
   */
  takeTrail(history) {
    const { card, stepsBack } = this;
    const { cards, steps } = followed(this.trail, history);
    this.trail = cards.filter((other, index) => other === card || index >= cards.length - TRAIL_LENGTH);
    this.#undoable = steps.filter((step) => this.trail.includes(step.card));
    const answered = new Set(cards.map(({ photo }) => photo));
    this.queue = this.queue.filter((other) => other === card || !answered.has(other.photo));
    if (card && stepsBack) this.#stayOn(card);
    for (const other of this.trail) {
      if (this.#restoreDraft(other) && !card) this.#stayOn(other);
    }
  }

  /**
   * Follow the server's queue. The first card, and any that was on screen, stay and catch up.
   * @param {Offer[]} offers
   * @param {Answer[]} unsent Answers given after the server made this queue.
   */
  takeQueue(offers, unsent) {
    const kept = this.queue.filter((card, index) => index === 0 || card.wasShown || card.hasUnsavedTicks);
    const answered = unsent.flatMap(({ photo, burst = [] }) => [photo, ...burst]);
    const current = offers.filter((offer) => !answered.includes(offer.photo));
    for (const offer of current) kept.find((card) => card.photo === offer.photo)?.catchUp(offer);
    const fresh = current.filter((offer) => !kept.some((card) => card.photo === offer.photo));
    this.queue = [...kept, ...fresh.map((offer) => new Card(offer))];
    for (const card of this.queue) this.#restoreDraft(card);
  }

  /**
   * Whether saving these keywords now would be the last save's key pressed twice: the person has neither had time
   * to look, nor chosen anything. "No keyword applies" has a key of its own, so it echoes only itself.
   * @param {string[]} keywords
   */
  isEcho(keywords) {
    const { card } = this;
    const { at, wasEmpty } = this.#lastSave;
    if (!card || card.label || card.lastToggled) return false;
    return (keywords.length > 0 || wasEmpty) && hasJustAppeared(Math.max(at, card.shownAt ?? at));
  }

  /**
   * Label the photo on screen and move on. An unchanged label is not sent again.
   * @param {string[]} keywords
   * @param {number[]} burst The other shots that a first label is for.
   * @returns {boolean} False if there was no picture to judge by, so that nothing happened.
   */
  save(keywords, burst = []) {
    const { card } = this;
    if (!card || card.shownAt === null) return false;
    this.#lastSave = { at: performance.now(), wasEmpty: !keywords.length };
    this.#label(card, keywords, burst);
    this.#advance(card);
    return true;
  }

  /** Move on. A photo that has an answer keeps it, with its correction. */
  skip() {
    const { card } = this;
    if (!card?.wasShown && !card?.hasFailedToLoad) return;
    if (card.answer) this.#keepCorrection(card);
    else this.#answer(card, { kind: "skip", keywords: [] });
    this.#advance(card);
  }

  goBack() {
    const { card } = this;
    if (!this.canGoBack) return;
    if (card?.answer) {
      this.#keepCorrection(card);
      if (card.wasShown) card.resetTicks();
    }
    this.stepsBack += 1;
  }

  /** Undo the ticks on this photo, one by one; then the latest answer, whose photo comes back as it was left. */
  undo() {
    if (this.card?.earlierTicks.length) {
      this.card.undoTick();
      return;
    }
    const step = this.#undoable.pop();
    if (!step) return;
    this.#send({ id: newId(), kind: "undo", undoes: step.id });
    this.#takeBack(step);
  }

  /**
   * Bring back the photo of an answer that the server would not store.
   * @param {string} id
   */
  refused(id) {
    const step = this.#undoable.find((candidate) => candidate.id === id);
    if (!step || step.card.answer?.id !== id) return;
    this.#undoable = this.#undoable.filter((other) => other !== step);
    this.#takeBack(step);
  }

  /** Offer nothing more. */
  close() {
    this.queue = [];
    this.trail = [];
    this.stepsBack = 0;
    this.#undoable = [];
  }

  /**
   * @param {Card} card
   * @param {string[]} keywords
   * @param {number[]} burst
   */
  #label(card, keywords, burst = []) {
    if (!card.label) {
      // Only a first label says how good the guesses were, and how long a photo takes.
      const { guessed, preticked } = card.offer;
      const seconds = (performance.now() - (card.shownAt ?? 0)) / 1000;
      this.#answer(card, { kind: "complete", keywords, guessed, preticked, seconds, burst });
      card.covered = burst;
      this.queue = this.queue.filter(({ photo }) => !burst.includes(photo));
    } else if (!areSameKeywords(card.label, keywords)) {
      this.#answer(card, { kind: "complete", keywords });
    }
  }

  /** @param {Card} card An answered one that is being left. Unticking all of a skipped one is no label. */
  #keepCorrection(card) {
    const isLabel = card.label || card.ticked.length;
    if (card.wasShown && card.hasUnsavedTicks && isLabel) this.#label(card, card.ticked);
  }

  /** @param {Card} card */
  #restoreDraft(card) {
    const draft = this.#drafts.get(card.photo);
    if (draft) card.restore(draft);
    return this.#drafts.delete(card.photo);
  }

  /** @param {Card} card It was answered. If the history no longer says so, it waits for an answer again. */
  #stayOn(card) {
    if (this.trail.includes(card)) {
      this.stepsBack = this.trail.length - this.trail.indexOf(card);
      return;
    }
    const keepsTicks = card.hasUnsavedTicks;
    this.#takeBack({ card, before: null });
    if (!keepsTicks) card.resetTicks();
  }

  /** @param {Pick<Step, "card" | "before">} step */
  #takeBack({ card, before }) {
    if (this.stepsBack && this.card !== card && this.trail.includes(card)) this.card?.resetTicks();
    card.setAnswer(before);
    if (before) {
      card.resetTicks();
      this.#stayOn(card);
    } else {
      this.trail = this.trail.filter((other) => other !== card);
      this.queue = [card, ...this.queue.filter((other) => other.photo !== card.photo)];
      this.stepsBack = 0;
    }
  }

  /**
   * @param {Card} card
   * @param {Omit<Answer, "id" | "photo">} fields
   */
  #answer(card, fields) {
    const id = newId();
    this.#undoable.push({ id, card, before: card.answer });
    const answer = {
      id,
      photo: card.photo,
      base: card.base,
      corrects: card.corrects,
      named_at: this.namedAt,
      ...fields,
    };
    card.setAnswer(answer);
    this.#send(answer);
  }

  /** @param {Card} card The card on screen. */
  #advance(card) {
    card.resetTicks();
    if (this.stepsBack) {
      this.stepsBack -= 1;
      return;
    }
    this.queue.shift();
    const others = this.trail.filter((other) => other.photo !== card.photo);
    this.trail = [...others, card].slice(-TRAIL_LENGTH);
    this.#undoable = this.#undoable.filter((step) => this.trail.includes(step.card));
  }
}
