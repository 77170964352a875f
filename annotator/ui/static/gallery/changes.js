// Saving the gallery's changes, one at a time.

import { call, newId } from "../shared/server.js";
import { counted } from "../shared/words.js";

/** @import { Change, Changed, Edit, Outcome } from "./types.js" */

export class Changes {
  isSaving = false;
  #project;
  #keywords;
  #onSaved;

  /**
   * @param {string} project
   * @param {{ version: string }} keywords Those that the page has.
   * @param {(reply: Changed) => Promise<void>} onSaved The next change waits for it, so that it has a fresh base.
   */
  constructor(project, keywords, onSaved) {
    this.#keywords = keywords;
    this.#project = project;
    this.#onSaved = onSaved;
  }

  /** @param {Omit<Edit, "id">} edit */
  edit(edit) {
    return this.send({ edit: { id: newId(), ...edit } });
  }

  /** @param {Omit<Change, "project">} change */
  async send(change) {
    if (this.isSaving) throw new Error("The last change is still being saved.");
    this.isSaving = true;
    try {
      const reply = await call("change", {
        project: this.#project,
        keywords_version: this.#keywords.version,
        ...change,
      });
      await this.#onSaved(reply);
      return reply.outcome;
    } finally {
      this.isSaving = false;
    }
  }
}

/**
 * What to say once a change is saved.
 * @param {Outcome} outcome
 * @param {boolean} isOwner
 */
export function outcomeInWords({ summary, changed, waiting, unchanged }, isOwner) {
  const sentences = [`${summary}.`];
  if (changed && unchanged) sentences.push(`${counted(unchanged, "other photo")} did not change.`);
  if (waiting) {
    const place = isOwner ? "in Review" : "in Review for the owner";
    sentences.push(`${counted(waiting, "answer")} ${waiting === 1 ? "waits" : "wait"} ${place}.`);
  }
  return sentences.join(" ");
}
