// The Label page's line to the server: one exchange at a time, repeated until every answer is acknowledged.

import { call, newId } from "../shared/common.js";
import { Outbox } from "./outbox.js";

const HEARTBEAT_MS = 1500;
const HUNGRY_MS = 200;
const PAINT_MS = 15;
const IDLE_MS = 10 * 60_000;

export class Link {
  problem = null;
  #tab = (sessionStorage.annotatorTab ??= newId());
  #timer;
  #busy = false;
  #again = false;
  #activeAt = Date.now();

  // `page` has: question() for the fields of a request, take(reply), isHungry(), and draw().
  constructor(project, page, signal) {
    Object.assign(this, { project, page, signal, outbox: new Outbox(project) });
    for (const type of ["keydown", "pointermove"]) addEventListener(type, () => (this.#activeAt = Date.now()), { capture: true, signal });
    const leave = () => call("label", this.#question(true), { keepalive: true }).catch(() => {});
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", leave);
  }

  send(answer) {
    this.outbox.add(answer);
    // After the next photo is painted: a server on this machine would take the cores that the browser needs for that.
    requestAnimationFrame(() => setTimeout(() => this.sync(), PAINT_MS));
  }

  async sync() {
    clearTimeout(this.#timer);
    this.#again = this.#busy;
    if (this.#busy || this.signal.aborted) return;
    this.#busy = true;
    await null; // lets the action that called us finish, so that the question describes the page after it
    const question = this.#question(Date.now() - this.#activeAt > IDLE_MS);
    try {
      const reply = await call("label", question);
      if (reply.stale) return location.reload();
      this.outbox.remove(question.answers);
      this.problem = null;
      this.page.take(reply);
    } catch (error) {
      this.problem = `${error.message} ${this.outbox.size ? "Your answers are kept in this browser, and are sent as soon as possible." : ""}`;
    }
    this.#busy = false;
    this.page.draw();
    const pause = this.problem ? HEARTBEAT_MS : this.#again ? 0 : this.page.isHungry() ? HUNGRY_MS : HEARTBEAT_MS;
    this.#timer = setTimeout(() => this.sync(), pause);
  }

  #question(away) {
    return { project: this.project, tab: this.#tab, answers: this.outbox.all(), away, ...this.page.question() };
  }
}
