// Asking what a text with commas means.

import { element } from "../shared/dom.js";
import { readingInWords } from "../shared/names.js";

export class ReadingChoice {
  #node;

  /**
   * @param {HTMLElement} node Where the question is put.
   * @param {HTMLInputElement} box Typing in it withdraws the question.
   */
  constructor(node, box) {
    this.#node = node;
    box.addEventListener("input", () => this.withdraw());
  }

  /**
   * Go on with the only reading at once, or with the one that the person chooses.
   * @param {string[][]} readings
   * @param {(keywords: string[]) => void} proceed
   */
  ask(readings, proceed) {
    this.withdraw();
    if (readings.length < 2) {
      proceed(readings[0] ?? []);
      return;
    }
    const buttons = readings.map((reading) => {
      const button = element("button", { type: "button", class: "clipped" }, readingInWords(reading));
      button.onclick = () => this.ask([reading], proceed);
      return button;
    });
    this.#node.replaceChildren(element("span", {}, "Which do you mean?"), ...buttons);
    this.#node.hidden = false;
    buttons[0].focus();
  }

  withdraw() {
    this.#node.hidden = true;
    this.#node.replaceChildren();
  }
}
