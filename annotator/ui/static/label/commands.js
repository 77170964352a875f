// What a person can do on the Label page, whether by key or by click.

import { checkLength } from "./vocabulary.js";

/** @import { Peek } from "../shared/peek.js" */
/** @import { KeywordBox } from "./box.js" */
/** @import { Context } from "./context.js" */
/** @import { Onward } from "./onward.js" */
/** @import { Reranker } from "./rerank.js" */
/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Vocabulary } from "./vocabulary.js" */
/** @typedef {ReturnType<typeof makeCommands>} Commands */

const ZOOM_STEP = 1.6;

/**
 * The commands, by name.
 * @param {{ session: Session, vocabulary: Vocabulary, box: KeywordBox, stage: Stage, reranker: Reranker,
 *   onward: Onward, context: Context, peek: Peek | null }} page
 * @param {(action: () => void) => void} perform Runs an action, then shows its result or its error.
 */
export function makeCommands({ session, vocabulary, box, stage, reranker, onward, context, peek }, perform) {
  /** @param {string[]} keywords */
  function add(keywords) {
    if (!session.card) return;
    keywords.forEach(checkLength);
    for (const keyword of keywords) session.card.tick(keyword);
    box.clear();
  }

  /** @param {string | undefined} keyword */
  function toggle(keyword) {
    if (keyword) session.card?.toggle(keyword);
  }

  /** @param {string | undefined} keyword One that is listed. Where the project is one group, it is the whole label. */
  function choose(keyword) {
    const { card } = session;
    const isClass = keyword && card?.offer.classes.is_one_key && card.offer.classes.groups[0].includes(keyword);
    if (!isClass) toggle(keyword);
    else if (card.wasShown) {
      card.tick(keyword);
      save();
    }
  }

  /** @param {number} number Its key ticks at once. If the key is then held, the tick is taken back. */
  function pressNumber(number) {
    const { card } = session;
    const keyword = reranker.keywordAt(number);
    const before = card?.ticked;
    choose(keyword);
    if (!keyword || !card || card.ticked === before) return;
    if (card === session.card) peek?.ifHeld(keyword, () => perform(() => card.undoTick()));
  }

  function save() {
    add(box.keywords); // a click on Save must not lose what is still in the box
    const keywords = session.card?.ticked ?? [];
    if (keywords.length) label(keywords);
  }

  /** @param {string[]} keywords */
  function label(keywords) {
    const isSaved = !session.isEcho(keywords) && session.save(keywords, context.covered);
    if (!isSaved) return;
    for (const keyword of keywords) vocabulary.learn(keyword);
  }

  return {
    /** @param {string[]} keywords */
    add: (keywords) => perform(() => add(keywords)),
    /** @param {string} keyword */
    toggle: (keyword) => perform(() => choose(keyword)),
    /** @param {number} number */
    toggleNumber: (number) => perform(() => pressNumber(number)),
    addTyped: () => perform(() => add(box.keywords)),
    dropTyped: () => perform(() => toggle(session.card?.typed.at(-1))),
    save: () => perform(save),
    saveOrContinue: () => perform(session.card ? save : () => onward.follow()),
    saveWithoutKeywords: () => perform(() => label([])),
    skip: () => perform(() => session.skip()),
    goBack: () => perform(() => session.goBack()),
    undo: () => perform(() => session.undo()),
    clear: () => perform(() => box.clear()),
    nextCompletion: () => perform(() => box.complete(1)),
    previousCompletion: () => perform(() => box.complete(-1)),
    toggleZoom: () => perform(() => stage.toggleZoom()),
    zoomIn: () => perform(() => stage.zoomBy(ZOOM_STEP)),
    zoomOut: () => perform(() => stage.zoomBy(1 / ZOOM_STEP)),
    resetView: () =>
      perform(() => {
        stage.resetZoom();
        context.reset();
      }),
    toggleBrightness: () => perform(() => context.toggleBrightness()),
    toggleFrames: () => perform(() => context.toggleFrames()),
    toggleCovering: () => perform(() => context.toggleCovering()),
    /** @param {number} photo */
    toggleShot: (photo) => perform(() => context.toggleShot(photo)),
    /** @param {number} photo */
    view: (photo) => perform(() => context.view(photo)),
    viewEarlier: () => perform(() => context.step(-1)),
    viewLater: () => perform(() => context.step(1)),
  };
}
