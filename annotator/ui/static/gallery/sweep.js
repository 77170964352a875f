// A sweep: one keyword, asked about for a grid of photos at a time.

import { isMeant } from "../shared/intent.js";
import { call } from "../shared/server.js";
import { counted, percent } from "../shared/words.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { SweepGrid, SweepRequest } from "./types.js" */

export class Sweep {
  #page;
  /** @type {SweepRequest | null} */
  #current = null;
  /** The version of the answers from which the grid was picked. */
  #version = 0;
  /** @type {Map<number, string>} */
  #badges = new Map();
  /** @type {number[]} The photos that Confirm answers: none until the pictures are shown, and then those that are. */
  #asked = [];
  /** @type {number | null} */
  #shownAt = null;
  /** @type {Set<number>} Those that were answered in the large view. */
  #corrected = new Set();

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    page.parts.button("#confirm").onclick = (click) => {
      if (isMeant(click, this.#shownAt)) page.attempt(this.confirm());
    };
    page.parts.button("#untick").onclick = () => page.grid.select([]);
    page.parts.button("#finish").onclick = () => page.search.run();
  }

  get isUnderWay() {
    return this.#current !== null;
  }

  /** @param {SweepRequest} request */
  begin(request) {
    if (!this.isUnderWay) this.#page.showStatus("");
    this.#current = request;
    this.#page.frame.dataset.view = "sweep";
    return this.showNextGrid();
  }

  end() {
    this.#current = null;
    this.#page.frame.dataset.view = this.#page.data.view;
  }

  async showNextGrid() {
    const { parts, grid, loader, meanings } = this.#page;
    const request = this.#current;
    if (!request) return;
    this.#asked = [];
    this.#corrected.clear();
    grid.show([]);
    const reply = await loader.load(call("sweep", request));
    if (!reply) return;
    const { keyword, photos, chances, unasked, version } = reply;
    this.#current = { ...request, keyword }; // as the project spells it
    this.#version = version;
    this.#badges = new Map(photos.map((photo, index) => [photo, percent(chances[index])]));
    parts.get("#question").textContent = `Which show “${keyword}”?`;
    parts.get("#meaning").textContent = meanings.get(keyword) ?? "";
    this.#page.showSummary(progressLine(request, reply));
    this.offerEarlier(request.earlier ? null : [keyword, unasked]);
    await this.#show(photos, photos);
  }

  /** @param {number} photo One that has been answered in the large view, which Confirm must not answer again. */
  noteCorrection(photo) {
    this.#corrected.add(photo);
    this.#asked = this.#asked.filter((other) => other !== photo);
    this.draw();
  }

  /** Take the photos that were answered in the large view out of the grid. */
  async dropCorrected() {
    const { grid } = this.#page;
    const rest = grid.photos.filter((photo) => !this.#corrected.has(photo));
    if (rest.length === grid.photos.length) return;
    const ticked = rest.filter((photo) => grid.selected.has(photo));
    await (rest.length ? this.#show(rest, ticked) : this.showNextGrid());
  }

  /** Save yes for the ticked photos and no for the others, then go on. */
  async confirm() {
    const { changes } = this.#page;
    if (!this.#current || changes.isSaving || !this.#asked.length) return;
    await changes.edit({ reason: "sweep", keywords: [this.#current.keyword], base: this.#version, ...this.#answers() });
    await this.showNextGrid();
  }

  /**
   * Offer to sweep the photos that were labelled before a keyword existed.
   * @param {[keyword: string, count: number] | null} late
   */
  offerEarlier(late) {
    const [keyword, count] = late ?? ["", 0];
    const button = this.#page.parts.button("#late");
    button.hidden = !count;
    button.textContent = `Sweep the ${count} labelled before “${keyword}”`;
    button.onclick = () => this.begin({ keyword, earlier: true });
  }

  /** Bring the sweep's buttons up to date with the search and the selection. */
  draw() {
    const { parts, search } = this.#page;
    const confirm = parts.button("#confirm");
    const { yes, no } = this.#answers();
    confirm.disabled = !this.#asked.length;
    confirm.textContent = confirm.disabled ? "Confirm" : `Confirm: ${yes.length} yes, ${no.length} no`;
    const keyword = search.results.onlyKeyword;
    const begin = parts.button("#sweep");
    begin.hidden = !keyword;
    if (!keyword) return;
    begin.textContent = `Sweep “${keyword}”`;
    begin.onclick = () => this.begin({ keyword });
  }

  /**
   * @param {number[]} photos
   * @param {number[]} ticked
   */
  async #show(photos, ticked) {
    const { grid } = this.#page;
    const badges = photos.map((photo) => this.#badges.get(photo) ?? "");
    this.#asked = [];
    grid.show(photos, this.#version, badges);
    grid.select(ticked);
    grid.focus(0);
    const visible = await grid.visiblePhotos();
    if (grid.photos !== photos) return;
    this.#asked = visible.filter((photo) => !this.#corrected.has(photo));
    this.#shownAt = performance.now();
    this.draw();
  }

  #answers() {
    const { selected } = this.#page.grid;
    return {
      yes: this.#asked.filter((photo) => selected.has(photo)),
      no: this.#asked.filter((photo) => !selected.has(photo)),
    };
  }
}

/**
 * @param {SweepRequest} request
 * @param {SweepGrid} grid
 */
function progressLine({ earlier }, { left, found }) {
  if (!left) return `No photo is left to ask about. ${counted(found, "photo")} found.`;
  const rest = `${left.toLocaleString("en")} ${earlier ? "labelled before it existed" : "not asked yet"}`;
  const advice = "Untick the wrong ones, then confirm: the next grid learns from that.";
  return `${advice} ${found} found, ${rest}. Finish when a grid has none.`;
}
