// The lines of text around the grid, and the labels that name what a project calls its keywords.

import { capitalised, messageOf, plural } from "../shared/words.js";

/** @import { Parts } from "../shared/dom.js" */

const KEY_HINTS = {
  gallery: "Click, Shift+click, or arrows and Space select · Ctrl/⌘+A all results · double-click or Enter opens",
  sweep:
    "Click, Shift+click, or arrows and Space tick and untick · Esc unticks all · Enter confirms · double-click shows it large",
  classes: "Arrows or a click choose a photo · a class's key moves it · Enter confirms · double-click shows it large",
  queue: "Double-click a photo, or press Enter on it, to open it",
};

export class Lines {
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * Write the line above the grid.
   * @param {string} text
   */
  summary(text, isWarning = false) {
    this.#write("#count", text, isWarning ? "warning" : "");
  }

  /**
   * Write the line below the grid.
   * @param {string} text
   */
  status(text, isWarning = false) {
    this.#write("#status", text, isWarning ? "warning" : "clipped");
  }

  /** @param {unknown} error */
  error(error) {
    this.status(messageOf(error), true);
  }

  /** @param {keyof typeof KEY_HINTS | null} view */
  keys(view) {
    this.#parts.get("#keys").hidden = !view;
    this.#parts.get("#keys").textContent = view && KEY_HINTS[view];
  }

  /**
   * @param {string} noun "keyword" or "class".
   * @param {boolean} hasText Whether free text can be searched for.
   */
  speakOf(noun, hasText) {
    const parts = this.#parts;
    const isOfClasses = noun === "class";
    parts.input("#text").placeholder = `Search by ${noun}${hasText ? " or description" : ""}`;
    parts.input("#text").title = isOfClasses ? "" : "Put commas between several keywords";
    parts.get("#add").textContent = isOfClasses ? "Make it their class" : "Add to all";
    for (const word of parts.get(".gallery").querySelectorAll(".noun")) word.textContent = noun;
    parts.get("[value=without-keywords]").textContent = `No ${noun} at all`;
    parts.input("#keyword").placeholder = capitalised(noun);
    parts.input("#keyword").ariaLabel = `${capitalised(noun)} for the selected photos`;
    parts.input("#box").placeholder = `Type a ${noun}, then Enter`;
    parts.input("#box").ariaLabel = capitalised(noun);
    parts.get("#suggestions").ariaLabel = capitalised(plural(noun));
  }

  /**
   * @param {string} selector
   * @param {string} text
   * @param {string} style
   */
  #write(selector, text, style) {
    const line = this.#parts.get(selector);
    line.className = style;
    line.textContent = text;
    line.title = text;
  }
}
