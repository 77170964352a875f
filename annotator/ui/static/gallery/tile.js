// What a grid is drawn from: a tile, its keywords, the mark of its stack, and the heading of a day.

import { element } from "../shared/dom.js";
import { photoUrl } from "../shared/server.js";
import { counted } from "../shared/words.js";
import { dayInWords, shortDay, takenInWords } from "./dates.js";
import { tallied } from "./stacks.js";

/** @import { Tile } from "./types.js" */

/**
 * @param {string} project
 * @param {number} photo
 * @param {string} badge A text for its corner.
 */
export function makeTile(project, photo, badge) {
  const attributes = { class: "tile", role: "option", tabindex: -1, "aria-label": "Photo", "data-photo": photo };
  const src = photoUrl(project, photo, "thumbnail");
  const thumbnail = element("img", { src, alt: "", loading: "lazy", draggable: false });
  return element("div", attributes, thumbnail, element("p"), badge && element("span", { class: "score" }, badge));
}

/** @param {import("./listing.js").Day} day */
export function makeHeading({ date, photos }) {
  const count = element("span", { class: "muted" }, counted(photos.length, "photo"));
  const attributes = { class: "day", role: "option", title: "Select this day (D)" };
  return element("div", attributes, element("strong", {}, dayInWords(date)), " ", count);
}

/**
 * @param {HTMLElement} tile
 * @param {Tile[]} shots The photos that it stands for, its own first.
 * @param {string} noun
 */
export function drawCaption(tile, shots, noun) {
  const [{ path, taken, is_simulated }] = shots;
  const keywords = tallied(shots.map((shot) => shot.keywords));
  const guesses = tallied(shots.map((shot) => shot.guesses));
  const isLabelled = shots.every((shot) => shot.is_labelled);
  const tooltip = taken ? [path, `Taken ${takenInWords(taken)}`] : [path];
  if (keywords.length) tooltip.push(keywords.join("; "));
  if (guesses.length) tooltip.push(`The model's: ${guesses.join("; ")}`);
  tile.title = tooltip.join("\n");
  tile.ariaLabel = path;
  const chips = [
    ...keywords.map((keyword) => element("span", { class: "chip" }, leaf(keyword))),
    ...guesses.map((keyword) => element("span", { class: "chip guess" }, leaf(keyword))),
  ];
  if (isLabelled && !keywords.length) chips.push(element("span", { class: "muted" }, `no ${noun} applies`));
  if (is_simulated) chips.push(element("span", { class: "muted simulated" }, "simulated"));
  const [day, time] = taken?.split(" ") ?? [];
  const date = element("time", { class: "muted" }, element("span", {}, `${shortDay(day)} `), time);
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

/** @param {string} keyword A tile has room for its last level, such as a place's town. The tooltip has all of it. */
function leaf(keyword) {
  return keyword.slice(keyword.lastIndexOf("|") + 1);
}
