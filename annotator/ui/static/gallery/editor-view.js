// What the editor draws.

import { element, probabilityBar } from "../shared/dom.js";
import { conflictHint, sideCards } from "./conflict.js";
import { takenInWords } from "./dates.js";
import { historyItems } from "./history.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Side } from "./types.js" */

const NUMBER_KEYS = 9;

/**
 * All that stays as it is while a photo's ticks change.
 * @param {Parts} parts
 * @param {Draft} draft
 * @param {{ index: number, photos: number[] }} place
 * @param {((side: Side, click: MouseEvent) => void) | null} settle Null for somebody who may not.
 */
export function drawDetail(parts, { detail, hint, noun }, { index, photos }, settle) {
  const { path, taken, sides, history } = detail;
  parts.get("#path").textContent = path;
  parts.get("#taken").textContent = taken ? takenInWords(taken) : "";
  parts.get("#place").textContent = `${(index + 1).toLocaleString("en")} of ${photos.length.toLocaleString("en")}`;
  parts.get("#hint").textContent = sides.length ? conflictHint(settle !== null) : hint;
  parts.get("#history").replaceChildren(...historyItems(history, noun));
  parts.button("#unlabel").hidden = !detail.is_labelled && !detail.once_named.length;
  parts.get("#sides").hidden = !sides.length;
  parts.get("#sides").replaceChildren(...sideCards(sides, noun, settle));
}

/**
 * @param {Parts} parts
 * @param {Draft} draft
 * @param {Map<string, string>} meanings
 * @param {(keyword: string, click: MouseEvent) => void} choose
 */
export function drawChoices(parts, draft, meanings, choose) {
  const buttons = draft.choices.map(({ keyword, probability }, index) => {
    const style = index < NUMBER_KEYS ? "" : "visibility: hidden";
    const key = element("kbd", { style }, String((index + 1) % 10));
    const name = element("span", { class: "grow" }, keyword);
    const attributes = {
      class: "row",
      "aria-pressed": draft.ticked.includes(keyword),
      title: meanings.get(keyword) ?? "",
      "data-keyword": keyword,
    };
    const button = element("button", attributes, key, name, probabilityBar(probability));
    button.onclick = (click) => choose(keyword, click);
    return button;
  });
  parts.get("#suggestions").replaceChildren(...buttons);
  parts.get("#ticked").textContent = `Ticked: ${draft.ticked.join("; ") || "nothing"}`;
  const save = parts.button("#save");
  save.textContent = draft.saveText;
  save.disabled = false;
}

/**
 * @param {Parts} parts
 * @param {string} problem Empty if there is none.
 */
export function drawProblem(parts, problem) {
  const warning = parts.get("#problem");
  warning.hidden = !problem;
  warning.textContent = problem;
}
