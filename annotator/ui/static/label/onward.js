// The stop between rounds, where the next step is a page of one keyword or the export.

/** @import { Parts } from "../shared/dom.js" */
/** @import { Destination } from "../shared/component.js" */
/** @import { Update } from "./types.js" */

/** A press that comes sooner was meant for a photo. */
const READING_MS = 600;

export class Onward {
  /** @type {Destination[]} The steps at which no round is begun. Whoever opens the page has come to label. */
  stops = ["export"];
  #parts;
  #go;
  /** @type {Destination | null} */
  #destination = null;
  #shownAt = 0;

  /**
   * @param {Parts} parts
   * @param {(destination: Destination) => void} go
   * @param {() => void} sync
   */
  constructor(parts, go, sync) {
    this.#parts = parts;
    this.#go = go;
    parts.button("#continue").onclick = () => this.follow();
    parts.button("#stay").onclick = () => {
      this.stops = [];
      sync();
    };
  }

  /** @param {Update} update */
  take({ queue }) {
    if (queue.length) this.stops = ["page", "export"];
  }

  /** @param {Update["waiting"] | undefined} waiting Why no photo is on screen, if none is. */
  draw(waiting) {
    const destination = waiting?.onward ?? null;
    if (destination !== this.#destination) this.#shownAt = performance.now();
    this.#destination = destination;
    this.#parts.get("#continue").hidden = !destination;
    this.#parts.get("#stay").hidden = waiting?.code !== "stop";
  }

  follow() {
    const isRead = performance.now() - this.#shownAt >= READING_MS;
    if (this.#destination && isRead) this.#go(this.#destination);
  }
}
