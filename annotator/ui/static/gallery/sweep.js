// A sweep: one keyword, asked about for a grid of photos at a time.

import { call } from "../shared/server.js";
import { counted, percent } from "../shared/words.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { SweepGrid, SweepRequest } from "./types.js" */

export class Sweep {
  #page;
  /** @type {SweepRequest | null} */
  #current = null;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    page.parts.button("#confirm").onclick = () => page.attempt(this.confirm());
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
    grid.show([]);
    const reply = await loader.load(call("sweep", request));
    if (!reply) return;
    const { keyword, photos, chances, unasked } = reply;
    this.#current = { ...request, keyword }; // as the project spells it
    grid.show(photos, chances.map(percent));
    grid.select(photos);
    grid.focus(0);
    parts.get("#question").textContent = `Which show “${keyword}”?`;
    parts.get("#meaning").textContent = meanings.get(keyword) ?? "";
    this.#page.showSummary(progressLine(request, reply));
    this.offerEarlier(request.earlier ? null : [keyword, unasked]);
  }

  /** Save yes for the ticked photos and no for the others, then go on. */
  async confirm() {
    const { grid, changes } = this.#page;
    if (!this.#current || changes.isSaving || !grid.photos.length) return;
    const keywords = [this.#current.keyword];
    const yes = [...grid.selected];
    const no = grid.photos.filter((photo) => !grid.selected.has(photo));
    await changes.edit({ reason: "sweep", keywords, yes, no }, `Saved ${yes.length} yes and ${no.length} no.`);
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
    const { parts, grid, search } = this.#page;
    const confirm = parts.button("#confirm");
    confirm.disabled = !grid.photos.length;
    confirm.textContent = `Confirm: ${grid.selected.size} yes, ${grid.photos.length - grid.selected.size} no`;
    const keyword = search.results.onlyKeyword;
    const begin = parts.button("#sweep");
    begin.hidden = !keyword;
    if (!keyword) return;
    begin.textContent = `Sweep “${keyword}”`;
    begin.onclick = () => this.begin({ keyword });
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
