// What a search has found, and what follows from it.

import { counted, percent } from "../shared/words.js";

/** @import { Found } from "./types.js" */

const LIKELY = 0.5;
const BEST_TARGETS = 100;

export class Results {
  #scores;
  #terms;
  #areProbabilities;

  /** @param {Found} found */
  constructor(found = { photos: [], version: 0, scores: null, terms: null, are_chances: false }) {
    this.photos = found.photos;
    this.#scores = found.scores;
    this.#terms = found.terms;
    this.#areProbabilities = found.are_chances;
  }

  get isRanked() {
    return this.#scores !== null;
  }

  /** Each photo's probability, in words. A person's answer counts as 0 or 1, and gets none. */
  get badges() {
    return this.#probabilities.map((probability) => (Number.isInteger(probability) ? "" : percent(probability)));
  }

  /** The photos to aim rounds at. A ranking holds nearly everything, so only its top is a result. */
  get targets() {
    return this.isRanked ? this.photos.slice(0, this.#likelyCount || BEST_TARGETS) : this.photos;
  }

  /** The keyword that was searched for, if there was just one. Those below it do not count as others. */
  get onlyKeyword() {
    const matches = this.#terms?.flat() ?? [];
    const [shortest, ...others] = matches.sort((first, second) => first.length - second.length);
    return shortest && others.every((name) => name.startsWith(`${shortest}|`)) ? shortest : null;
  }

  /**
   * A line that says how many photos there are, and in which order.
   * @param {string | undefined} examplePath The photo that they are meant to resemble, if any.
   */
  summary(examplePath) {
    if (!this.photos.length) return "No photo fits.";
    if (this.#areProbabilities) return `${counted(this.#likelyCount, "likely photo")}, then the next best`;
    const count = counted(this.photos.length, "photo");
    if (examplePath) return `${count}, most like ${examplePath} first`;
    return this.isRanked ? `${count}, best match first` : count;
  }

  get #probabilities() {
    return this.#areProbabilities && this.#scores ? this.#scores : [];
  }

  get #likelyCount() {
    return this.#probabilities.filter((probability) => probability >= LIKELY).length;
  }
}
