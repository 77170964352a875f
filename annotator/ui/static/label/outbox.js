// Answers that the server has not acknowledged yet. They are mirrored in browser storage, one key each, so they
// outlive a reload and tabs never overwrite each other. Any tab may send any of them: their ids make that harmless.
// Each person has an outbox of their own, so that nobody's answers are sent under another name.

/** @import { Answer, Author } from "./types.js" */
/** @typedef {Answer & { order: number }} OrderedAnswer */

export class Outbox {
  #storage;
  #prefix;
  /** @type {Map<string, OrderedAnswer>} */
  #answers = new Map();
  #lastOrder = 0;

  /**
   * @param {Author} author
   * @param {Storage} storage
   */
  constructor({ project, who }, storage) {
    this.#storage = storage;
    this.#prefix = `annotator-outbox:${project}:${encodeURIComponent(who)}:`;
  }

  get size() {
    this.#readStorage();
    return this.#answers.size;
  }

  /** The answers, in the order in which they were given. */
  all() {
    this.#readStorage();
    return [...this.#answers.values()].sort((first, second) => first.order - second.order);
  }

  /** @param {Answer} answer */
  add(answer) {
    this.#readStorage();
    // The time orders the answers of different tabs. The count keeps this tab's in order if the clock stalls.
    this.#lastOrder = Math.max(this.#lastOrder + 1, Date.now());
    const ordered = { ...answer, order: this.#lastOrder };
    this.#answers.set(answer.id, ordered);
    try {
      this.#storage.setItem(this.#prefix + answer.id, JSON.stringify(ordered));
    } catch {
      // Storage is full: the answer is still sent from memory, and the page shows it as unsaved until then.
    }
  }

  /** @param {Answer[]} acknowledged */
  remove(acknowledged) {
    for (const { id } of acknowledged) {
      this.#answers.delete(id);
      this.#storage.removeItem(this.#prefix + id);
    }
  }

  /** Take in what other tabs have left, since they may close before they have sent it. */
  #readStorage() {
    for (const key of Object.keys(this.#storage)) {
      if (key.startsWith(this.#prefix) && !this.#answers.has(key.slice(this.#prefix.length))) this.#restore(key);
    }
  }

  /** @param {string} key */
  #restore(key) {
    const answer = parseAnswer(this.#storage.getItem(key) ?? "");
    if (!answer) return;
    this.#answers.set(answer.id, answer);
    this.#lastOrder = Math.max(this.#lastOrder, answer.order);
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
