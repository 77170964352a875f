// What can be done to many photos at once: add or remove a keyword, open them, or aim rounds at them.

import { counted } from "../shared/words.js";

/** @import { GalleryPage } from "./gallery.js" */

export class Bulk {
  #page;

  /** @param {GalleryPage} page */
  constructor(page) {
    const { parts, grid, editor } = page;
    this.#page = page;
    parts.get("#bulk").onsubmit = (event) => {
      event.preventDefault();
      page.attempt(this.#answer("yes"));
    };
    parts.button("#remove").onclick = () => page.attempt(this.#answer("no"));
    parts.button("#aim").onclick = () => page.attempt(this.#aim());
    parts.button("#open").onclick = () => {
      const inGridOrder = grid.photos.filter((photo) => grid.selected.has(photo));
      editor.open(inGridOrder, 0);
    };
  }

  /** Bring the controls up to date with the search and the selection. */
  draw() {
    const { parts, grid, search, data } = this.#page;
    parts.get("#bulk").hidden = !grid.selected.size;
    parts.get("#selected").textContent = `${grid.selected.size.toLocaleString("en")} selected`;
    const aim = parts.button("#aim");
    aim.hidden = !data.is_owner || !search.results.photos.length;
    aim.textContent = `Aim rounds at ${this.#targetsInWords()}`;
  }

  /** @param {"yes" | "no"} kind */
  async #answer(kind) {
    const { parts, grid, changes } = this.#page;
    const box = parts.input("#keyword");
    const photos = [...grid.selected];
    const answers = kind === "yes" ? { yes: photos } : { no: photos };
    const message = `${kind === "yes" ? "Added to" : "Removed from"} ${counted(photos.length, "photo")}.`;
    await changes.edit({ reason: "gallery", keywords: [box.value.trim()], ...answers }, message);
    box.value = "";
    await grid.refresh();
  }

  #aim() {
    const { grid, search, changes } = this.#page;
    const targets = grid.selected.size ? [...grid.selected] : search.results.targets;
    return changes.setTargets(targets, `The next rounds aim at ${counted(targets.length, "photo")}.`);
  }

  #targetsInWords() {
    const { grid, search } = this.#page;
    if (grid.selected.size) return `the ${grid.selected.size} selected`;
    return search.results.isRanked ? `the best ${search.results.targets.length}` : "these";
  }
}
