// A photo that was offered, with what the person has done to it.

import { areSameKeywords, fold, isSuggested, toggled } from "../shared/keywords.js";

/** @import { Answer, Offer, Standing } from "./types.js" */
/** @typedef {Pick<Card, "photo" | "ticked" | "base" | "corrects">} Draft Unsaved ticks, with what they were made on. */

export class Card {
  /** @type {string[]} Replaced on every change, so that a change shows in its identity. */
  ticked = [];
  /** @type {string[][]} The ticks before each change, for undo. */
  earlierTicks = [];
  /** @type {string[] | null} The ticks for which the suggestions were last ranked. */
  rankedFor = null;
  lastToggled = "";
  /** @type {number | null} When its picture was first painted. Only then can it be saved. */
  shownAt = null;
  hasFailedToLoad = false;

  /** @type {Answer | null} */
  answer = null;
  /** @type {string[] | null} The person's own label, where it is later than `base`. */
  corrects = null;

  /** @param {Offer} offer */
  constructor(offer) {
    this.offer = offer;
    this.photo = offer.photo;
    this.suggestions = offer.suggestions;
    /** The version of the answers that it shows. */
    this.base = offer.base;
    this.resetTicks();
  }

  /** The keywords of its label; null if it is unanswered or skipped. */
  get label() {
    return this.answer?.kind === "complete" ? (this.answer.keywords ?? []) : null;
  }

  get hasUnsavedTicks() {
    return !areSameKeywords(this.ticked, this.label ?? this.offer.preticked);
  }

  /** @returns {Draft} */
  get draft() {
    return { photo: this.photo, ticked: this.ticked, base: this.base, corrects: this.corrects };
  }

  get wasShown() {
    return this.shownAt !== null;
  }

  /** The ticked keywords that are not among the suggestions. */
  get typed() {
    return this.ticked.filter((keyword) => !isSuggested(this.suggestions, keyword));
  }

  /** @param {string} keyword */
  toggle(keyword) {
    this.earlierTicks.push(this.ticked);
    this.ticked = toggled(this.ticked, keyword);
    this.lastToggled = keyword;
  }

  /** @param {string} keyword */
  tick(keyword) {
    const isTicked = this.ticked.some((ticked) => fold(ticked) === fold(keyword));
    if (!isTicked) this.toggle(keyword);
  }

  undoTick() {
    this.ticked = this.earlierTicks.pop() ?? this.ticked;
  }

  /** @param {Answer | null} answer The person's own, which the server may not have yet. */
  setAnswer(answer) {
    this.answer = answer;
    this.corrects = this.label;
    if (!this.label) this.base = this.offer.base;
  }

  /**
   * Show what the server holds. Unsaved ticks stay on the answers that they were made on.
   * @param {Answer} answer The person's latest.
   * @param {Standing | undefined} standing Undefined for a photo that they skipped.
   */
  follow(answer, standing) {
    if (this.hasUnsavedTicks) return;
    this.setAnswer(standing ? { ...answer, keywords: standing.keywords } : answer);
    if (standing) {
      this.base = standing.base;
      this.corrects = standing.corrects;
    }
    if (this.hasUnsavedTicks) this.resetTicks();
  }

  /** @param {Draft} draft */
  restore({ ticked, base, corrects }) {
    this.earlierTicks.push(this.ticked);
    this.ticked = ticked;
    this.base = base;
    this.corrects = corrects;
  }

  /** Drop the ticks that were not saved. */
  resetTicks() {
    this.ticked = this.label ?? this.offer.preticked;
    this.earlierTicks = [];
  }
}
