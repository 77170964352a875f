// Put today's names in place of those of keywords that were renamed, merged or deleted while they were on screen.

/** @import { Draft } from "./card.js" */
/** @import { Answer, Offer, Update } from "./types.js" */

export class Renaming {
  #renamed;

  /** @param {Update["renamed"]} renamed */
  constructor(renamed) {
    this.#renamed = new Map(renamed);
  }

  /** @param {string[]} names */
  names(names) {
    return [...new Set(names.flatMap((name) => this.#renamed.get(name) ?? [name]))];
  }

  /** @param {Offer["answers"]} answers Of keywords that were merged, a yes outweighs a no. */
  answers(answers) {
    const all = Object.keys(answers);
    const yeses = this.names(all.filter((name) => answers[name]));
    return Object.fromEntries(this.names(all).map((name) => [name, yeses.includes(name)]));
  }

  /** @param {Offer["suggestions"]} suggestions */
  suggestions(suggestions) {
    const renamed = suggestions.flatMap((old) => this.names([old.keyword]).map((keyword) => ({ ...old, keyword })));
    return renamed.filter(({ keyword }, index) => renamed.findIndex((other) => other.keyword === keyword) === index);
  }

  /** @param {Answer | null} answer */
  answer(answer) {
    return answer && { ...answer, keywords: this.names(answer.keywords ?? []) };
  }

  /**
   * @param {Draft} draft
   * @returns {Draft}
   */
  draft(draft) {
    const corrects = draft.corrects && this.names(draft.corrects);
    return { ...draft, ticked: this.names(draft.ticked), corrects, answers: this.answers(draft.answers) };
  }

  /**
   * @param {Offer} offer
   * @returns {Offer}
   */
  offer(offer) {
    const { classes } = offer;
    return {
      ...offer,
      guessed: this.names(offer.guessed),
      preticked: this.names(offer.preticked),
      answers: this.answers(offer.answers),
      classes: {
        ...classes,
        groups: classes.groups.map((group) => this.names(group)),
        keyed: this.names(classes.keyed),
      },
    };
  }
}
