// What a person has answered on one grid of a sweep, and which of that Confirm may save. It knows no DOM.

/** @import { SweepGrid } from "./types.js" */

/** @typedef {string | null} Answer One of the question's keywords, or null for none of them. */
/** @typedef {{ has: (photo: number) => boolean }} Photos */

const NUMBER_KEYS = 9;

export class SweepAnswers {
  /** @type {number | null} When the pictures appeared, in milliseconds. */
  shownAt = null;
  /** @type {Map<number, Answer>} In the grid's order. */
  #answers;
  /** @type {Set<number>} The photos whose pictures have loaded. */
  #visible = new Set();

  /** @param {SweepGrid} grid */
  constructor(grid) {
    this.grid = grid;
    this.#answers = new Map(grid.photos.map((photo, index) => [photo, grid.answers[index]]));
  }

  get isByClass() {
    return this.grid.question.group !== null;
  }

  /** Whether the photos are shown as several classes, each as its own. Random checks are. */
  get isMixed() {
    return this.isByClass && this.grid.answers.some((answer) => answer !== this.grid.keyword);
  }

  /** @returns {Answer[]} All that a photo can be answered with. */
  get choices() {
    return [...this.grid.question.keywords, null];
  }

  /** The photos that are still asked about. */
  get photos() {
    return [...this.#answers.keys()];
  }

  /** Those that have the grid's own keyword as their answer. */
  get agreeing() {
    return this.photos.filter((photo) => this.of(photo) === this.grid.keyword);
  }

  /** @param {number} photo */
  of(photo) {
    return this.#answers.get(photo) ?? null;
  }

  /** @param {number} photo Whether its class is no longer the one that it was shown as. */
  isMoved(photo) {
    return this.of(photo) !== this.grid.answers[this.grid.photos.indexOf(photo)];
  }

  /**
   * @param {number[]} photos
   * @param {Answer} answer
   */
  give(photos, answer) {
    for (const photo of photos) if (this.#answers.has(photo)) this.#answers.set(photo, answer);
  }

  /** @param {Photos} ticked These show the grid's keyword, and the others do not. */
  tick(ticked) {
    for (const photo of this.photos) this.#answers.set(photo, ticked.has(photo) ? this.grid.keyword : null);
  }

  /** @param {number} photo One that has been answered in the large view, which Confirm must not answer again. */
  leaveOut(photo) {
    this.#answers.delete(photo);
  }

  /**
   * @param {number[]} visible The photos whose pictures have loaded.
   * @param {number} now
   */
  noteShown(visible, now) {
    this.#visible = new Set(visible);
    this.shownAt = now;
  }

  /**
   * The key that gives an answer; empty for a member past the ninth.
   * @param {Answer} answer
   */
  keyOf(answer) {
    if (answer === null) return "0";
    const place = this.choices.indexOf(answer) + 1;
    return place <= NUMBER_KEYS ? String(place) : "";
  }

  /**
   * What Confirm would save, in words; empty if nothing.
   * @param {Photos} seen
   */
  outcome(seen) {
    const answers = this.#toSave(seen);
    if (!answers.length) return "";
    const moved = answers.filter(([photo]) => this.isMoved(photo)).length;
    const yes = answers.filter(([, answer]) => answer !== null).length;
    return this.isByClass ? `${answers.length - moved} stay, ${moved} moved` : `${yes} yes, ${answers.length - yes} no`;
  }

  /**
   * What Confirm sends, or null if there is nothing to save.
   * @param {Photos} seen
   * @param {number} now
   */
  confirmed(seen, now) {
    const answers = this.#toSave(seen);
    if (!answers.length || this.shownAt === null) return null;
    const { question, version } = this.grid;
    return { keywords: question.keywords, answers, base: version, seconds: (now - this.shownAt) / 1000 };
  }

  /** @param {Photos} seen Those that have been scrolled to. Nobody has answered for the others. */
  #toSave(seen) {
    return [...this.#answers].filter(([photo]) => this.#visible.has(photo) && seen.has(photo));
  }
}
