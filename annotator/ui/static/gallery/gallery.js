// The gallery: joins the search, the grid, the editor and sweeps. The Review and Team pages show it with a fixed search.

import { component } from "../shared/component.js";
import { element, Parts } from "../shared/dom.js";
import { ignoreHeldEnter } from "../shared/intent.js";
import { KnownKeywords } from "../shared/known-keywords.js";
import { Peek } from "../shared/peek.js";
import { messageOf, nounOf } from "../shared/words.js";
import { Address } from "./address.js";
import { Bulk } from "./bulk.js";
import { Changes, outcomeInWords } from "./changes.js";
import { CloseUps } from "./close-ups.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { Lines } from "./lines.js";
import { Loader } from "./loader.js";
import { Search } from "./search.js";
import { Sweep } from "./sweep.js";
import { Undo } from "./undo.js";

/** @import { Changed, Detail, GalleryData, Surroundings } from "./types.js" */

export class GalleryPage {
  keywords = new KnownKeywords();
  address = new Address();
  noun = "keyword";
  /** @type {number[]} The photos that the editor goes through. None once it has led to another search. */
  #edited = [];

  /**
   * @param {ParentNode} root
   * @param {GalleryData} data
   * @param {AbortSignal} unmounted
   * @param {import("../shared/component.js").Go} go
   */
  constructor(root, data, unmounted, go) {
    this.data = data;
    this.go = go;
    this.parts = new Parts(root);
    this.frame = this.parts.get(".gallery");
    this.lines = new Lines(this.parts);
    this.loader = new Loader(
      () => this.lines.summary("Looking through the photos…"),
      (error) => this.#showFailedLoad(error),
    );
    this.changes = new Changes(data.project, this.keywords, (reply) => this.#showSaved(reply));
    this.grid = new Grid(this.parts.get("#grid"), data.project, {
      onSelect: () => this.#drawSelection(),
      onDoubleClick: (index) => this.#open(index),
      onEnter: (index) => this.#enter(index),
      onFailure: (error) => this.lines.error(error),
    });
    this.editor = new Editor(this.parts.find("dialog", HTMLDialogElement), data.project, {
      isOwner: data.is_owner,
      peek: data.shows_where ? new Peek(this.parts.get("#suggestions"), this.parts.get(".picture"), unmounted) : null,
      names: () => this.keywords.names,
      meanings: () => this.keywords.meanings,
      save: (shown, answer) => this.#saveAnswer(shown, answer),
      findSimilar: (example) => this.#findSimilar(example),
      onClose: (index) => this.#returnTo(index),
    });
    this.search = new Search(this);
    this.closeUps = new CloseUps(this);
    this.sweep = new Sweep(this);
    this.bulk = new Bulk(this);
    this.undo = new Undo(this);
    this.parts.button("#begin").onclick = () => this.#open(0);
    this.frame.onkeydown = (event) => this.#onKey(event);
  }

  /** @param {AbortSignal} unmounted */
  start(unmounted) {
    const { surroundings, start, view } = this.data;
    this.frame.dataset.view = view;
    this.#takeSurroundings(surroundings, null);
    this.sweep.offerLate(null);
    this.#showAddress(start);
    this.#drawSelection();
    if (view === "gallery") this.address.watch((fields) => this.#goBackTo(fields), unmounted);
    if (view === "team") this.search.keepCurrent(unmounted);
  }

  /** @param {string} keyword One that the person has asked to sweep, in the folder that is chosen. */
  beginSweep(keyword) {
    const { folder } = this.search.fields;
    if (!this.#isQueue) this.address.write({ sweep: keyword, folder });
    this.sweep.begin({ keyword, folder });
  }

  /**
   * Open the editor on one of some photos.
   * @param {number[]} photos
   * @param {number} index
   */
  edit(photos, index) {
    this.#edited = photos;
    this.editor.open(photos, index);
  }

  /**
   * Let a change run, and show its error if it fails.
   * @param {Promise<unknown>} change
   */
  attempt(change) {
    change.catch((error) => this.lines.error(error));
  }

  /** @param {import("./address.js").Fields} fields */
  #goBackTo(fields) {
    this.#edited = [];
    this.parts.find("dialog", HTMLDialogElement).close();
    this.#showAddress(fields);
  }

  /** @param {import("./address.js").Fields} fields */
  #showAddress(fields) {
    this.search.fill(fields);
    if ("guided" in fields) this.sweep.begin("guided");
    else if (fields.sweep) this.sweep.begin({ keyword: fields.sweep, folder: fields.folder });
    else this.search.show();
  }

  /** @param {unknown} error */
  #showFailedLoad(error) {
    this.search.clear();
    this.grid.show([]);
    this.lines.summary(messageOf(error), true);
  }

  /** @param {Changed} reply */
  async #showSaved({ outcome, surroundings, late_keyword, former_aim }) {
    if (!this.sweep.isUnderWay) {
      this.sweep.offerLate(late_keyword);
      if (!this.editor.isOpen) await this.#refresh();
    }
    this.#takeSurroundings(surroundings, former_aim);
    this.lines.status(outcomeInWords(outcome, this.data.is_owner), outcome.waiting > 0);
  }

  /**
   * @param {Surroundings} surroundings
   * @param {Changed["former_aim"]} formerAim
   */
  #takeSurroundings({ keywords, classes, undoable, conflicts, targets }, formerAim) {
    this.noun = nounOf(classes);
    this.grid.captions.noun = this.noun;
    this.lines.speakOf(this.noun, this.data.has_text);
    if (keywords) {
      this.keywords.update(keywords);
      const options = Array.from(this.keywords.meanings.keys(), (value) => element("option", { value }));
      this.parts.get("#known").replaceChildren(...options);
    }
    this.search.showConflicts(conflicts);
    this.bulk.showTargets(targets);
    this.undo.offer(undoable, formerAim);
  }

  #drawSelection() {
    this.bulk.draw();
    this.sweep.draw();
    if (this.sweep.isUnderWay) this.lines.keys(this.sweep.isByClass ? "classes" : "sweep");
    else if (this.grid.listing.selected.size) this.lines.keys(null);
    else this.lines.keys(this.#isQueue ? "queue" : "gallery");
  }

  /** Whether the grid is a list to work through, from which a photo leaves once it is answered. */
  get #isQueue() {
    return this.data.view !== "gallery";
  }

  /** @param {number} index */
  #open(index) {
    const { photos, shots } = this.grid.listing;
    this.edit(shots, shots.indexOf(photos[index]));
  }

  /** @param {number} index */
  #enter(index) {
    if (this.sweep.isUnderWay) this.attempt(this.sweep.confirm());
    else this.#open(index);
  }

  /** @param {import("./search.js").Example} example */
  #findSimilar(example) {
    this.#edited = [];
    this.search.run(example);
  }

  /**
   * @param {Detail} shown
   * @param {import("./editing.js").Answer} answer
   */
  async #saveAnswer({ photo, version }, { kind, keywords, isVerdict }) {
    const isReviewing = this.#isQueue || this.search.fields.state === "doubtful";
    const reason = isReviewing || isVerdict ? "review" : "gallery";
    const outcome = await this.changes.edit({ reason, keywords, [kind]: [photo], base: version });
    if (this.sweep.isUnderWay) this.sweep.noteCorrection(photo);
    // Its answers are no longer those of the other shots, so one tile cannot stand for them all.
    if (this.grid.listing.stacks.behind(photo).length > 1) this.grid.toggleStack(photo);
    return outcome;
  }

  /** @param {number} index */
  async #returnTo(index) {
    const { grid, sweep } = this;
    if (!this.#edited.length) return;
    const [cover] = grid.listing.stacks.behind(this.#edited[index]);
    const place = grid.listing.photos.indexOf(cover);
    await (sweep.isUnderWay ? sweep.dropCorrected() : this.#refresh());
    if (!this.#isQueue && this.#edited.length) grid.focus(place);
  }

  #refresh() {
    return this.#isQueue ? this.search.run() : this.grid.refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    event.stopPropagation(); // Streamlit has shortcuts of its own on plain letters
    this.closeUps.onKey(event);
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
    const isTyping = event.target instanceof HTMLInputElement && event.target.value !== "";
    if (!isUndo || isTyping || this.editor.isOpen) return;
    event.preventDefault();
    if (!event.repeat) this.undo.run();
  }
}

export const mount = component((root, /** @type {GalleryData} */ data, unmounted, go) => {
  ignoreHeldEnter(root, unmounted);
  new GalleryPage(root, data, unmounted, go).start(unmounted);
});
