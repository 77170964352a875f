// The keywords under a tile, and the mark of its stack.

import { element } from "../shared/dom.js";
import { tallied } from "./stacks.js";

/** @import { Tile } from "./types.js" */

/**
 * @param {HTMLElement} tile
 * @param {Tile[]} shots The photos that it stands for, its own first.
 */
export function drawCaption(tile, shots) {
  const [{ path, taken, is_simulated }] = shots;
  const keywords = tallied(shots.map((shot) => shot.keywords));
  const guesses = tallied(shots.map((shot) => shot.guesses));
  const isLabelled = shots.every((shot) => shot.is_labelled);
  const tooltip = taken ? [path, `Taken ${taken}`] : [path];
  if (keywords.length) tooltip.push(keywords.join("; "));
  if (guesses.length) tooltip.push(`The model's: ${guesses.join("; ")}`);
  tile.title = tooltip.join("\n");
  tile.ariaLabel = path;
  tile.classList.toggle("simulated", is_simulated);
  const chips = [
    ...keywords.map((keyword) => element("span", { class: "chip" }, keyword)),
    ...guesses.map((keyword) => element("span", { class: "chip guess" }, keyword)),
  ];
  if (isLabelled && !keywords.length) chips.push(element("span", { class: "muted" }, "no keyword applies"));
  const date = element("time", { class: "muted" }, taken ?? "No date");
  tile.querySelector("p")?.replaceChildren(date, ...chips.flatMap((chip) => [chip, " "]));
}

/**
 * @param {HTMLElement} tile
 * @param {ReturnType<import("./stacks.js").Stacks["placeOf"]>} place
 * @param {() => void} toggle Opens the stack out, or closes it.
 */
export function drawStackMark(tile, place, toggle) {
  tile.querySelector(".stack")?.remove();
  if (!place) return;
  const { number, size, isOpen } = place;
  const text = isOpen ? `◂ ${number} of ${size}` : `${size} shots ▸`;
  const title = isOpen ? "Close the stack (S)" : `An answer goes to all ${size} shots. Click to open them out (S).`;
  const mark = element("span", { class: isOpen ? "stack open" : "stack", title }, text);
  mark.onclick = (click) => {
    click.stopPropagation();
    if (click.detail < 2) toggle();
  };
  mark.ondblclick = (click) => click.stopPropagation();
  tile.setAttribute("aria-description", text);
  tile.append(mark);
}
