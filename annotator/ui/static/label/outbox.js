// Answers that the server has not acknowledged yet. They are mirrored in browser storage, one key each, so they
// outlive a reload and tabs never overwrite each other. Any tab may send any of them: their ids make that harmless.
// Each person has an outbox of their own, so that nobody's answers are sent under another name.

/** @import { Answer, Author } from "./types.js" */
/** @typedef {Answer & { order: number }} OrderedAnswer */

export class Outbox {
  #storage;
  #prefix;
  /** @type {Map<string, OrderedAnswer>} Those given on this page, by their key. */
  #own = new Map();

  /**
   * @param {Author} author
   * @param {Storage} storage
   */
  constructor({ project, who }, storage) {
    this.#storage = storage;
    this.#prefix = `annotator-outbox:${project}:${encodeURIComponent(who)}:`;
  }

  get size() {
    return this.all().length;
  }

  /** The answers, in the order in which they were given. Other tabs' count, since a tab may close before it sends. */
  all() {
    const keys = Object.keys(this.#storage).filter((key) => key.startsWith(this.#prefix) && !this.#own.has(key));
    const others = keys.flatMap((key) => parseAnswer(this.#storage.getItem(key) ?? "") ?? []);
    return [...this.#own.values(), ...others].sort((first, second) => first.order - second.order);
  }

  /** @param {Answer} answer */
  add(answer) {
    // The time orders the answers of different tabs. The count keeps this tab's in order if the clock stalls.
    const lastOrder = this.all().at(-1)?.order ?? 0;
    const ordered = { ...answer, order: Math.max(lastOrder + 1, Date.now()) };
    this.#own.set(this.#prefix + answer.id, ordered);
    try {
      this.#storage.setItem(this.#prefix + answer.id, JSON.stringify(ordered));
    } catch {
      // Storage is full: the answer is still sent from memory, and the page shows it as unsaved until then.
    }
  }

  /** @param {Answer[]} acknowledged */
  remove(acknowledged) {
    for (const { id } of acknowledged) {
      this.#own.delete(this.#prefix + id);
      this.#storage.removeItem(this.#prefix + id);
    }
  }
}

/**
 * A stored answer, or null if it is damaged: one bad entry must not hold back the others.
 * @param {string} text
 * @returns {OrderedAnswer | null}
 */
function parseAnswer(text) {
  try {
    const answer = JSON.parse(text);
    return typeof answer.id === "string" && Number.isFinite(answer.order) ? answer : null;
  } catch {
    return null;
  }
}
