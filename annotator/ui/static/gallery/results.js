// What a search has found, and what follows from it.

import { counted, percent } from "../shared/words.js";

/** @import { Found } from "./types.js" */

const NO_FREE_TEXT = "The owner can add search by description, under Encoders on the Project page.";

/** @type {Found} */
const NOTHING = {
  photos: [],
  matching: 0,
  version: 0,
  stacks: [],
  scores: null,
  terms: null,
  days: [],
  description: null,
  meant: null,
  example: null,
  left_out: 0,
  is_partial: false,
};

export class Results {
  #scores;
  #terms;
  #example;
  #leftOut;
  #description;
  #isPartial;

  /** @param {Found} found */
  constructor(found = NOTHING) {
    this.photos = found.photos;
    /** The photos that match. A ranking goes on with others. */
    this.matches = found.photos.slice(0, found.matching);
    this.#example = found.example;
    this.#leftOut = found.left_out;
    this.#scores = found.scores;
    this.#terms = found.terms;
    this.#description = found.description;
    this.#isPartial = found.is_partial;
    /** The keywords that the text may be a slip for. */
    this.meant = found.meant;
    let end = 0;
    this.days = found.days.map(({ date, count }) => {
      end += count;
      return { date, photos: found.photos.slice(end - count, end) };
    });
  }

  get isRanked() {
    return this.#scores !== null;
  }

  /** Each photo's probability, in words. A person's answer counts as 0 or 1, and gets none. */
  get badges() {
    return this.#probabilities.map((probability) => (Number.isInteger(probability) ? "" : percent(probability)));
  }

  /** The keyword that was searched for, if there was just one. Those below it do not count as others. */
  get onlyKeyword() {
    const matches = this.#terms?.flat() ?? [];
    const [shortest, ...others] = matches.sort((first, second) => first.length - second.length);
    return shortest && others.every((name) => name.startsWith(`${shortest}|`)) ? shortest : null;
  }

  /** What stands between the matches and the rest of a ranking, if there is a rest. */
  get divider() {
    const before = this.photos.at(this.matches.length);
    if (before === undefined) return null;
    if (this.#isPartial) return { before, text: "End of the first results." };
    const rest = this.#terms ? "known or thought not to match" : "less alike";
    return {
      before,
      text: `${this.matches.length ? "End of the results" : "No results"}. The photos below are ${rest}.`,
    };
  }

  /**
   * A line that says how many photos there are, and how the text was read.
   * @param {string} noun
   */
  summary(noun) {
    const leftOut = this.#leftOut
      ? ` (leaving out ${this.#leftOut.toLocaleString("en")} with the unwanted ${noun})`
      : "";
    if (!this.#description) return this.#count + leftOut;
    const unknown = `No ${noun} is called “${this.#description}”.`;
    if (this.isRanked) return `${unknown} As a description: ${this.#count}${leftOut}`;
    return this.meant ? unknown : `${unknown} ${NO_FREE_TEXT}`;
  }

  get #count() {
    if (!this.photos.length) return "No photo fits.";
    const count = this.matches.length;
    const rest = this.divider ? ", then the next best" : "";
    if (this.#isPartial) return `The first ${counted(count, "likely photo")}`;
    if (this.#description) return count ? `${counted(count, "possible photo")}${rest}` : "no photo stands out";
    if (this.#example) return `${counted(count, "photo")} most like ${this.#example}${rest}`;
    return `${counted(count, this.isRanked ? "likely photo" : "photo")}${rest}`;
  }

  get #probabilities() {
    return this.#terms && this.#scores ? this.#scores : [];
  }
}
