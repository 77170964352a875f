// A photo that was offered, with what the person has done to it.

import { fold, isSuggested, toggled } from "../shared/keywords.js";

/** @import { Answer, Offer } from "./types.js" */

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

  /**
   * @param {Offer} offer
   * @param {Answer | null} answer
   */
  constructor(offer, answer = null) {
    this.offer = offer;
    this.photo = offer.photo;
    this.suggestions = offer.suggestions;
    this.answer = answer;
    this.resetTicks();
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

  /** Drop the ticks that were not saved. */
  resetTicks() {
    this.ticked = this.answer?.keywords ?? this.offer.preticked;
    this.earlierTicks = [];
  }
}
