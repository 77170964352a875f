// What one browser tab keeps over a reload: its id, and its unsaved ticks.

import { newId } from "../shared/server.js";

/** @import { Draft } from "./card.js" */
/** @import { Author } from "./types.js" */

const ID_KEY = "annotatorTab";

/** This tab's id. It outlives a reload, so the tab gets its own photos back. */
export const TAB = sessionStorage.getItem(ID_KEY) ?? newId();

// A duplicated tab starts with a copy of this one's storage, so the id is in there only between two pages.
sessionStorage.removeItem(ID_KEY);
addEventListener("pageshow", () => sessionStorage.removeItem(ID_KEY));
addEventListener("pagehide", () => sessionStorage.setItem(ID_KEY, TAB));

/** @param {Author} author */
const draftsKey = ({ project, who }) => `annotator-drafts:${project}:${who}`;

/**
 * The ticks that were unsaved when the Label page was left.
 * @param {Author} author
 * @returns {Draft[]}
 */
export function readDrafts(author) {
  return JSON.parse(sessionStorage.getItem(draftsKey(author)) ?? "[]");
}

/**
 * @param {Author} author
 * @param {Draft[]} drafts
 */
export function writeDrafts(author, drafts) {
  try {
    sessionStorage.setItem(draftsKey(author), JSON.stringify(drafts));
  } catch {
    // Storage is full: the ticks are still on the page, and labelling goes on.
  }
}
