// The stop between rounds, where the next step is a page of one keyword or the export.

/** @import { Parts } from "../shared/dom.js" */
/** @import { Destination } from "../shared/component.js" */
/** @import { Update } from "./types.js" */

/** A press that comes sooner was meant for a photo. */
const READING_MS = 600;
/** @type {Destination[]} */
const STOPS = ["page", "export"];

export class Onward {
  /** @type {Destination[]} The steps at which no round is begun. */
  stops = STOPS;
  #hasHadPhotos = false;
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

  /**
   * The update as it is to be shown. Whoever has just opened the page came to label, so only the goal stops them.
   * @param {Update} update
   */
  take(update) {
    const { queue, waiting } = update;
    if (queue.length) {
      this.#hasHadPhotos = true;
      this.stops = STOPS;
    }
    if (this.#hasHadPhotos || waiting?.code !== "stop" || waiting.onward !== "page") return update;
    this.stops = ["export"];
    return { ...update, waiting: null };
  }

  /** @param {Update["waiting"] | undefined} waiting Why no photo is on screen, if none is. */
  draw(waiting) {
    const destination = waiting?.onward ?? null;
    if (destination !== this.#destination) this.#shownAt = performance.now();
    this.#destination = destination;
    this.#parts.get("#continue").hidden = !destination;
    this.#parts.get("#continue").textContent = destination === "export" ? "Continue to Export" : "Continue";
    this.#parts.get("#stay").hidden = waiting?.code !== "stop";
  }

  follow() {
    const isRead = performance.now() - this.#shownAt >= READING_MS;
    if (this.#destination && isRead) this.#go(this.#destination);
  }
}
