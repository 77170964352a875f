// The box in which keywords are typed, and its list of completions.

import { element } from "../shared/dom.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Keyword, Vocabulary } from "./vocabulary.js" */

const NONE = -1;

export class KeywordBox {
  #list;
  #vocabulary;
  #onPick;
  /** @type {Keyword[]} */
  #completions = [];
  #chosen = NONE;

  /**
   * @param {Parts} parts
   * @param {Vocabulary} vocabulary
   * @param {(keyword: string) => void} onPick Called when a completion is clicked.
   */
  constructor(parts, vocabulary, onPick) {
    this.input = parts.input("#box");
    this.#list = parts.get("#completions");
    this.#vocabulary = vocabulary;
    this.#onPick = onPick;
    this.input.addEventListener("input", () => this.#findCompletions());
  }

  get text() {
    return this.input.value;
  }

  clear() {
    this.input.value = "";
    this.#findCompletions();
  }

  /**
   * Put the next or the previous completion into the box, going round at either end.
   * @param {1 | -1} step
   */
  complete(step) {
    const count = this.#completions.length;
    if (!count) return;
    const from = this.#chosen === NONE && step < 0 ? count : this.#chosen;
    this.#chosen = (from + step + count) % count;
    this.input.value = this.#completions[this.#chosen].name;
    this.#draw();
  }

  #findCompletions() {
    this.#completions = this.#vocabulary.completions(this.text);
    this.#chosen = NONE;
    this.#draw();
  }

  #draw() {
    const options = this.#completions.map(({ name, meaning }, index) => {
      const isChosen = index === this.#chosen;
      const attributes = { id: `option-${index}`, role: "option", class: "clipped", "aria-selected": isChosen };
      const option = element("li", attributes, name, meaning && element("span", { class: "muted" }, meaning));
      option.onclick = () => this.#onPick(name);
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.input.setAttribute("aria-expanded", String(options.length > 0));
    this.input.setAttribute("aria-activedescendant", options[this.#chosen]?.id ?? "");
  }
}
