// Asking where a suggestion is: by pointing at it, by holding its key, or by a long press. Asking answers nothing.

import { Spotlight } from "./spotlight.js";

/** A pointer that only crosses the list lights nothing. */
const REST_MS = 160;
/** Longer than any tap. */
const HOLD_MS = 450;

export class Peek {
  #spotlight;
  #timer = 0;
  /** @type {string | undefined} The suggestion that the mouse is on. */
  #pointedAt;
  /** Whether the latest touch was a long press, whose click must not tick. */
  #wasLongPress = false;

  /**
   * Make it before anything else listens to the keys, since each key ends the look before it.
   * @param {HTMLElement} list Its buttons have a `data-keyword`.
   * @param {HTMLElement} frame Where the photo is.
   * @param {AbortSignal} unmounted
   */
  constructor(list, frame, unmounted) {
    this.#spotlight = new Spotlight(frame);
    list.addEventListener("pointermove", (event) => this.#point(event));
    list.addEventListener("pointerdown", (event) => this.#press(event));
    list.addEventListener("pointerleave", () => this.#end()); // a finger leaves when it lifts, or starts to scroll
    list.addEventListener("click", (click) => this.#stopAfterLongPress(click), { capture: true });
    list.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const type of ["keyup", "blur"]) window.addEventListener(type, () => this.#end(), { signal: unmounted });
    /** @param {KeyboardEvent} event */
    const onKey = (event) => event.repeat || this.#end();
    window.addEventListener("keydown", onKey, { capture: true, signal: unmounted });
  }

  /**
   * Light up a keyword if the key or finger that has just gone down stays down.
   * @param {string} keyword
   * @param {() => void} takeBack Undoes the tick, since the press has turned out to be a question.
   */
  ifHeld(keyword, takeBack) {
    this.#after(HOLD_MS, () => {
      takeBack();
      this.#spotlight.show(keyword);
    });
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const keyword = keywordUnder(event);
    if (event.pointerType === "touch" || !keyword || keyword === this.#pointedAt) return;
    this.#pointedAt = keyword;
    this.#after(REST_MS, () => this.#spotlight.show(keyword));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const keyword = keywordUnder(event);
    this.#wasLongPress = false;
    if (event.pointerType !== "touch" || !keyword) return;
    this.ifHeld(keyword, () => {
      this.#wasLongPress = true;
    });
  }

  /** @param {MouseEvent} click */
  #stopAfterLongPress(click) {
    if (this.#wasLongPress) click.stopPropagation();
    this.#wasLongPress = false;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action It takes the place of one that is waiting.
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(action, milliseconds);
  }

  #end() {
    clearTimeout(this.#timer);
    this.#pointedAt = undefined;
    this.#spotlight.hide();
  }
}

/** @param {Event} event */
function keywordUnder({ target }) {
  return target instanceof Element ? target.closest("button")?.dataset.keyword : undefined;
}
