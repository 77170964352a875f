// The button that takes back the person's latest edit or, right after aiming, puts the targets back.

import { isMeant } from "../shared/intent.js";
import { confirmUndo } from "./undo-preview.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { Change, Changed, Surroundings } from "./types.js" */

export class Undo {
  #page;
  #button;
  /** @type {Omit<Change, "project"> | null} What the button sends. */
  #change = null;
  #shownAt = 0;
  #isUnderWay = false;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    this.#button = page.parts.button("#undo");
    this.#button.onclick = (click) => {
      if (isMeant(click, this.#shownAt)) this.run();
    };
  }

  /**
   * @param {Surroundings["undoable"]} undoable
   * @param {Changed["former_aim"]} formerAim
   */
  offer(undoable, formerAim) {
    if (formerAim) this.#show("Put the targets back", { targets: formerAim });
    else if (undoable) this.#show(`Undo: ${undoable.summary || "your latest edit"}`, { undo: undoable.uid });
    else this.#show("", null);
  }

  run() {
    if (!this.#change || this.#isUnderWay) return;
    this.#isUnderWay = true;
    const sending = this.#send(this.#change).finally(() => {
      this.#isUnderWay = false;
    });
    this.#page.attempt(sending);
  }

  /** @param {Omit<Change, "project">} change */
  async #send(change) {
    const { changes, sweep } = this.#page;
    if (change.undo && !(await confirmUndo(this.#page, change.undo, this.#button.title))) return;
    await changes.send(change);
    await sweep.showNextGrid();
  }

  /**
   * @param {string} text
   * @param {Omit<Change, "project"> | null} change
   */
  #show(text, change) {
    this.#change = change;
    this.#shownAt = performance.now();
    this.#button.hidden = !change;
    this.#button.textContent = text;
    this.#button.title = text;
  }
}
