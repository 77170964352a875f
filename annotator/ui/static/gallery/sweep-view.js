// What a sweep draws around its tiles and on them.

import { element } from "../shared/dom.js";
import { isMeant } from "../shared/intent.js";
import { counted } from "../shared/words.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Answer, SweepAnswers } from "./sweep-answers.js" */
/** @import { NextStep, SweepGrid } from "./types.js" */

const NONE = "none of them";

/**
 * @param {Parts} parts
 * @param {SweepAnswers} answers
 * @param {string} meaning
 * @param {boolean} isNew Whether the grid before was about another keyword.
 */
export function drawQuestion(parts, { grid, isMixed }, meaning, isNew) {
  const { question, keyword } = grid;
  const heading = parts.get("#question");
  const name = element("mark", { class: isNew ? "changed" : "" }, `“${keyword}”`);
  if (isMixed) heading.replaceChildren("Is each of these named right?");
  else if (keyword === null) heading.replaceChildren(`No ${question.group} here?`);
  else heading.replaceChildren(question.group === null ? "Which show " : "Are these all ", name, "?");
  parts.get("#meaning").textContent = isMixed ? "" : meaning;
}

/**
 * A group's menu of grids, and its buttons that move photos.
 * @param {Parts} parts
 * @param {SweepAnswers} answers
 * @param {{ show: (answer: Answer) => void, moveTo: (answer: Answer) => void }} listeners
 */
export function drawClasses(parts, answers, { show, moveTo }) {
  const { choices, grid } = answers;
  const menu = parts.find("#class", HTMLSelectElement);
  const options = choices.map((answer, index) => {
    const left = grid.left_by_class.at(index);
    const option = element("option", {}, `${answer ?? NONE}${left === undefined ? "" : ` (${left})`}`);
    option.disabled = left === 0;
    return option;
  });
  menu.replaceChildren(...options);
  menu.selectedIndex = choices.indexOf(grid.keyword);
  menu.onchange = () => show(choices[menu.selectedIndex]);
  const buttons = choices.map((answer) => {
    const key = answers.keyOf(answer);
    const button = element("button", {}, key && element("kbd", {}, key), ` ${answer ?? NONE}`);
    button.onmousedown = (event) => event.preventDefault(); // the tile keeps the focus
    button.onclick = (click) => isMeant(click, answers.shownAt) && moveTo(answer);
    return button;
  });
  parts.get("#classes").replaceChildren(element("span", { class: "muted" }, "Move to"), ...buttons);
}

/**
 * Name the class on each tile that has been moved, and on all where they have several.
 * @param {Parts} parts
 * @param {SweepAnswers} answers
 */
export function drawMoves(parts, answers) {
  for (const photo of answers.photos) {
    const tile = parts.get(`#grid [data-photo="${photo}"]`);
    const name = answers.of(photo) ?? NONE;
    tile.querySelector(".named")?.remove();
    if (answers.isMoved(photo)) tile.append(element("span", { class: "named moved" }, `→ ${name}`));
    else if (answers.isMixed) tile.append(element("span", { class: "named" }, name));
  }
}

/**
 * @param {Parts} parts
 * @param {NextStep} step One that is no grid.
 * @param {() => void} onContinue
 */
export function drawOnward(parts, { destination, title, why, time_left, can_continue }, onContinue) {
  parts.get("#question").textContent = "Next step";
  parts.get("#meaning").textContent = "";
  parts.get("#onward h2").textContent = title;
  parts.get("#onward p").textContent = `${why} ${time_left}`;
  parts.get("#onward").hidden = false;
  const button = parts.button("#continue");
  button.hidden = !can_continue;
  button.textContent = destination === "export" ? "Continue to Export" : "Continue";
  button.onclick = onContinue;
  button.focus();
}

/** @param {SweepGrid} grid */
export function advice({ question }) {
  if (question.group === null) return "Tick those that show it, untick the others, then confirm.";
  return "Pick the wrong ones and move them, then confirm.";
}

/** @param {SweepGrid} grid One of a sweep that a person has asked for. */
export function progressLine(grid) {
  const { question, left, found, test_photos, folder } = grid;
  const there = folder && ` in ${folder}`;
  if (question.group !== null) {
    if (!left) return `Every photo${there} has an answer for ${question.group}.`;
    return `The most doubtful come first. ${advice(grid)} ${counted(left, "photo")} left${there}.`;
  }
  const leftOut = test_photos
    ? ` The sweep leaves out ${counted(test_photos, "test photo")}, kept for scoring the model.`
    : "";
  if (!left) return `No photo is left to ask about${there}. ${counted(found, "photo")} found.${leftOut}`;
  const rest = `${left.toLocaleString("en")} not asked yet${there}`;
  return `${advice(grid)} ${found} found, ${rest}. Finish when a grid has none.${leftOut}`;
}
