// After a tick, fetch the suggestions that go with it. Numbers must not move under a person's fingers: the list waits
// for a pause, ticked keywords keep their places, and a key that was already on its way means the list as it was.

import { call } from "../shared/server.js";

/** @import { Card } from "./card.js" */
/** @import { Session } from "./session.js" */

const PAUSE_MS = 700;
const REACTION_MS = 250;

export class Reranker {
  #session;
  #onChange;
  #timer = 0;
  /** @type {{ card: Card, suggestions: Card["suggestions"], at: number } | null} */
  #replaced = null;

  /**
   * @param {Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
  }

  /** Rerank once the person has paused. */
  schedule() {
    clearTimeout(this.#timer);
    // A failure needs no report here, since the link reports a lost server.
    this.#timer = window.setTimeout(() => this.#rerank().catch(() => {}), PAUSE_MS);
  }

  /**
   * The keyword that the person saw beside a number.
   * @param {number} number
   */
  keywordAt(number) {
    const { card } = this.#session;
    const replaced = this.#replaced;
    const hasJustChanged = replaced && replaced.card === card && performance.now() - replaced.at < REACTION_MS;
    const seen = hasJustChanged ? replaced.suggestions : card?.suggestions;
    return seen?.[number - 1]?.keyword;
  }

  async #rerank() {
    const { card } = this.#session;
    if (!card?.lastToggled || card.rankedFor === card.ticked || card.offer.classes.is_one_key) return;
    const { ticked } = card;
    const ranked = await call("suggest", { photo: card.photo, ticked, named_at: this.#session.namedAt });
    if (card !== this.#session.card || ticked !== card.ticked) return;
    const staying = [...ticked, ...card.offer.classes.keyed];
    const unticked = ranked.filter(({ keyword }) => !staying.includes(keyword));
    const places = card.suggestions.map((old) => (staying.includes(old.keyword) ? old : unticked.shift()));
    this.#replaced = { card, suggestions: card.suggestions, at: performance.now() };
    card.suggestions = places.filter((suggestion) => suggestion !== undefined);
    card.rankedFor = ticked;
    this.#onChange();
  }
}
