// What can be done to many photos at once: add or remove keywords, make them unlabelled, open them, or aim rounds at them.

import { ReadingChoice } from "./readings.js";

/** @import { GalleryPage } from "./gallery.js" */

export class Bulk {
  #page;
  #box;
  #choice;

  /** @param {GalleryPage} page */
  constructor(page) {
    const { parts, grid, editor } = page;
    this.#page = page;
    this.#box = parts.input("#keyword");
    this.#choice = new ReadingChoice(parts.get("#bulk-readings"), this.#box);
    parts.get("#bulk").onsubmit = (event) => {
      event.preventDefault();
      this.#askAndAnswer("yes");
    };
    parts.button("#add").onclick = (click) => {
      if (click.detail > 1) click.preventDefault();
    };
    parts.button("#remove").onclick = singly(() => this.#askAndAnswer("no"));
    parts.button("#clear").onclick = singly(() => page.attempt(this.#save("clear", [])));
    parts.button("#aim").onclick = singly(() => page.attempt(this.#aim()));
    parts.button("#open").onclick = () => {
      const inGridOrder = grid.photos.filter((photo) => grid.selected.has(photo));
      editor.open(inGridOrder, 0);
    };
  }

  /** Bring the controls up to date with the search and the selection. */
  draw() {
    const { parts, grid, search, data } = this.#page;
    parts.get("#bulk").hidden = !grid.selected.size;
    if (!grid.selected.size) this.#choice.withdraw();
    parts.get("#selected").textContent = `${grid.selected.size.toLocaleString("en")} selected`;
    const aim = parts.button("#aim");
    aim.hidden = !data.is_owner || !search.results.photos.length;
    aim.textContent = `Aim rounds at ${this.#targetsInWords()}`;
  }

  /** @param {"yes" | "no"} kind */
  #askAndAnswer(kind) {
    const { names, changes } = this.#page;
    if (changes.isSaving) return;
    const readings = names.readings(this.#box.value);
    // Only keywords that exist can be removed, so the text as one new keyword is no reading then.
    this.#choice.ask(kind === "yes" ? readings : readings.slice(0, 1), (keywords) => {
      this.#page.attempt(this.#answer(kind, keywords));
    });
  }

  /**
   * @param {"yes" | "no"} kind
   * @param {string[]} keywords
   */
  async #answer(kind, keywords) {
    const typed = this.#box.value;
    this.#box.focus();
    await this.#save(kind, keywords);
    if (this.#box.value === typed) this.#box.value = "";
  }

  /**
   * @param {"yes" | "no" | "clear"} kind
   * @param {string[]} keywords
   */
  #save(kind, keywords) {
    const { grid, changes } = this.#page;
    const photos = [...grid.selected];
    return changes.edit({ reason: "gallery", keywords, [kind]: photos, ...grid.basesOf(photos) });
  }

  #aim() {
    const { grid, search, changes } = this.#page;
    return changes.send({ targets: grid.selected.size ? [...grid.selected] : search.results.targets });
  }

  #targetsInWords() {
    const { grid, search } = this.#page;
    if (grid.selected.size) return `the ${grid.selected.size} selected`;
    return search.results.isRanked ? `the best ${search.results.targets.length}` : "these";
  }
}

/**
 * A click handler that leaves out the second half of a double click.
 * @param {() => void} command
 * @returns {(click: MouseEvent) => void}
 */
function singly(command) {
  return (click) => {
    if (click.detail < 2) command();
  };
}
