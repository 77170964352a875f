// The keywords under a tile.

import { element } from "../shared/dom.js";

/** @import { Tile } from "./types.js" */

/**
 * @param {HTMLElement} tile
 * @param {Tile} caption
 */
export function drawCaption(tile, { path, keywords, guesses, is_labelled, is_simulated }) {
  const tooltip = [path];
  if (keywords.length) tooltip.push(keywords.join("; "));
  if (guesses.length) tooltip.push(`The model's: ${guesses.join("; ")}`);
  tile.title = tooltip.join("\n");
  tile.ariaLabel = path;
  tile.classList.toggle("simulated", is_simulated);
  const chips = [
    ...keywords.map((keyword) => element("span", { class: "chip" }, keyword)),
    ...guesses.map((keyword) => element("span", { class: "chip guess" }, keyword)),
  ];
  if (is_labelled && !keywords.length) chips.push(element("span", { class: "muted" }, "no keyword applies"));
  tile.querySelector("p")?.replaceChildren(...chips.flatMap((chip) => [chip, " "]));
}
