// Who said what about a photo.

import { element } from "../shared/dom.js";

/** @import { Detail } from "./types.js" */
/** @typedef {Detail["history"][number]} Entry */

/** @type {Partial<Record<Entry["kind"], string>>} */
const OPENINGS = { yes: "Yes to ", no: "No to ", skip: "Skipped" };

/** @type {Partial<Record<NonNullable<Entry["reason"]>, string>>} */
const PLACES = {
  import: "imported",
  gallery: "in the Gallery",
  sweep: "in a sweep",
  review: "in a review",
  copy: "from its original",
};

/**
 * The items of the editor's History list.
 * @param {Entry[]} history
 */
export function historyItems(history) {
  if (!history.length) return [element("li", {}, "Nobody has answered this photo yet.")];
  return history.map((entry) => {
    const time = new Date(1000 * entry.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const circumstances = [entry.who, placeOf(entry), time].filter(Boolean);
    return element("li", {}, element("strong", {}, answerOf(entry)), circumstances.join(" · "));
  });
}

/** @param {Entry} entry */
function answerOf({ kind, keywords }) {
  const words = (OPENINGS[kind] ?? "") + keywords.join("; ");
  return words || "No keyword applies";
}

/** @param {Entry} entry */
function placeOf({ source, round, reason }) {
  if (source === "simulated") return "simulated";
  if (round) return `round ${round}`;
  return reason && PLACES[reason];
}
