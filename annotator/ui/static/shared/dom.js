// Making and finding elements. Users' text only ever goes in as text nodes.

import { percent } from "./words.js";

/**
 * A new element. Children that are empty, null or false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string | null | false)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) {
    if (child) node.append(child);
  }
  return node;
}

/** The elements of a component's HTML, found by selector. */
export class Parts {
  #root;
  /** @type {Map<string, string>} What each list was last drawn from, as JSON. */
  #drawnFrom = new Map();

  /** @param {ParentNode} root */
  constructor(root) {
    this.#root = root;
  }

  /**
   * @template {Element} Part
   * @param {string} selector
   * @param {new () => Part} type
   */
  find(selector, type) {
    const part = this.#root.querySelector(selector);
    if (!(part instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}.`);
    return part;
  }

  /** @param {string} selector */
  get(selector) {
    return this.find(selector, HTMLElement);
  }

  /** @param {string} selector */
  button(selector) {
    return this.find(selector, HTMLButtonElement);
  }

  /** @param {string} selector */
  input(selector) {
    return this.find(selector, HTMLInputElement);
  }

  /**
   * Redraw a list if its data has changed. Replacing a button between press and release would swallow the click.
   * @param {string} selector
   * @param {unknown} data
   * @param {() => (Node | string)[]} makeChildren
   */
  fill(selector, data, makeChildren) {
    const json = JSON.stringify(data);
    if (this.#drawnFrom.get(selector) === json) return;
    this.get(selector).replaceChildren(...makeChildren());
    this.#drawnFrom.set(selector, json);
  }
}

/**
 * A probability as a percentage over a small bar; nothing if the model gives none.
 * @param {number | null} probability
 */
export function probabilityBar(probability) {
  if (probability === null) return null;
  return element("span", { class: "muted chance", style: `--share: ${100 * probability}%` }, percent(probability));
}
