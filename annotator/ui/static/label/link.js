// The Label page's line to the server: one exchange at a time, repeated until every answer is acknowledged.

import { call } from "../shared/server.js";
import { deliver, isRevoked, troubleInWords } from "./delivery.js";
import { TAB } from "./tab.js";

/** @import { Outbox } from "./outbox.js" */
/** @import { Answer, Author, LabelRequest, Receipt, Update } from "./types.js" */

/**
 * @typedef {object} Page
 * @property {() => Pick<LabelRequest, "holding" | "trail" | "keywords_version" | "named_at" | "stops">} describe
 * @property {(reply: Receipt | Update) => void} take
 * @property {() => boolean} needsPhotos
 * @property {() => void} draw
 * @property {() => void} close Called when the person's link has been revoked.
 */

const HEARTBEAT_MS = 1500;
const NEEDS_PHOTOS_MS = 200;
const PAINT_MS = 15;
const IDLE_MS = 10 * 60_000;

export class Link {
  /** Why the last exchange failed; empty if it did not. */
  problem = "";
  #author;
  #outbox;
  #page;
  #unmounted;
  #timer = 0;
  #isBusy = false;
  #isRevoked = false;
  #isAskedAgain = false;
  #activeAt = Date.now();

  /**
   * @param {Author} author
   * @param {Outbox} outbox
   * @param {Page} page
   * @param {AbortSignal} unmounted
   */
  constructor(author, outbox, page, unmounted) {
    this.#author = author;
    this.#outbox = outbox;
    this.#page = page;
    this.#unmounted = unmounted;
    const noteActivity = () => {
      this.#activeAt = Date.now();
    };
    for (const type of ["keydown", "pointermove", "pointerdown"]) {
      addEventListener(type, noteActivity, { capture: true, signal: unmounted });
    }
    addEventListener("pagehide", () => this.#leave(), { signal: unmounted });
    unmounted.addEventListener("abort", () => this.#leave());
  }

  /** @param {Answer} answer */
  send(answer) {
    this.#outbox.add(answer);
    // After the next photo is painted: a server on this machine would take the cores that the browser needs for that.
    requestAnimationFrame(() => setTimeout(() => this.sync(), PAINT_MS));
  }

  /** Exchange with the server now, or straight after the exchange that is under way. */
  async sync() {
    clearTimeout(this.#timer);
    this.#isAskedAgain = this.#isBusy;
    if (this.#isBusy || this.#isRevoked || this.#unmounted.aborted) return;
    this.#isBusy = true;
    const request = this.#request({ away: Date.now() - this.#activeAt > IDLE_MS });
    try {
      const reply = await deliver(request);
      if ("stale" in reply) {
        location.reload();
        return;
      }
      this.#outbox.remove(request.answers);
      this.problem = "";
      this.#page.take(reply);
    } catch (error) {
      this.problem = troubleInWords(error, this.#outbox.size, this.#author.who);
      this.#isRevoked = isRevoked(error);
      if (this.#isRevoked) this.#page.close();
    }
    this.#isBusy = false;
    this.#page.draw();
    this.#timer = window.setTimeout(() => this.sync(), this.#pause());
  }

  #pause() {
    if (this.problem) return HEARTBEAT_MS;
    if (this.#isAskedAgain) return 0;
    return this.#page.needsPhotos() ? NEEDS_PHOTOS_MS : HEARTBEAT_MS;
  }

  /** Give this tab's photos back. If that fails, their leases run out and the answers stay in the outbox. */
  #leave() {
    call("label", this.#request({ away: true }), { keepalive: true }).catch(() => {});
  }

  /** @param {{ away: boolean }} presence */
  #request({ away }) {
    return { ...this.#author, tab: TAB, answers: this.#outbox.all(), away, ...this.#page.describe() };
  }
}
