// The search form. Its fields have the names that the address and the server use.

import { element } from "../shared/dom.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Fields } from "./address.js" */
/** @import { GalleryData } from "./types.js" */

export class Form {
  #form;
  #options;
  #toggle;

  /**
   * @param {Parts} parts
   * @param {GalleryData} data
   */
  constructor(parts, data) {
    this.#form = parts.find("#finder", HTMLFormElement);
    this.#options = parts.get("#options");
    this.#toggle = parts.button("#more");
    this.#toggle.onclick = () => this.#showOptions(this.#toggle.ariaExpanded !== "true");
    addChoices(parts.find("#folder", HTMLSelectElement), data.folders);
    addChoices(parts.find("#who", HTMLSelectElement), data.people);
    for (const label of this.#form.querySelectorAll("label")) {
      if (label.classList.contains("dated")) label.hidden = !data.has_dates;
    }
    const orDescribe = data.has_text ? ", or describe the photo" : "";
    parts.input("#text").placeholder = `Search by keywords, with commas between them${orDescribe}`;
  }

  /** @returns {Fields} */
  read() {
    return Object.fromEntries(controlsIn(this.#form).map(({ name, value }) => [name, value]));
  }

  /** @param {Fields} fields One that is left out, or that its menu does not offer, gets its default. */
  fill(fields) {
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
 * Fill a menu, or hide it if there is nothing to choose.
 * @param {HTMLSelectElement} menu
 * @param {string[]} values
 */
function addChoices(menu, values) {
  menu.append(...values.map((value) => element("option", { value }, value)));
  (menu.closest("label") ?? menu).hidden = !values.length;
}
