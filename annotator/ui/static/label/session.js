// What the person is working on: the queue of photos, the trail of answered ones, and what can be undone.

import { areSameKeywords } from "../shared/keywords.js";
import { newId } from "../shared/server.js";
import { Card } from "./card.js";

/** @import { Answer, AnsweredOffer, Offer } from "./types.js" */
/** @typedef {{ id: string, card: Card, before: Answer | null }} Step An answer's id, and the answer it replaced. */

const TRAIL_LENGTH = 200;

export class Session {
  /** @type {Card[]} */
  queue = [];
  /** @type {Card[]} Answered cards, oldest first. */
  trail = [];
  /** How far into the trail the person has gone. */
  stepsBack = 0;
  /** @type {Step[]} */
  #undoable = [];
  #send;

  /** @param {(answer: Answer) => void} send */
  constructor(send) {
    this.#send = send;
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
    return Boolean(this.card?.earlierTicks.length || this.#undoable.length);
  }

  /**
   * Take up the person's latest labels after a reload.
   * @param {AnsweredOffer[]} answered
   */
  resume(answered) {
    this.#undoable = answered.map((offer) => ({
      id: offer.answer.id,
      card: new Card(offer, offer.answer),
      before: null,
    }));
    this.trail = this.#undoable.map((step) => step.card);
  }

  /**
   * Follow the server's queue. The first card, and any that was on screen, stay as they are.
   * @param {Offer[]} offers
   * @param {Answer[]} unsent Answers given after the server made this queue.
   */
  takeQueue(offers, unsent) {
    const kept = this.queue.filter((card, index) => index === 0 || card.wasShown);
    const handled = new Set([...unsent, ...kept].map(({ photo }) => photo));
    const fresh = offers.filter((offer) => !handled.has(offer.photo));
    this.queue = [...kept, ...fresh.map((offer) => new Card(offer))];
  }

  /**
   * Label the photo on screen and move on. An unchanged label is not sent again.
   * @param {string[]} keywords
   * @returns {boolean} False if there was no picture to judge by, so that nothing happened.
   */
  save(keywords) {
    const { card } = this;
    if (!card || card.shownAt === null) return false;
    if (card.answer?.kind !== "complete") {
      // Only a first label says how good the guesses were, and how long a photo takes.
      const { guessed, preticked } = card.offer;
      const seconds = (performance.now() - card.shownAt) / 1000;
      this.#answer(card, { kind: "complete", keywords, guessed, preticked, seconds });
    } else if (!areSameKeywords(card.answer.keywords ?? [], keywords)) {
      this.#answer(card, { kind: "complete", keywords });
    }
    this.#advance(card);
    return true;
  }

  /** Move on. A photo that has an answer keeps it. */
  skip() {
    const { card } = this;
    if (!card?.wasShown && !card?.hasFailedToLoad) return;
    if (!card.answer) this.#answer(card, { kind: "skip", keywords: [] });
    this.#advance(card);
  }

  goBack() {
    if (this.stepsBack) this.card?.resetTicks();
    if (this.canGoBack) this.stepsBack += 1;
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

  /** @param {Step} step */
  #takeBack({ card, before }) {
    card.answer = before;
    if (before) {
      card.resetTicks();
      this.stepsBack = this.trail.length - this.trail.indexOf(card);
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
    card.answer = { id, photo: card.photo, ...fields };
    this.#send(card.answer);
  }

  /** @param {Card} card The card on screen. */
  #advance(card) {
    card.resetTicks();
    if (this.stepsBack) {
      this.stepsBack -= 1;
      return;
    }
    this.queue.shift();
    this.trail.push(card);
    if (this.trail.length > TRAIL_LENGTH) {
      const oldest = this.trail.shift();
      this.#undoable = this.#undoable.filter((step) => step.card !== oldest);
    }
  }
}
