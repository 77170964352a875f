// Who said what about a photo.

import { element } from "../shared/dom.js";

/** @import { Detail } from "./types.js" */
/** @typedef {Detail["history"][number]} Entry */

/** @type {Partial<Record<Entry["kind"], string>>} */
const OPENINGS = { yes: "Yes to ", no: "No to ", skip: "Skipped", clear: "Made unlabelled" };

/** @type {Partial<Record<NonNullable<Entry["reason"]>, string>>} */
const PLACES = {
  import: "imported",
  gallery: "in the Gallery",
  sweep: "in a sweep",
  burst: "with its burst",
  review: "in a review",
  copy: "from its original",
};

/**
 * The items of the editor's History list.
 * @param {Entry[]} history
 * @param {string} noun
 */
export function historyItems(history, noun) {
  if (!history.length) return [element("li", {}, "Nobody has answered this photo yet.")];
  return history.map((entry) => {
    const circumstances = [entry.who, placeOf(entry), timeOf(entry)].filter(Boolean);
    const fate = fateOf(entry);
    const answer = element("strong", { class: entry.is_undone ? "undone" : "" }, answerOf(entry, noun));
    return element("li", {}, answer, circumstances.join(" · "), fate && element("em", {}, fate));
  });
}

/**
 * @param {Pick<Entry, "kind" | "keywords">} entry
 * @param {string} noun
 */
export function answerOf({ kind, keywords }, noun) {
  const words = (OPENINGS[kind] ?? "") + keywords.join("; ");
  return words || `No ${noun} applies`;
}

/** @param {Pick<Entry, "at">} entry */
export function timeOf({ at }) {
  return new Date(1000 * at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Why an entry does not count in full, if it does not.
 * @param {Entry} entry
 */
function fateOf({ is_undone, not_applied, is_waiting }) {
  if (is_undone) return "Undone";
  if (!not_applied.length) return "";
  return `Not applied to ${not_applied.join("; ")}${is_waiting ? ": it waits in Review" : ""}`;
}

/** @param {Entry} entry */
function placeOf({ source, round, reason }) {
  if (source === "simulated") return "simulated";
  if (round) return `round ${round}`;
  return reason && PLACES[reason];
}
