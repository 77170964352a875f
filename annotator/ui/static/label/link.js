// The Label page's line to the server: one exchange at a time, repeated until every answer is acknowledged.

import { call, newId } from "../shared/server.js";
import { messageOf } from "../shared/words.js";

/** @import { Outbox } from "./outbox.js" */
/** @import { Answer, LabelReply, LabelRequest } from "./types.js" */

/**
 * @typedef {object} Page
 * @property {() => Pick<LabelRequest, "holding" | "first" | "keywords_version">} describe
 * @property {(reply: Extract<LabelReply, { refused: unknown }>) => void} take
 * @property {() => boolean} needsPhotos
 * @property {() => void} draw
 */

const HEARTBEAT_MS = 1500;
const NEEDS_PHOTOS_MS = 200;
const PAINT_MS = 15;
const IDLE_MS = 10 * 60_000;

export class Link {
  /** Why the last exchange failed; empty if it did not. */
  problem = "";
  #project;
  #outbox;
  #page;
  #unmounted;
  #tab = tabId();
  #timer = 0;
  #isBusy = false;
  #isAskedAgain = false;
  #activeAt = Date.now();

  /**
   * @param {string} project
   * @param {Outbox} outbox
   * @param {Page} page
   * @param {AbortSignal} unmounted
   */
  constructor(project, outbox, page, unmounted) {
    this.#project = project;
    this.#outbox = outbox;
    this.#page = page;
    this.#unmounted = unmounted;
    const noteActivity = () => {
      this.#activeAt = Date.now();
    };
    addEventListener("keydown", noteActivity, { capture: true, signal: unmounted });
    addEventListener("pointermove", noteActivity, { capture: true, signal: unmounted });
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
    if (this.#isBusy || this.#unmounted.aborted) return;
    this.#isBusy = true;
    const request = this.#request({ away: Date.now() - this.#activeAt > IDLE_MS });
    try {
      const reply = await call("label", request);
      if ("stale" in reply) {
        location.reload();
        return;
      }
      this.#outbox.remove(request.answers);
      this.problem = "";
      this.#page.take(reply);
    } catch (error) {
      const comfort = "Your answers are kept in this browser, and are sent as soon as possible.";
      this.problem = this.#outbox.size ? `${messageOf(error)} ${comfort}` : messageOf(error);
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
    return { project: this.#project, tab: this.#tab, answers: this.#outbox.all(), away, ...this.#page.describe() };
  }
}

/** This tab's id. It outlives a reload, so the tab gets its own photos back. */
function tabId() {
  const id = sessionStorage.getItem("annotatorTab") ?? newId();
  sessionStorage.setItem("annotatorTab", id);
  return id;
}
