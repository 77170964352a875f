// The gallery: joins the search, the grid, the editor and sweeps. The Review and Team pages show it with a fixed search.

import { component } from "../shared/component.js";
import { element, Parts } from "../shared/dom.js";
import { messageOf } from "../shared/words.js";
import { Bulk } from "./bulk.js";
import { Changes } from "./changes.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { Loader } from "./loader.js";
import { Search } from "./search.js";
import { Sweep } from "./sweep.js";

/** @import { Changed, GalleryData } from "./types.js" */

const KEY_HINTS = {
  gallery: "Click, Shift+click, or arrows and Space select · Ctrl/⌘+A all · double-click or Enter opens",
  sweep:
    "Click, Shift+click, or arrows and Space untick · Esc unticks all · Enter confirms · double-click shows it large",
  queue: "Double-click a photo, or press Enter on it, to open it",
};

export class GalleryPage {
  /** @type {Map<string, string>} Every keyword, with its meaning. */
  meanings = new Map();

  /**
   * @param {ParentNode} root
   * @param {GalleryData} data
   */
  constructor(root, data) {
    this.data = data;
    this.parts = new Parts(root);
    this.frame = this.parts.get(".gallery");
    this.loader = new Loader((error) => this.#showFailedLoad(error));
    this.changes = new Changes(data.project, (reply, message) => this.#showSaved(reply, message));
    this.grid = new Grid(this.parts.get("#grid"), data.project, {
      onSelect: () => this.#drawSelection(),
      onDoubleClick: (index) => this.#open(index),
      onEnter: (index) => this.#enter(index),
      onFailure: (error) => this.#showError(error),
    });
    this.editor = new Editor(this.parts.find("dialog", HTMLDialogElement), data.project, {
      meanings: () => this.meanings,
      save: (photo, keywords) => this.#saveLabel(photo, keywords),
      findSimilar: (example) => this.#findSimilar(example),
      onClose: (index) => this.#returnTo(index),
    });
    this.search = new Search(this);
    this.sweep = new Sweep(this);
    this.bulk = new Bulk(this);
    this.parts.button("#begin").onclick = () => this.#open(0);
    this.parts.button("#undo").onclick = () => this.attempt(this.#undo());
    this.frame.onkeydown = (event) => this.#onKey(event);
  }

  start() {
    const { keywords, start, view } = this.data;
    this.frame.dataset.view = view;
    this.#takeKeywords({ keywords, late_keyword: null });
    this.#drawSelection();
    if (start.sweep) this.sweep.begin({ keyword: start.sweep, earlier: Boolean(start.earlier) });
    else this.search.run();
  }

  /**
   * Let a change run, and show its error if it fails.
   * @param {Promise<void>} change
   */
  attempt(change) {
    change.catch((error) => this.#showError(error));
  }

  /**
   * Write the line above the grid.
   * @param {string} text
   */
  showSummary(text) {
    this.#write("#count", text, "clipped");
  }

  /**
   * Write the line below the grid.
   * @param {string} text
   */
  showStatus(text) {
    this.#write("#status", text, "clipped");
  }

  /** @param {unknown} error */
  #showError(error) {
    this.#write("#status", messageOf(error), "warning");
  }

  /** @param {unknown} error */
  #showFailedLoad(error) {
    this.search.clear();
    this.grid.show([]);
    this.#write("#count", messageOf(error), "warning");
  }

  /**
   * @param {string} selector
   * @param {string} text
   * @param {"clipped" | "warning"} style
   */
  #write(selector, text, style) {
    const line = this.parts.get(selector);
    line.className = style;
    line.textContent = text;
  }

  /**
   * @param {Changed} reply
   * @param {string} message
   */
  #showSaved(reply, message) {
    this.#takeKeywords(reply);
    this.showStatus(message);
  }

  /** @param {Changed} reply */
  #takeKeywords({ keywords, late_keyword }) {
    this.meanings = new Map(keywords);
    this.parts.get("#known").replaceChildren(...keywords.map(([value]) => element("option", { value })));
    if (!this.sweep.isUnderWay) this.sweep.offerEarlier(late_keyword);
    this.parts.button("#undo").hidden = !this.changes.canUndo;
  }

  #drawSelection() {
    this.bulk.draw();
    this.sweep.draw();
    const hint = this.parts.get("#keys");
    hint.hidden = this.grid.selected.size > 0 && !this.sweep.isUnderWay;
    if (this.sweep.isUnderWay) hint.textContent = KEY_HINTS.sweep;
    else hint.textContent = this.#isQueue ? KEY_HINTS.queue : KEY_HINTS.gallery;
  }

  /** Whether the grid is a list to work through, from which a photo leaves once it is answered. */
  get #isQueue() {
    return this.data.view !== "gallery";
  }

  /** @param {number} index */
  #open(index) {
    this.editor.open(this.grid.photos, index);
  }

  /** @param {number} index */
  #enter(index) {
    if (this.sweep.isUnderWay) this.attempt(this.sweep.confirm());
    else this.#open(index);
  }

  /** @param {import("./search.js").Example} example */
  #findSimilar(example) {
    this.search.run(example);
  }

  /**
   * @param {number} photo
   * @param {string[]} keywords
   */
  #saveLabel(photo, keywords) {
    const reason = this.#isQueue ? "review" : "gallery";
    return this.changes.edit({ reason, keywords, complete: [photo] }, "Saved a label.");
  }

  /** @param {number} index */
  async #returnTo(index) {
    await this.#refresh();
    if (!this.#isQueue) this.grid.focus(index);
  }

  async #undo() {
    if (!this.changes.canUndo) return;
    await this.changes.undo();
    if (this.sweep.isUnderWay) await this.sweep.showNextGrid();
    else await this.#refresh();
  }

  #refresh() {
    return this.#isQueue ? this.search.run() : this.grid.refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    event.stopPropagation(); // Streamlit has shortcuts of its own on plain letters
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
    const isTyping = event.target instanceof HTMLInputElement && event.target.value !== "";
    if (!isUndo || isTyping || this.editor.isOpen) return;
    event.preventDefault();
    this.attempt(this.#undo());
  }
}

export const mount = component((root, /** @type {GalleryData} */ data) => {
  new GalleryPage(root, data).start();
});
