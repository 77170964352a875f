// The search form, and the Review and Team pages' queues, which are searches for a state.

import { element } from "../shared/dom.js";
import { call } from "../shared/server.js";
import { Results } from "./results.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { Query } from "./types.js" */
/** @typedef {{ photo: number, path: string | undefined }} Example A photo that the results should resemble. */

/** @type {Record<string, { afterCount: string, whenEmpty: string }>} */
const QUEUES = {
  doubtful: {
    afterCount:
      "labels, first those that the model disagrees with most. Each is judged by a model that has not seen it.",
    whenEmpty: "No label is waiting for a review.",
  },
  skipped: {
    afterCount: "skipped. They are not offered again in a round.",
    whenEmpty: "No photo has been skipped.",
  },
  disputed: {
    afterCount: "to settle. Open one to see both answers. The stored one stands until the owner has chosen.",
    whenEmpty: "Nothing to settle.",
  },
};

export class Search {
  results = new Results();
  #page;
  #text;
  #folder;
  #state;
  #who;
  #queueTabs;
  /** @type {Example | null} */
  #example = null;

  /** @param {GalleryPage} page */
  constructor(page) {
    const { parts, data } = page;
    this.#page = page;
    this.#text = parts.input("#text");
    this.#folder = parts.find("#folder", HTMLSelectElement);
    this.#state = parts.find("#state", HTMLSelectElement);
    this.#who = parts.find("#who", HTMLSelectElement);
    this.#queueTabs = [...parts.get("#queues").querySelectorAll("button")].filter((button) => button.value);
    addOptions(this.#folder, data.folders);
    addOptions(this.#who, data.people);
    const orDescribe = data.has_text ? ", or describe the photo" : "";
    this.#text.placeholder = `Search by keywords, with commas between them${orDescribe}`;
    this.#text.value = data.start.text || data.start.sweep || "";
    this.#state.value = data.start.state ?? "";
    this.#listen();
  }

  /**
   * Show the photos that fit the form, leaving a sweep if one is under way.
   * @param {Example | null} example
   */
  async run(example = null) {
    const { parts, grid, loader, sweep } = this.#page;
    sweep.end();
    this.#example = example;
    if (example) this.#text.value = "";
    const state = /** @type {Query["state"]} */ (this.#state.value);
    for (const tab of this.#queueTabs) tab.ariaPressed = String(tab.value === state);
    const query = { text: this.#text.value, folder: this.#folder.value, state, who: this.#who.value };
    const found = await loader.load(call("search", { ...query, like: example?.photo }));
    if (!found) return;
    this.results = new Results(found);
    grid.showsDoubts = state === "doubtful";
    grid.show(found.photos, found.version, this.results.badges);
    this.#page.showSummary(this.#summary());
    parts.button("#begin").disabled = !found.photos.length;
  }

  /** @param {number} count The photos that wait in the queue of conflicts, which is offered only if there are any. */
  showConflicts(count) {
    const tab = this.#page.parts.button("#conflicts");
    tab.textContent = `Conflicts (${count.toLocaleString("en")})`;
    tab.hidden = !count && this.#state.value !== tab.value;
  }

  clear() {
    this.results = new Results();
  }

  #summary() {
    if (this.#page.data.view === "gallery") return this.results.summary(this.#example?.path);
    const { afterCount, whenEmpty } = QUEUES[this.#state.value];
    const count = this.results.photos.length;
    return count ? `${count} ${afterCount}` : whenEmpty;
  }

  #listen() {
    this.#page.parts.get("#finder").onsubmit = (event) => {
      event.preventDefault();
      this.run();
    };
    for (const filter of [this.#folder, this.#state, this.#who]) {
      filter.onchange = () => this.run(this.#example);
    }
    for (const tab of this.#queueTabs) {
      tab.onclick = () => {
        this.#state.value = tab.value;
        this.run();
      };
    }
  }
}

/**
 * Fill a menu, or hide it if there is nothing to choose.
 * @param {HTMLSelectElement} menu
 * @param {string[]} values
 */
function addOptions(menu, values) {
  menu.append(...values.map((value) => element("option", { value }, value)));
  menu.hidden = !values.length;
}
