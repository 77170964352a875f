// The answered photos as the server's history has them, and the name of what Undo takes back.

import { Card } from "./card.js";

/** @import { Answer, Trail } from "./types.js" */
/** @typedef {{ id: string, card: Card, before: Answer | null }} Step An answer's id, and the answer it replaced. */

/**
 * The cards that the history has answers for, in the order of their first answer, and the steps that can be undone.
 * @param {Card[]} known They are brought up to date and used again.
 * @param {Trail} history
 */
export function followed(known, history) {
  const offered = history.cards.map((offer) => new Card(offer));
  const available = new Map([...offered, ...known].map((card) => [card.photo, card]));
  const current = new Map(history.labels.map((label) => [label.photo, label]));
  /** @type {Map<Card, Answer>} */
  const latest = new Map();
  /** @type {Step[]} */
  const steps = [];
  for (const answer of history.steps) {
    const card = available.get(answer.photo);
    if (!card) {
      steps.length = 0; // its card is still being made, and Undo must not pass over it
      continue;
    }
    steps.push({ id: answer.id, card, before: latest.get(card) ?? null });
    latest.set(card, answer);
  }
  for (const [card, answer] of latest) card.follow(answer, current.get(card.photo));
  return { cards: [...latest.keys()], steps };
}

/**
 * The words on the Undo button, such as "Undo label of a.jpg".
 * @param {Card | undefined} card The card on screen.
 * @param {Step | undefined} step The latest.
 */
export function undoInWords(card, step) {
  const earlier = card?.earlierTicks.at(-1);
  if (card && earlier) {
    const added = card.ticked.filter((keyword) => !earlier.includes(keyword));
    const removed = earlier.filter((keyword) => !card.ticked.includes(keyword));
    return added.length ? `Undo ticking ${added.join(", ")}` : `Undo unticking ${removed.join(", ")}`;
  }
  if (!step) return "Undo";
  const file = step.card.offer.path.split("/").at(-1);
  if (!step.card.label) return `Undo skip of ${file}`;
  const name = step.card.covered.length ? `${step.card.covered.length + 1} shots` : file;
  return step.before?.kind === "complete" ? `Undo correction of ${name}` : `Undo label of ${name}`;
}
