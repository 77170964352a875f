// A sweep: a keyword or a one-of group, asked about for a grid of photos at a time. A guided one follows the next step.

import { DOUBLE_CLICK_MS } from "../shared/intent.js";
import { call, newId } from "../shared/server.js";
import { counted, percent } from "../shared/words.js";
import { SweepAnswers } from "./sweep-answers.js";
import { advice, drawClasses, drawMoves, drawOnward, drawQuestion, progressLine } from "./sweep-view.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { Answer } from "./sweep-answers.js" */
/** @import { SweepGrid, SweepRequest } from "./types.js" */

export class Sweep {
  #page;
  /** @type {SweepRequest | "guided" | null} */
  #request = null;
  /** @type {SweepAnswers | null} Those of the grid on screen. */
  #answers = null;
  /** @type {Answer} What the last grid was about. */
  #lastKeyword = null;
  #isConfirming = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} Enables Confirm once a click can be meant for the grid. */
  #wakeUp;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    page.parts.button("#confirm").onclick = () => page.attempt(this.confirm());
    page.parts.button("#untick").onclick = () => page.grid.select([]);
    page.parts.button("#finish").onclick = () => page.search.run();
    page.parts.get("#grid").addEventListener("keydown", (event) => this.#onKey(event));
  }

  get isByClass() {
    return this.#page.frame.classList.contains("by-class");
  }

  get isUnderWay() {
    return this.#request !== null;
  }

  /** @param {SweepRequest | "guided"} request */
  begin(request) {
    if (!this.isUnderWay) this.#page.lines.status("");
    this.#request = request;
    this.#page.frame.dataset.view = "sweep";
    this.offerLate(null);
    return this.showNextGrid();
  }

  end() {
    this.#request = null;
    this.#answers = null;
    this.#page.frame.classList.remove("by-class");
    this.#page.frame.dataset.view = this.#page.data.view;
  }

  async showNextGrid() {
    if (this.#request) await (this.#request === "guided" ? this.#showNextStep() : this.#showGrid(this.#request));
  }

  /** @param {number} photo One that has been answered in the large view, which Confirm must not answer again. */
  noteCorrection(photo) {
    this.#answers?.leaveOut(photo);
    this.draw();
  }

  /** Take the photos that were answered in the large view out of the grid. */
  async dropCorrected() {
    const answers = this.#answers;
    if (!answers || answers.photos.length === this.#page.grid.listing.photos.length) return;
    await (answers.photos.length ? this.#showTiles(answers) : this.showNextGrid());
  }

  /** Save the answers for the tiles that have been seen, then go on. */
  async confirm() {
    const { changes, grid } = this.#page;
    const confirmed = this.#answers?.confirmed(grid.seen, performance.now());
    if (!confirmed || this.#isConfirming || changes.isSaving) return;
    this.#isConfirming = true;
    this.draw();
    try {
      await changes.send({ sweep: { id: newId(), ...confirmed } });
      this.#answers = null;
    } finally {
      this.#isConfirming = false;
      this.draw();
    }
    await this.showNextGrid();
  }

  /**
   * Offer to sweep a keyword that many labels say nothing about.
   * @param {[keyword: string, count: number] | null} late
   */
  offerLate(late) {
    const [keyword, count] = late ?? ["", 0];
    const button = this.#page.parts.button("#late");
    button.hidden = !count;
    button.textContent = `Sweep “${keyword}”, which came after ${counted(count, "label")}`;
    button.onclick = () => this.#page.beginSweep(keyword);
  }

  /** Take over the ticks, and bring the sweep's buttons up to date with them and with the search. */
  draw() {
    const { parts, search, grid } = this.#page;
    if (!this.#answers?.isByClass) this.#answers?.tick(grid.listing.selected);
    this.#drawConfirm();
    const keyword = search.results.onlyKeyword;
    const begin = parts.button("#sweep");
    begin.hidden = !keyword;
    if (!keyword) return;
    begin.textContent = `Sweep “${keyword}”`;
    begin.onclick = () => this.#page.beginSweep(keyword);
  }

  /** The button is disabled for as long as a click could be the second half of one on the grid before. */
  #drawConfirm() {
    const confirm = this.#page.parts.button("#confirm");
    const outcome = this.#answers?.outcome(this.#page.grid.seen);
    const wait = (this.#answers?.shownAt ?? 0) + DOUBLE_CLICK_MS - performance.now();
    confirm.disabled = !outcome || wait > 0 || this.#isConfirming;
    confirm.textContent = outcome ? `Confirm: ${outcome}` : "Confirm";
    clearTimeout(this.#wakeUp);
    if (wait > 0) this.#wakeUp = setTimeout(() => confirm.isConnected && this.#drawConfirm(), wait);
  }

  /**
   * Empty the grid until a request is answered.
   * @template Reply
   * @param {Promise<Reply>} request
   */
  #load(request) {
    const { parts, grid, loader } = this.#page;
    this.#answers = null;
    grid.show([]);
    parts.get("#onward").hidden = true;
    return loader.load(request);
  }

  /** @param {SweepRequest} request */
  async #showGrid(request) {
    const grid = await this.#load(call("sweep", request));
    if (!grid) return;
    // A group's sweep stays with the class that is shown.
    if (this.#request !== "guided") this.#request = requestFor(grid, grid.keyword);
    await this.#ask(grid, progressLine(grid));
  }

  async #showNextStep() {
    const reply = await this.#load(call("guide", {}));
    if (!reply) return;
    const { step, grid } = reply;
    // A narrow screen cuts the line short, so the count-down comes first.
    if (grid && step.task === "check_page") return this.#ask(grid, `${step.time_left} ${advice(grid)} ${step.why}`);
    if (grid) return this.#ask(grid, `${step.why} ${advice(grid)} ${step.time_left}`);
    this.#page.frame.classList.remove("by-class");
    drawOnward(this.#page.parts, step, () => this.#page.go(step.destination));
  }

  /**
   * @param {SweepGrid} grid
   * @param {string} summary
   */
  #ask(grid, summary) {
    const { parts, keywords, frame } = this.#page;
    const answers = new SweepAnswers(grid);
    this.#page.lines.summary(summary);
    frame.classList.toggle("by-class", answers.isByClass);
    frame.classList.toggle("mixed", answers.isMixed);
    drawQuestion(parts, answers, keywords.meanings.get(grid.keyword ?? "") ?? "", grid.keyword !== this.#lastKeyword);
    this.#lastKeyword = grid.keyword;
    drawClasses(parts, answers, {
      show: (answer) => this.#showGrid(requestFor(grid, answer)),
      moveTo: (answer) => this.#moveTo(answer, null),
    });
    return this.#showTiles(answers);
  }

  /** @param {SweepAnswers} answers */
  async #showTiles(answers) {
    const { grid, closeUps, parts } = this.#page;
    const { photos, chances, keyword, version } = answers.grid;
    const badges = answers.photos.map((photo) => percent(chances[photos.indexOf(photo)]));
    this.#answers = null; // or else it would take over the new grid's empty selection
    grid.show(answers.photos, version, badges);
    closeUps.show(answers.isMixed ? "" : (keyword ?? ""));
    if (answers.isByClass) drawMoves(parts, answers);
    else grid.select(answers.agreeing);
    this.#answers = answers;
    grid.focus(0);
    answers.noteShown(await grid.visiblePhotos(), performance.now());
    this.draw();
  }

  /**
   * Give a class to the selected photos.
   * @param {Answer} answer
   * @param {number | null} otherwise The photo that gets it if none is selected.
   */
  #moveTo(answer, otherwise) {
    if (!this.#answers) return;
    const { grid, parts, lines } = this.#page;
    const photos = grid.listing.selected.size || otherwise === null ? grid.listing.selectedShots : [otherwise];
    lines.status(photos.length ? "" : "Pick a photo first, then its class.", !photos.length);
    this.#answers.give(photos, answer);
    drawMoves(parts, this.#answers);
    grid.select([]);
  }

  /** @param {KeyboardEvent} event */
  #onKey({ target, key, repeat, ctrlKey, metaKey, altKey }) {
    const answers = this.#answers;
    if (!answers?.isByClass || answers.shownAt === null || repeat || ctrlKey || metaKey || altKey) return;
    const answer = answers.choices.find((choice) => answers.keyOf(choice) === key);
    if (answer !== undefined && target instanceof HTMLElement) this.#moveTo(answer, Number(target.dataset.photo));
  }
}

/**
 * The request for the grid of one of a question's answers.
 * @param {SweepGrid} grid
 * @param {Answer} answer
 */
function requestFor({ question, version, folder }, answer) {
  return { keyword: answer ?? question.keywords[0], of_none: answer === null, seen: version, folder };
}
