// The project's keywords as the Label page knows them: their spelling, their meaning, and completions.

import { fold } from "../shared/keywords.js";

/** @import { Keywords } from "./types.js" */
/** @typedef {Keywords["all"][number]} Keyword */

const MAX_KEYWORD_LENGTH = 200;
const MAX_COMPLETIONS = 8;

export class Vocabulary {
  /** Tells the server which keywords this page has, so that it sends them only when they change. */
  version = "";
  /** @type {Map<string, Keyword>} */
  #byFoldedName = new Map();
  /** @type {string[] | null} The keywords of the reference labels, if there are any. */
  #scored = null;

  /** @param {Keywords} keywords */
  replace({ version, all, scored }) {
    this.version = version;
    this.#byFoldedName = new Map(all.map((keyword) => [fold(keyword.name), keyword]));
    this.#scored = scored;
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
    return this.#scored !== null && !this.#scored.includes(name);
  }

  /** @param {string} name */
  meaning(name) {
    return this.#byFoldedName.get(fold(name))?.meaning ?? "";
  }

  /**
   * The keyword that typed text stands for, in its known spelling if it has one. Throws if it is too long.
   * @param {string} text
   */
  spelling(text) {
    const typed = clean(text);
    if ([...typed].length > MAX_KEYWORD_LENGTH) {
      throw new Error(`A keyword has at most ${MAX_KEYWORD_LENGTH} characters.`);
    }
    return this.#byFoldedName.get(fold(typed))?.name ?? typed;
  }

  /**
   * The keywords that contain typed text: an equal one first, then those that start with it.
   * @param {string} text
   */
  completions(text) {
    const typed = fold(clean(text));
    if (!typed) return [];
    /** @param {string} name */
    const rank = (name) => {
      if (name === typed) return 0;
      return name.startsWith(typed) ? 1 : 2;
    };
    const matches = [...this.#byFoldedName].filter(([name]) => name.includes(typed));
    matches.sort(([first], [second]) => rank(first) - rank(second));
    return matches.slice(0, MAX_COMPLETIONS).map(([, keyword]) => keyword);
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
