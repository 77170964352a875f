// The project's keywords as the Label page knows them: their spelling, their meaning, and completions.

import { fold } from "../shared/keywords.js";
import { KnownKeywords } from "../shared/known-keywords.js";

/** @import { Keywords } from "./types.js" */
/** @typedef {{ name: string, meaning: string }} Keyword */

const MAX_KEYWORD_LENGTH = 200;
const MAX_COMPLETIONS = 8;

export class Vocabulary {
  /** Whether a photo has only one of them, so that a comma is part of a name. */
  isOfClasses = false;
  #known = new KnownKeywords();
  /** @type {Map<string, Keyword>} */
  #byFoldedName = new Map();

  get version() {
    return this.#known.version;
  }

  /** @param {Keywords} keywords */
  update(keywords) {
    this.#known.update(keywords);
    this.#byFoldedName = new Map(
      Array.from(this.#known.meanings, ([name, meaning]) => [fold(name), { name, meaning }]),
    );
  }

  /**
   * Know a keyword before the server lists it.
   * @param {string} name
   */
  learn(name) {
    if (!this.knows(name)) this.#byFoldedName.set(fold(name), { name, meaning: "" });
  }

  /** @param {string} name */
  knows(name) {
    return this.#byFoldedName.has(fold(name));
  }

  /** @param {string} name */
  isUnscored(name) {
    const { scored } = this.#known;
    return scored.size > 0 && !scored.has(name);
  }

  /** @param {string} name */
  meaning(name) {
    return this.#byFoldedName.get(fold(name))?.meaning ?? "";
  }

  /**
   * What typed text may stand for, the likelier reading first. Each lists keywords in their known spelling.
   * @param {string} text
   */
  readings(text) {
    const typed = clean(text);
    const known = this.#byFoldedName.get(fold(typed));
    if (known) return [[known.name]];
    const readings = this.#known.names.readings(typed).filter((reading) => !this.isOfClasses || reading.length === 1);
    return readings.map((reading) => reading.map((name) => this.#byFoldedName.get(fold(name))?.name ?? name));
  }

  /** Every keyword, in alphabetical order. */
  all() {
    return [...this.#byFoldedName.values()].sort((first, second) => first.name.localeCompare(second.name));
  }

  /**
   * The keywords that contain typed text: the one that it names first, then those that start with it.
   * @param {string} text
   */
  completions(text) {
    const typed = fold(clean(text));
    if (!typed) return [];
    const named = fold(this.#known.names.find(typed) ?? typed);
    /** @param {string} name */
    const rank = (name) => {
      if (name === named) return 0;
      return name.startsWith(typed) ? 1 : 2;
    };
    const matches = [...this.#byFoldedName].filter(([name]) => name === named || name.includes(typed));
    matches.sort(([first], [second]) => rank(first) - rank(second));
    return matches.slice(0, MAX_COMPLETIONS).map(([, keyword]) => keyword);
  }
}

/**
 * Throw if a keyword is longer than the server allows.
 * @param {string} keyword
 */
export function checkLength(keyword) {
  if ([...keyword].length > MAX_KEYWORD_LENGTH) {
    throw new Error(`A keyword has at most ${MAX_KEYWORD_LENGTH} characters.`);
  }
}

/**
 * Typed text without invisible characters, stray spaces or empty levels, as the server will store it.
 * @param {string} text
 */
function clean(text) {
  const visible = text.toWellFormed().replace(/[\u200b\u2060\ufeff]/g, "");
  const levels = visible.normalize("NFC").split("|");
  const trimmed = levels.map((level) => level.replace(/[\s\p{Cc}]+/gu, " ").trim());
  return trimmed.filter(Boolean).join("|");
}
