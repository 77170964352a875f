// How the person looks at the photo on screen: brighter, among the shots around it, and answering for its burst too.

/** @import { Card } from "./card.js" */
/** @import { Session } from "./session.js" */

export class Context {
  /** Whether the shots around the photo are shown. Like `isCovering`, it stays on from photo to photo. */
  isOpen = false;
  /** Whether a label is for the photo's burst too. The shots are then always shown. */
  isCovering = false;
  #session;
  /** @type {{ card: Card | undefined, isBright: boolean, viewed: number | undefined }} It ends with the card's turn. */
  #look = { card: undefined, isBright: false, viewed: undefined };

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  get frames() {
    return this.#session.card?.offer.frames ?? [];
  }

  get isBright() {
    return this.#current.isBright;
  }

  /** The photo that is shown large: the card's own, or a neighbour. An answer is for the card's in either case. */
  get viewed() {
    return this.#current.viewed;
  }

  /** The shots that a step may show next. */
  get adjacent() {
    const at = this.frames.findIndex((frame) => frame.photo === this.viewed);
    return this.isOpen ? this.frames.slice(Math.max(0, at - 1), at + 2).map((frame) => frame.photo) : [];
  }

  /** The other shots that the card's label is for, or will be for. */
  get covered() {
    const { card } = this.#session;
    if (card?.label) return card.covered;
    return this.coverable.filter((photo) => this.isCovering && !card?.spared.has(photo));
  }

  get coverable() {
    if (this.#session.card?.label) return [];
    return this.frames.filter((frame) => frame.can_cover).map((frame) => frame.photo);
  }

  toggleBrightness() {
    this.#current.isBright = !this.isBright;
  }

  toggleFrames() {
    this.isOpen = !this.isOpen;
    this.isCovering = false;
    this.#current.viewed = this.#session.card?.photo;
  }

  toggleCovering() {
    this.isCovering = !this.isCovering;
    this.isOpen = true;
    this.#session.card?.spared.clear();
  }

  /** @param {number} photo A shot that is to be left out, or taken in after all. */
  toggleShot(photo) {
    const { card } = this.#session;
    if (!card) return;
    if (!this.isCovering) card.spared = new Set(this.coverable);
    this.isCovering = true;
    if (!card.spared.delete(photo)) card.spared.add(photo);
  }

  /** @param {number | undefined} photo */
  view(photo) {
    this.isOpen = true;
    if (photo !== undefined && this.#session.card?.wasShown) this.#current.viewed = photo;
  }

  /** @param {1 | -1} step */
  step(step) {
    const at = this.frames.findIndex((frame) => frame.photo === this.viewed);
    this.view(this.frames[at + step]?.photo);
  }

  /** Back to the photo as it came. */
  reset() {
    this.#look.card = undefined;
    this.isOpen = this.isCovering;
  }

  get #current() {
    const { card } = this.#session;
    if (card !== this.#look.card) this.#look = { card, isBright: false, viewed: card?.photo };
    return this.#look;
  }
}
