// The search form. Its fields have the names that the address and the server use.

import { element } from "../shared/dom.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Fields } from "./address.js" */
/** @import { GalleryData } from "./types.js" */

export class Form {
  #form;
  #options;
  #toggle;
  /** Those whose choices come from the project. */
  #menus;

  /**
   * @param {Parts} parts
   * @param {GalleryData} data
   */
  constructor(parts, data) {
    this.#form = parts.find("#finder", HTMLFormElement);
    this.#options = parts.get("#options");
    this.#toggle = parts.button("#more");
    this.#toggle.onclick = () => this.#showOptions(this.#toggle.ariaExpanded !== "true");
    this.#menus = [parts.find("#folder", HTMLSelectElement), parts.find("#who", HTMLSelectElement)];
    offer(this.#menus[0], data.folders);
    offer(this.#menus[1], data.people);
    for (const label of this.#form.querySelectorAll("label")) {
      if (label.classList.contains("dated")) label.hidden = !data.has_dates;
    }
  }

  /** @returns {Fields} */
  read() {
    return Object.fromEntries(controlsIn(this.#form).map(({ name, value }) => [name, value]));
  }

  /**
   * A field that is left out, or that its menu does not offer, gets its default. A folder or a person that is gone
   * stays chosen, or else an old bookmark would show every photo in their place.
   * @param {Fields} fields
   */
  fill(fields) {
    for (const menu of this.#menus) offer(menu, fields[menu.name] ? [fields[menu.name]] : []);
    for (const control of controlsIn(this.#form)) {
      control.value = fields[control.name] ?? "";
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = "";
    }
  }

  /** Say how many options are set, since they also apply while they are folded away. */
  countOptions() {
    const count = controlsIn(this.#options).filter((control) => control.value).length;
    this.#toggle.textContent = count ? `Options (${count})` : "Options";
    this.#toggle.classList.toggle("set", count > 0);
  }

  /** @param {boolean} isShown */
  #showOptions(isShown) {
    this.#options.hidden = !isShown;
    this.#toggle.ariaExpanded = String(isShown);
  }
}

/** @param {HTMLElement} node */
function controlsIn(node) {
  return [...node.querySelectorAll("input"), ...node.querySelectorAll("select")];
}

/**
 * Add the values that a menu lacks. It is hidden while there is nothing to choose.
 * @param {HTMLSelectElement} menu
 * @param {string[]} values
 */
function offer(menu, values) {
  const offered = new Set(Array.from(menu.options, ({ value }) => value));
  menu.append(...values.filter((value) => !offered.has(value)).map((value) => element("option", { value }, value)));
  (menu.closest("label") ?? menu).hidden = menu.length < 2;
}
