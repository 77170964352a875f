// A sweep: one keyword, asked about for a grid of photos at a time. A guided one follows the next step from page to page.

import { element } from "../shared/dom.js";
import { DOUBLE_CLICK_MS } from "../shared/intent.js";
import { call } from "../shared/server.js";
import { counted, percent } from "../shared/words.js";
import { ClassSweep } from "./class-sweep.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { NextStep, SweepGrid, SweepRequest } from "./types.js" */

const TICKED_ABOVE = 0.5;
const ADVICE = "Tick those that show it, untick the others, then confirm.";

export class Sweep {
  #page;
  /** It takes the place of the plain grid for a member of a one-of group. */
  #classes;
  /** @type {SweepRequest | "guided" | null} */
  #current = null;
  /** That of the grid on screen, as the project spells it. */
  #keyword = "";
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
  #isConfirming = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} Enables Confirm once a click can be meant for the grid. */
  #wakeUp;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    this.#classes = new ClassSweep(page);
    page.parts.button("#confirm").onclick = () => page.attempt(this.confirm());
    page.parts.button("#untick").onclick = () => page.grid.select([]);
    page.parts.button("#finish").onclick = () => page.search.run();
  }

  get isByClass() {
    return this.#classes.isOn;
  }

  get isUnderWay() {
    return this.#current !== null;
  }

  /** @param {SweepRequest | "guided"} request */
  begin(request) {
    if (!this.isUnderWay) this.#page.showStatus("");
    this.#current = request;
    this.#classes.end();
    this.#page.frame.dataset.view = "sweep";
    return this.showNextGrid();
  }

  end() {
    this.#classes.end();
    this.#current = null;
    this.#page.frame.dataset.view = this.#page.data.view;
  }

  async showNextGrid() {
    const { parts, grid } = this.#page;
    const request = this.#current;
    if (!request) return;
    if (this.isByClass && request !== "guided") return this.#classes.showNextGrid();
    this.#classes.end();
    this.#asked = [];
    this.#corrected.clear();
    grid.show([]);
    parts.get("#onward").hidden = true;
    await (request === "guided" ? this.#showNextStep() : this.#showLikeliest(request));
  }

  /** @param {number} photo One that has been answered in the large view, which Confirm must not answer again. */
  noteCorrection(photo) {
    if (this.isByClass) return this.#classes.leaveOut(photo);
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

  /** Save the answers for the tiles that have been seen, then go on. */
  async confirm() {
    if (this.#isConfirming) return;
    let isSaved = false;
    this.#isConfirming = true;
    this.draw();
    try {
      isSaved = await (this.isByClass ? this.#classes.save() : this.#save());
    } finally {
      this.#isConfirming = false;
      if (!isSaved) this.draw();
    }
    if (isSaved) await this.showNextGrid();
  }

  /**
   * Offer to sweep the photos that were labelled before a keyword existed.
   * @param {[keyword: string, count: number] | null} late
   */
  offerEarlier(late) {
    const [keyword, count] = late ?? ["", 0];
    const button = this.#page.parts.button("#late");
    button.hidden = !count;
    button.textContent = `Sweep the ${count.toLocaleString("en")} labelled before “${keyword}”`;
    button.onclick = () => this.#page.beginSweep({ keyword, earlier: true });
  }

  /** Bring the sweep's buttons up to date with the search and the selection. */
  draw() {
    const { parts, search } = this.#page;
    this.#drawConfirm();
    const keyword = search.results.onlyKeyword;
    const begin = parts.button("#sweep");
    begin.hidden = !keyword;
    if (!keyword) return;
    begin.textContent = `Sweep “${keyword}”`;
    begin.onclick = () => this.#page.beginSweep({ keyword });
  }

  /** The button is disabled for as long as a click could be the second half of one on the grid before. */
  #drawConfirm() {
    const confirm = this.#page.parts.button("#confirm");
    const outcome = this.isByClass ? this.#classes.outcome : this.#outcome;
    const shownAt = this.isByClass ? this.#classes.shownAt : this.#shownAt;
    const wait = (shownAt ?? 0) + DOUBLE_CLICK_MS - performance.now();
    confirm.disabled = !outcome || wait > 0 || this.#isConfirming;
    confirm.textContent = outcome ? `Confirm: ${outcome}` : "Confirm";
    clearTimeout(this.#wakeUp);
    if (wait > 0) this.#wakeUp = setTimeout(() => confirm.isConnected && this.#drawConfirm(), wait);
  }

  /** What Confirm would save, in words; empty if nothing. */
  get #outcome() {
    const { yes, no } = this.#answers();
    return yes.length || no.length ? `${yes.length} yes, ${no.length} no` : "";
  }

  /** Save yes for the ticked photos and no for the others. Returns whether there was anything to save. */
  async #save() {
    const { changes } = this.#page;
    if (!this.#current || changes.isSaving || !this.#outcome) return false;
    const seconds = (performance.now() - (this.#shownAt ?? 0)) / 1000;
    await changes.edit({
      reason: "sweep",
      keywords: [this.#keyword],
      base: this.#version,
      seconds,
      ...this.#answers(),
    });
    return true;
  }

  /** @param {SweepRequest} request */
  async #showLikeliest(request) {
    const name = this.#page.keywords.names.find(request.keyword) ?? request.keyword;
    if (!request.earlier && this.#page.members.has(name)) return this.#classes.show(name);
    const reply = await this.#page.loader.load(call("sweep", request));
    if (!reply) return;
    this.#page.showSummary(progressLine(request, reply));
    this.offerEarlier(request.earlier ? null : [reply.keyword, reply.unasked]);
    await this.#ask(reply);
  }

  async #showNextStep() {
    const reply = await this.#page.loader.load(call("guide", {}));
    if (!reply) return;
    const { step, grid } = reply;
    this.#page.showSummary(`${step.why} ${ADVICE} ${step.time_left}`);
    // A search for a rare member's first examples is a plain page: the model takes no photo for it yet.
    const isClass = step.page?.kind === "doubts" && this.#page.members.has(step.page.keyword);
    if (grid && isClass) await this.#classes.show(grid.keyword, { note: step.time_left });
    else if (grid) await this.#ask(grid);
    else this.#leadOn(step);
  }

  /** @param {NextStep} step One that is no page. */
  #leadOn({ title, why, time_left, destination, can_continue }) {
    const { parts, go } = this.#page;
    parts.get("#question").textContent = "Next step";
    parts.get("#meaning").textContent = "";
    parts.get("#onward h2").textContent = title;
    parts.get("#onward p").textContent = `${why} ${time_left}`;
    parts.get("#onward").hidden = false;
    const button = parts.button("#continue");
    button.hidden = !can_continue;
    button.onclick = () => go(destination);
    button.focus();
  }

  /** @param {SweepGrid} grid */
  #ask({ keyword, photos, chances, version }) {
    const { parts, keywords } = this.#page;
    const name = element("mark", { class: keyword === this.#keyword ? "" : "changed" }, `“${keyword}”`);
    this.#keyword = keyword;
    this.#version = version;
    this.#badges = new Map(photos.map((photo, index) => [photo, percent(chances[index])]));
    parts.get("#question").replaceChildren("Which show ", name, "?");
    parts.get("#meaning").textContent = keywords.meanings.get(keyword) ?? "";
    const likely = photos.filter((_, index) => chances[index] > TICKED_ABOVE);
    return this.#show(photos, likely);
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
    this.#page.closeUps.show(this.#keyword);
    grid.select(ticked);
    grid.focus(0);
    const visible = await grid.visiblePhotos();
    if (grid.photos !== photos) return;
    this.#asked = visible.filter((photo) => !this.#corrected.has(photo));
    this.#shownAt = performance.now();
    this.draw();
  }

  #answers() {
    const { selected, seen } = this.#page.grid;
    const asked = this.#asked.filter((photo) => seen.has(photo));
    return {
      yes: asked.filter((photo) => selected.has(photo)),
      no: asked.filter((photo) => !selected.has(photo)),
    };
  }
}

/**
 * @param {SweepRequest} request
 * @param {SweepGrid} grid
 */
function progressLine({ earlier }, { left, found, test_photos }) {
  const leftOut = test_photos
    ? ` The sweep leaves out ${counted(test_photos, "test photo")}, kept for scoring the model.`
    : "";
  if (!left) return `No photo is left to ask about. ${counted(found, "photo")} found.${leftOut}`;
  const rest = `${left.toLocaleString("en")} ${earlier ? "labelled before it existed" : "not asked yet"}`;
  return `${ADVICE} ${found} found, ${rest}. Finish when a grid has none.${leftOut}`;
}
