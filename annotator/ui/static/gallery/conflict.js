// The sides of a disagreement, next to each other in the editor.

import { element } from "../shared/dom.js";
import { answerOf, timeOf } from "./history.js";

/** @import { Side } from "./types.js" */

/**
 * A card for each side. The first is the answer that stands.
 * @param {Side[]} sides
 * @param {string} noun
 * @param {((side: Side, click: MouseEvent) => void) | null} settle Null for somebody who may not.
 */
export function sideCards(sides, noun, settle) {
  const areClasses = sides.every((side) => side.kind === "yes"); // members of one group, which all stand
  return sides.map((side, index) => {
    const isStored = index === 0 || areClasses;
    const card = element(
      "div",
      { class: "answer" },
      element("span", { class: "muted" }, isStored ? "Stored" : "Waiting"),
      element("strong", {}, answerOf(side, noun)),
      element("span", { class: "muted grow" }, side.said && `${side.who} said ${side.said} · ${timeOf(side)}`),
    );
    if (settle) {
      const button = element("button", {}, isStored ? "Keep this" : "Take this");
      button.onclick = (click) => settle(side, click);
      card.append(button);
    }
    return card;
  });
}

/** @param {boolean} isOwner */
export function conflictHint(isOwner) {
  if (isOwner) return "These answers clash. Choose one, or give the right answer below.";
  return "These answers clash, and are waiting for the owner. Only the owner can settle them.";
}
