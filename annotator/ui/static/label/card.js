// A photo that was offered, with what the person has done to it.

import { areSameKeywords, fold, isSuggested, toggled } from "../shared/keywords.js";

/** @import { Answer, Offer, CurrentLabel } from "./types.js" */
/** @import { Renaming } from "./renaming.js" */
/** @typedef {Pick<Card, "photo" | "ticked" | "base" | "corrects" | "answers"> & { namedAt?: number | null }} Draft Unsaved ticks, with what they were made on. */

export class Card {
  /** @type {string[]} Replaced on every change, so that a change shows in its identity. */
  ticked = [];
  /** @type {string[][]} The ticks before each change, for undo. */
  earlierTicks = [];
  /** @type {string[] | null} The ticks for which the suggestions were last ranked. */
  rankedFor = null;
  /** Empty until the person has chosen a keyword for it. */
  lastToggled = "";
  /** @type {number | null} When its picture was first painted. Only then can it be saved. */
  shownAt = null;
  hasFailedToLoad = false;
  /** @type {Set<number>} The shots of its burst that its label is not to cover. */
  spared = new Set();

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
    /** The other shots that its label has covered. */
    this.covered = offer.frames.filter((frame) => frame.is_covered).map((frame) => frame.photo);
    this.resetTicks();
  }

  /** The keywords of its label; null if it is unanswered or skipped. */
  get label() {
    return this.answer?.kind === "complete" ? (this.answer.keywords ?? []) : null;
  }

  get hasUnsavedTicks() {
    return !areSameKeywords(this.ticked, this.label ?? this.offer.preticked);
  }

  /** What people had said of the photo when its ticks were made. */
  get answers() {
    return this.label ? Object.fromEntries(this.label.map((keyword) => [keyword, true])) : this.offer.answers;
  }

  /** @returns {Draft} */
  get draft() {
    return { photo: this.photo, ticked: this.ticked, base: this.base, corrects: this.corrects, answers: this.answers };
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
    const { is_one_key, groups } = this.offer.classes;
    this.ticked = toggled(this.ticked, keyword, is_one_key ? [[keyword, ...this.ticked]] : groups);
    this.lastToggled = keyword;
  }

  /** @param {string} keyword */
  tick(keyword) {
    const isTicked = this.ticked.some((ticked) => fold(ticked) === fold(keyword));
    if (!isTicked) this.toggle(keyword);
    this.lastToggled = keyword;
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
   * @param {CurrentLabel | undefined} current Undefined for a photo that they skipped.
   */
  follow(answer, current) {
    if (this.hasUnsavedTicks) return;
    this.setAnswer(current ? { ...answer, keywords: current.keywords } : answer);
    if (current) {
      this.base = current.base;
      this.corrects = current.corrects;
    }
    if (this.hasUnsavedTicks) this.resetTicks();
  }

  /**
   * Take in what people have said of a waiting photo since it was offered. The model's guesses stay as they were shown.
   * @param {Offer} offer Today's.
   */
  catchUp({ place, size, frames, classes, suggestions, answers, base }) {
    this.offer = { ...this.offer, place, size, frames };
    if (classes.is_one_key && this.offer.classes.is_one_key) {
      const added = suggestions.filter(({ keyword }) => !isSuggested(this.suggestions, keyword));
      this.suggestions = [...this.suggestions, ...added];
      this.offer.classes = classes;
    }
    const isBlind = !base;
    const news = changesBetween(this.answers, answers);
    if (isBlind || !news.size) return;
    const shown = this.offer.preticked;
    this.offer = { ...this.offer, answers, base, preticked: withNews(shown, news, shown) };
    this.ticked = withNews(this.ticked, news, shown);
    this.earlierTicks = this.earlierTicks.map((ticks) => withNews(ticks, news, shown));
    this.base = base;
  }

  /**
   * Put the person's changes on top of today's answers.
   * @param {Draft} draft
   */
  restore({ ticked, base, corrects, answers }) {
    this.earlierTicks.push(this.ticked);
    const news = changesBetween(answers, this.answers);
    if (this.base && news.size) {
      const given = Object.keys(answers).filter((keyword) => answers[keyword]);
      this.ticked = withNews(ticked, news, given);
      return;
    }
    this.ticked = ticked;
    this.base = base;
    this.corrects = corrects;
  }

  /** @param {Renaming} renaming */
  rename(renaming) {
    this.offer = renaming.offer(this.offer);
    this.suggestions = renaming.suggestions(this.suggestions);
    this.ticked = renaming.names(this.ticked);
    this.earlierTicks = this.earlierTicks.map((ticks) => renaming.names(ticks));
    this.answer = renaming.answer(this.answer);
    this.corrects &&= renaming.names(this.corrects);
  }

  /** Drop the ticks that were not saved. */
  resetTicks() {
    this.ticked = this.label ?? this.offer.preticked;
    this.earlierTicks = [];
  }
}

/**
 * The keywords whose answer has changed, each with whether it is a yes today.
 * @param {Offer["answers"]} before
 * @param {Offer["answers"]} today
 */
function changesBetween(before, today) {
  const changed = Object.keys({ ...before, ...today }).filter((keyword) => before[keyword] !== today[keyword]);
  return new Map(changed.map((keyword) => [keyword, today[keyword] === true]));
}

/**
 * Ticks with every fresh yes, and without those that came ticked and are no longer a yes.
 * @param {string[]} ticks
 * @param {Map<string, boolean>} news
 * @param {string[]} cameTicked The other ticks are the person's own, and stay.
 */
function withNews(ticks, news, cameTicked) {
  const kept = ticks.filter((keyword) => news.get(keyword) !== false || !cameTicked.includes(keyword));
  const yeses = [...news.keys()].filter((keyword) => news.get(keyword));
  return [...new Set([...kept, ...yeses])];
}
