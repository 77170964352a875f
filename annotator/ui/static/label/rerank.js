// After a tick, fetch the suggestions that go with it. Numbers must not move under a person's fingers: the list waits
// for a pause, ticked keywords keep their places, and a key that was already on its way means the list as it was.
import { call } from "../shared/common.js";

const PAUSE_MS = 700;
const REACTION_MS = 250;

export class Reranker {
  #session;
  #changed;
  #timer;
  #before = {};

  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
  }

  soon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#rerank().catch(() => {}), PAUSE_MS); // the link reports a lost server
  }

  keywordAt(number) {
    const { card, suggestions, until } = this.#before;
    const seen = card === this.#session.card && performance.now() < until ? suggestions : this.#session.card?.suggestions;
    return seen?.[number - 1]?.keyword;
  }

  async #rerank() {
    const { card } = this.#session;
    if (!card?.lastTouched || card.rankedFor === card.ticked) return;
    const { ticked } = card;
    const fresh = await call("suggest", { photo: card.photo, ticked });
    if (card !== this.#session.card || ticked !== card.ticked) return;
    const others = fresh.filter(({ keyword }) => !ticked.includes(keyword));
    this.#before = { card, suggestions: card.suggestions, until: performance.now() + REACTION_MS };
    card.suggestions = card.suggestions.map((old) => (ticked.includes(old.keyword) ? old : others.shift())).filter(Boolean);
    card.rankedFor = ticked;
    this.#changed();
  }
}
