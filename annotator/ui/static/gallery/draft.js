// A photo's keywords while they are being edited.

import { areSameKeywords, isSuggested, toggled } from "../shared/keywords.js";
import { nounOf, percent } from "../shared/words.js";

/** @import { Detail } from "./types.js" */
/** @typedef {{ keyword: string, probability: number | null }} Choice */

const LIKELY = 0.3;
const UNLIKELY = 0.05;

export class Draft {
  /** Whether the person has chosen a keyword, be it one that was ticked already. */
  isTouched = false;

  /** @param {Detail} detail */
  constructor(detail) {
    const everGiven = new Set([...detail.keywords, ...detail.once_named]);
    const unsuggested = [...everGiven].filter((keyword) => !isSuggested(detail.suggestions, keyword));
    this.detail = detail;
    this.ticked = detail.keywords;
    /** @type {Choice[]} */
    this.choices = [...detail.suggestions];
    this.#insert(unsuggested);
    this.noun = nounOf(detail.classes);
  }

  /**
   * What moving to another photo saves, if the ticks have changed. Unticking all of an unlabelled photo is no label.
   * @returns {import("./editing.js").Answer | null}
   */
  get unsaved() {
    const { keywords, is_labelled } = this.detail;
    if (areSameKeywords(keywords, this.ticked)) return null;
    return is_labelled || this.ticked.length ? { kind: "complete", keywords: this.ticked } : { kind: "no", keywords };
  }

  /** What the save button says. */
  get saveText() {
    if (this.detail.is_labelled && areSameKeywords(this.detail.keywords, this.ticked)) return "Confirm and next";
    return this.ticked.length ? "Save and next" : `No ${this.noun} applies`;
  }

  /** Where the model disagrees with the stored label, or else how to use the editor. */
  get hint() {
    const { is_labelled, keywords, suggestions } = this.detail;
    const usage = this.isOneKey
      ? "Choose the photo's class: its key saves it and goes on. ← and → move, Esc closes."
      : "Tick every keyword that applies. Keys: 1–9 tick, Enter saves, ← and → move, Esc closes.";
    if (!is_labelled) return usage;
    const probabilities = new Map(suggestions.map(({ keyword, probability }) => [keyword, probability ?? 0]));
    for (const [keyword, probability] of probabilities) {
      if (probability >= LIKELY && !keywords.includes(keyword)) {
        const doubt = this.isOneKey ? `this may be “${keyword}”` : `“${keyword}” may be missing`;
        return `Judging by the other photos, ${doubt} (${percent(probability)}).`;
      }
    }
    const unlikely = keywords.find((keyword) => (probabilities.get(keyword) ?? 0) < UNLIKELY);
    return unlikely ? `The other photos say little for “${unlikely}” here.` : usage;
  }

  /** @param {string} keyword */
  toggle(keyword) {
    this.isTouched = true;
    this.ticked = toggled(this.ticked, keyword, this.detail.classes.groups);
  }

  /**
   * Tick a keyword, which need not be among the choices. A class, even a new one, takes the place of the other.
   * @param {string} keyword
   */
  add(keyword) {
    this.isTouched = true;
    if (!isSuggested(this.choices, keyword)) this.#insert([keyword]);
    if (this.isOneKey) this.ticked = [keyword];
    else if (!this.ticked.includes(keyword)) this.toggle(keyword);
  }

  /** Whether choosing a keyword is the whole label, as it is in a project of classes. */
  get isOneKey() {
    return this.detail.classes.is_one_key;
  }

  /** @param {string[]} keywords They go first, but for the members of groups, whose keys never move. */
  #insert(keywords) {
    const choices = keywords.map((keyword) => ({ keyword, probability: null }));
    this.choices.splice(this.detail.classes.keyed.length, 0, ...choices);
  }
}
