// The box in which keywords are typed, and its list of completions. A text with commas gets both its readings.

import { element } from "../shared/dom.js";
import { readingInWords } from "../shared/names.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Vocabulary } from "./vocabulary.js" */
/** @typedef {{ keywords: string[], text: string, title: string, note: string }} Completion `text` goes into the box. */

const NONE = -1;

export class KeywordBox {
  #list;
  #browse;
  #vocabulary;
  #onPick;
  /** @type {Completion[]} */
  #completions = [];
  #chosen = NONE;
  /** Whether the list holds every keyword, for those who have no keyboard at hand. */
  #isBrowsing = false;

  /**
   * @param {Parts} parts
   * @param {Vocabulary} vocabulary
   * @param {(keywords: string[]) => void} onPick Called when a completion is clicked.
   */
  constructor(parts, vocabulary, onPick) {
    this.input = parts.input("#box");
    this.#list = parts.get("#completions");
    this.#vocabulary = vocabulary;
    this.#onPick = onPick;
    this.input.addEventListener("input", () => this.#findCompletions());
    this.#browse = parts.button("#browse");
    this.#browse.onclick = () => this.#findCompletions(!this.#isBrowsing);
  }

  get text() {
    return this.input.value;
  }

  /** The keywords that Enter adds. */
  get keywords() {
    return this.#completions[this.#chosen]?.keywords ?? this.#vocabulary.readings(this.text).at(0) ?? [];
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
    this.input.value = this.#completions[this.#chosen].text;
    this.#draw();
  }

  #findCompletions(isBrowsing = false) {
    this.#isBrowsing = isBrowsing;
    const { text } = this;
    const readings = this.#vocabulary.readings(text);
    const choices = readings.length > 1 ? readings : [];
    const known = isBrowsing ? this.#vocabulary.all() : this.#vocabulary.completions(text);
    this.#completions = [
      ...choices.map((keywords) => ({ keywords, text, title: readingInWords(keywords), note: "" })),
      ...known.map(({ name, meaning }) => ({ keywords: [name], text: name, title: name, note: meaning })),
    ];
    this.#chosen = choices.length ? 0 : NONE;
    this.#draw();
  }

  #draw() {
    const options = this.#completions.map(({ keywords, title, note }, index) => {
      const isChosen = index === this.#chosen;
      const attributes = { id: `option-${index}`, role: "option", class: "clipped", "aria-selected": isChosen };
      const option = element("li", attributes, title, note && element("span", { class: "muted" }, note));
      option.onclick = () => this.#onPick(keywords);
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.#list.children[this.#chosen]?.scrollIntoView({ block: "nearest" });
    this.#browse.setAttribute("aria-expanded", String(this.#isBrowsing));
    this.input.setAttribute("aria-expanded", String(options.length > 0));
    this.input.setAttribute("aria-activedescendant", options[this.#chosen]?.id ?? "");
  }
}
