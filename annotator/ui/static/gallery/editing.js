// Going through photos in the editor: which is shown, its draft, and where an answer leads. It knows no DOM.

import { Draft } from "./draft.js";

/** @import { Detail, Outcome, Side } from "./types.js" */
/** @typedef {{ kind: Side["kind"], keywords: string[], isVerdict?: boolean }} Answer */

/**
 * @typedef {object} Outside
 * @property {(photo: number) => Promise<Detail>} load
 * @property {(shown: Detail, answer: Answer) => Promise<Pick<Outcome, "waiting">>} save
 * @property {(draft: Draft) => void} onShown
 * @property {(error: unknown) => void} onFailure
 * @property {() => void} onEnd The last photo has been answered.
 */

export class Editing {
  /** @type {number[]} */
  photos = [];
  index = 0;
  /** @type {Draft | null} Null while a photo is loading or being saved. */
  draft = null;
  #outside;

  /** @param {Outside} outside */
  constructor(outside) {
    this.#outside = outside;
  }

  get photo() {
    return this.photos[this.index];
  }

  /**
   * @param {number[]} photos Those to go through.
   * @param {number} index The one to start with.
   */
  begin(photos, index) {
    this.photos = photos;
    return this.#load(index);
  }

  /** @param {1 | -1} step Changed ticks are saved on the way. */
  async move(step) {
    const unsaved = this.draft?.unsaved;
    const next = this.index + step;
    if (unsaved) await this.answer(unsaved, Math.max(next, 0));
    else if (next in this.photos) await this.#load(next);
  }

  /**
   * Store an answer and go on. A photo that is made unlabelled, or whose answer has to wait, is shown again.
   * @param {Answer} answer
   * @param {number} onward The index to go on to.
   */
  async answer(answer, onward = this.index + 1) {
    const { draft, index } = this;
    if (!draft) return;
    this.draft = null; // a second Enter must not save it again
    try {
      const { waiting } = await this.#outside.save(draft.detail, answer);
      if (index !== this.index) return;
      const next = waiting || answer.kind === "clear" ? index : onward;
      if (next in this.photos) await this.#load(next);
      else this.#outside.onEnd();
    } catch (error) {
      this.#outside.onFailure(error);
      if (index === this.index) this.draft = draft;
    }
  }

  /** @param {number} index */
  async #load(index) {
    this.index = index;
    this.draft = null;
    try {
      const detail = await this.#outside.load(this.photo);
      if (detail.photo !== this.photo) return; // the person has moved on meanwhile
      this.draft = new Draft(detail);
      this.#outside.onShown(this.draft);
    } catch (error) {
      this.#outside.onFailure(error);
    }
  }
}
