// Saving the gallery's changes, one at a time, and undoing them.

import { call, newId } from "../shared/server.js";

/** @import { Change, Changed, Edit } from "./types.js" */

export class Changes {
  isSaving = false;
  #project;
  #onSaved;
  /** @type {string[]} The ids of this page's edits, oldest first. */
  #undoable = [];

  /**
   * @param {string} project
   * @param {(reply: Changed, message: string) => void} onSaved
   */
  constructor(project, onSaved) {
    this.#project = project;
    this.#onSaved = onSaved;
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /**
   * @param {Omit<Edit, "id">} edit
   * @param {string} message What to say once it is saved.
   */
  async edit(edit, message) {
    const id = newId();
    const reply = await this.#send({ edit: { id, ...edit } });
    this.#undoable.push(id);
    this.#onSaved(reply, message);
  }

  /** Take back the latest edit. */
  async undo() {
    const reply = await this.#send({ undo: this.#undoable.at(-1) });
    this.#undoable.pop();
    this.#onSaved(reply, "Undone.");
  }

  /**
   * @param {number[]} targets
   * @param {string} message What to say once they are saved.
   */
  async setTargets(targets, message) {
    const reply = await this.#send({ targets });
    this.#onSaved(reply, message);
  }

  /** @param {Omit<Change, "project">} change */
  async #send(change) {
    if (this.isSaving) throw new Error("The last change is still being saved.");
    this.isSaving = true;
    try {
      return await call("change", { project: this.#project, ...change });
    } finally {
      this.isSaving = false;
    }
  }
}
