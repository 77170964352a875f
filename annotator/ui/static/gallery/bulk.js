// What can be done to many photos at once: answer them, make them unlabelled, open them, or aim rounds at them.

import { counted } from "../shared/words.js";
import { ReadingChoice } from "./readings.js";

/** @import { GalleryPage } from "./gallery.js" */

export class Bulk {
  #page;
  #box;
  #choice;

  /** @param {GalleryPage} page */
  constructor(page) {
    const { parts, grid } = page;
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
    parts.button("#unaim").onclick = singly(() => page.attempt(page.changes.send({ targets: [] })));
    parts.button("#accept").onclick = singly(() => page.attempt(this.#accept()));
    parts.button("#open").onclick = () => page.edit(grid.listing.selectedShots, 0);
  }

  /** Bring the controls up to date with the search and the selection. */
  draw() {
    const { parts, grid, search, data, noun } = this.#page;
    parts.get("#bulk").hidden = !grid.listing.selected.size;
    if (!grid.listing.selected.size) this.#choice.withdraw();
    parts.get("#selected").textContent = this.#selectionInWords();
    const captions = grid.listing.selectedShots.map((photo) => grid.captions.of(photo));
    const guesses = captions.flatMap((caption) => caption?.guesses ?? []).length;
    const areAllKnown = captions.every((caption) => caption?.hasGuesses);
    const accept = parts.button("#accept");
    accept.hidden = areAllKnown && !guesses;
    accept.textContent = areAllKnown
      ? `Accept ${counted(guesses, `guessed ${noun}`)}`
      : `Accept the guesses for ${counted(captions.length, "photo")}`;
    const aim = parts.button("#aim");
    aim.hidden = !data.is_owner || !(grid.listing.selected.size || search.results.matches.length);
    aim.textContent = `Aim rounds at ${this.#targetsInWords()}`;
  }

  /** @param {string} targets What the rounds aim at, in words. Empty if that is the whole collection. */
  showTargets(targets) {
    const button = this.#page.parts.button("#unaim");
    button.hidden = !targets || !this.#page.data.is_owner;
    button.textContent = `✕ Stop aiming at ${targets}`;
  }

  async #accept() {
    const { grid, changes } = this.#page;
    const captions = await grid.captions.withGuesses(grid.listing.selectedShots);
    const guessed = captions.filter(({ guesses }) => guesses.length);
    if (!guessed.length) throw new Error("The model has no guess for these photos.");
    await changes.edit({
      reason: "gallery",
      keywords: [],
      yes: guessed.map(({ photo }) => photo),
      guesses: guessed.map(({ photo, guesses }) => [photo, guesses]),
      bases: guessed.map(({ photo, version }) => [photo, version]),
    });
  }

  #selectionInWords() {
    const { selected, selectedShots } = this.#page.grid.listing;
    const count = `${selectedShots.length.toLocaleString("en")} selected`;
    return selectedShots.length > selected.size ? `${count}, in ${counted(selected.size, "tile")}` : count;
  }

  /** @param {"yes" | "no"} kind */
  #askAndAnswer(kind) {
    const { keywords: known, changes } = this.#page;
    if (changes.isSaving) return;
    const readings = known.names.readings(this.#box.value);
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
    const photos = grid.listing.selectedShots;
    return changes.edit({ reason: "gallery", keywords, [kind]: photos, ...grid.basesOf(photos) });
  }

  #aim() {
    const { grid, search, changes } = this.#page;
    return changes.send({ targets: grid.listing.selected.size ? grid.listing.selectedShots : search.results.matches });
  }

  #targetsInWords() {
    const { grid, search } = this.#page;
    if (grid.listing.selected.size) return `the ${grid.listing.selectedShots.length} selected`;
    return search.results.isRanked ? `the best ${search.results.matches.length}` : "these";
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
