// The search form, and the Review and Team pages' queues, which are searches for a state.

import { call } from "../shared/server.js";
import { counted } from "../shared/words.js";
import { Form } from "./form.js";
import { Results } from "./results.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { Found, Query } from "./types.js" */
/** @import { Fields } from "./address.js" */
/** @typedef {{ photo: number }} Example A photo that the results should resemble. */

/** @type {Record<string, { afterCount: string, whenEmpty: string }>} */
const QUEUES = {
  doubtful: {
    afterCount: "to look at again: a model that has not seen the label disagrees with it.",
    whenEmpty: "No label looks doubtful.",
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

const POLL_MS = 3000;
const FIRST_LOOK = { is_first_look: true, limit: 100 };
/** Before the rest of a large collection is searched, which would slow down the first tiles. */
const REST_MS = 700;

export class Search {
  results = new Results();
  #page;
  #form;
  #queueTabs;
  /** The id of the photo that the results should resemble, if any. */
  #like = "";

  /** @param {GalleryPage} page */
  constructor(page) {
    const { parts, data } = page;
    this.#page = page;
    this.#form = new Form(parts, data);
    this.#queueTabs = [...parts.get("#queues").querySelectorAll("button")].filter((button) => button.value);
    this.#listen();
  }

  get fields() {
    return this.#form.read();
  }

  /** @param {Fields} fields Of an address. After a sweep, the search is for its keyword. */
  fill(fields) {
    this.#form.fill({ text: fields.sweep, ...fields });
    this.#like = fields.like ?? "";
  }

  /**
   * Show the photos that fit the form, leaving a sweep if one is under way, and put the search into the address.
   * @param {Example | null} example
   */
  run(example = null) {
    if (example) this.#form.fill({ ...this.fields, text: "" });
    this.#like = example ? String(example.photo) : "";
    return this.#change();
  }

  /** Show the photos that fit the form, and leave the address as it is. */
  async show() {
    const { loader, sweep, frame } = this.#page;
    const { size, order, since, until, state } = this.fields;
    sweep.end();
    this.#form.countOptions();
    frame.dataset.size = size;
    frame.classList.toggle("by-date", Boolean(order || since || until));
    for (const tab of this.#queueTabs) tab.ariaPressed = String(tab.value === state);
    const query = this.#query;
    const found = await loader.load(call("search", { ...query, ...(order ? {} : FIRST_LOOK) }));
    if (found) this.#draw(found);
    if (found?.is_partial) this.#page.attempt(this.#complete(this.results, query));
  }

  /**
   * @param {Results} partial They make way for all the results, but not under the person's hands.
   * @param {Query} query
   */
  async #complete(partial, query) {
    const { parts, grid, editor, sweep } = this.#page;
    const isShown = () => this.results === partial && !sweep.isUnderWay;
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    const found = isShown() && (await call("search", query));
    if (!found || !isShown()) return;
    const tiles = parts.get("#grid");
    if (grid.listing.selected.size || editor.isOpen || tiles.scrollTop || tiles.matches(":focus-within")) {
      this.#offer(`Show all ${counted(found.matching, "result")}`, () => this.#draw(found));
    } else this.#draw(found);
  }

  /** @param {AbortSignal} unmounted Until then, photos come and go as other people's answers have it. */
  keepCurrent(unmounted) {
    const look = async () => {
      const found = document.hidden ? null : await call("search", this.#query).catch(() => null);
      const isNews = found && String(found.photos) !== String(this.results.photos);
      if (isNews && !this.#page.editor.isOpen) this.#draw(found);
    };
    const timer = setInterval(look, POLL_MS);
    unmounted.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {number} count The photos that wait in the queue of conflicts, which is offered only if there are any. */
  showConflicts(count) {
    const tab = this.#page.parts.button("#conflicts");
    tab.textContent = `Conflicts (${count.toLocaleString("en")})`;
    tab.hidden = !count && this.fields.state !== tab.value;
  }

  clear() {
    this.results = new Results();
    this.#offerMeant();
  }

  get #query() {
    const { stacks, size, since, until, ...fields } = this.fields;
    const like = Number(this.#like) || null;
    return /** @type {Query} */ ({ ...fields, like, since: since || null, until: until || null });
  }

  /** @param {Found} found */
  #draw(found) {
    const { parts, grid, lines, noun } = this.#page;
    this.results = new Results(found);
    const { badges, divider, days } = this.results;
    const stacks = this.#isGallery && !this.fields.stacks ? found.stacks : [];
    grid.captions.showsDoubts = this.fields.state === "doubtful";
    grid.show(found.photos, found.version, badges, { stacks, divider, days });
    lines.summary(this.#isGallery ? this.results.summary(noun) + stacksInWords(stacks) : this.#queueSummary());
    parts.button("#begin").disabled = !found.photos.length;
    this.#offerMeant();
  }

  #offerMeant() {
    const { meant } = this.results;
    this.#offer(meant ? `Did you mean “${meant}”?` : "", () => {
      this.fill({ ...this.fields, text: meant ?? "" });
      this.#change();
    });
  }

  /**
   * @param {string} text Of the button beside the count; empty for none.
   * @param {() => void} onClick
   */
  #offer(text, onClick) {
    const button = this.#page.parts.button("#offer");
    button.hidden = !text;
    button.textContent = text;
    button.onclick = onClick;
  }

  get #isGallery() {
    return this.#page.data.view === "gallery";
  }

  #change() {
    this.#writeAddress();
    return this.show();
  }

  #writeAddress() {
    if (this.#isGallery) this.#page.address.write({ ...this.fields, like: this.#like });
  }

  /** Another size needs no search, so the selection stays. */
  #resize() {
    this.#page.frame.dataset.size = this.fields.size;
    this.#form.countOptions();
    this.#writeAddress();
  }

  #queueSummary() {
    const { afterCount, whenEmpty } = QUEUES[this.fields.state];
    const count = this.results.photos.length;
    return count ? `${count} ${afterCount}` : whenEmpty;
  }

  #listen() {
    const { parts } = this.#page;
    const finder = parts.get("#finder");
    finder.onsubmit = (event) => {
      event.preventDefault();
      const isInOptions = parts.get("#options").matches(":focus-within");
      if (!isInOptions) this.#like = "";
      this.#change();
    };
    finder.onchange = ({ target }) => {
      if (target === parts.get("[name=size]")) this.#resize();
      else if (target !== parts.get("#text")) this.#change();
    };
    parts.button("#reset").onclick = () => {
      this.fill({});
      this.#change();
    };
    for (const tab of this.#queueTabs) {
      tab.onclick = () => {
        this.fill({ state: tab.value });
        this.#change();
      };
    }
  }
}

/** @param {number[][]} stacks */
function stacksInWords(stacks) {
  return stacks.length ? ` · ${counted(stacks.flat().length, "shot")} in ${counted(stacks.length, "stack")}` : "";
}
