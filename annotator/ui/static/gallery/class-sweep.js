// A one-of group's sweep: the photos that are guessed as one class, of which the wrong ones are moved to another.

import { element } from "../shared/dom.js";
import { isMeant } from "../shared/intent.js";
import { call, newId } from "../shared/server.js";
import { counted, percent } from "../shared/words.js";

/** @import { GalleryPage } from "./gallery.js" */
/** @import { ClassGrid } from "./types.js" */

const NONE = "none of them";
const NUMBER_KEYS = 9;

/** A class is an index into the members. The one past their end is "none of them". */
export class ClassSweep {
  #page;
  /** @type {ClassGrid | null} */
  #current = null;
  /** @type {Map<number, number>} The class of each photo that Confirm answers: none until the pictures are shown. */
  #classes = new Map();
  /** @type {number | null} */
  #shownAt = null;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    page.parts.get("#grid").addEventListener("keydown", (event) => this.#onKey(event));
    const menu = page.parts.find("#class", HTMLSelectElement);
    menu.onchange = () => this.#showClass(menu.selectedIndex);
  }

  get isOn() {
    return this.#current !== null;
  }

  get shownAt() {
    return this.#shownAt;
  }

  /**
   * Show the grid of a member, or that of none of its group.
   * @param {string} member
   * @param {{ ofNone?: boolean, note?: string }} options The note ends the line above the grid.
   */
  async show(member, { ofNone = false, note = "" } = {}) {
    const { grid, loader } = this.#page;
    this.#classes = new Map();
    this.#shownAt = null;
    grid.show([]);
    const reply = await loader.load(call("classes", { member, of_none: ofNone }));
    if (!reply) return;
    this.#current = reply;
    this.#drawHeading(reply, note);
    grid.show(reply.photos, reply.version, reply.chances.map(percent));
    this.#page.closeUps.show(reply.members[reply.shown]);
    grid.focus(0);
    const visible = await grid.visiblePhotos();
    if (this.#current !== reply) return;
    this.#classes = new Map(visible.map((photo) => [photo, reply.shown]));
    this.#shownAt = performance.now();
    this.#page.sweep.draw();
  }

  /** Go on with the class that is on screen. */
  async showNextGrid() {
    await this.#showClass(this.#current?.shown ?? 0);
  }

  end() {
    this.#current = null;
    this.#page.frame.classList.remove("by-class");
  }

  /** Save every photo's class. Returns whether there was anything to save. */
  async save() {
    const { changes } = this.#page;
    if (!this.#current || this.#shownAt === null || !this.#answers.length || changes.isSaving) return false;
    const { members, version } = this.#current;
    /** @type {[number, string | null][]} */
    const photos = this.#answers.map(([photo, index]) => [photo, members[index] ?? null]);
    const seconds = (performance.now() - this.#shownAt) / 1000;
    await changes.send({ sorting: { id: newId(), members, photos, base: version, seconds } });
    return true;
  }

  /** @param {number} photo One that has been answered in the large view, which Confirm must not answer again. */
  leaveOut(photo) {
    if (!this.#classes.delete(photo)) return;
    this.#mark(photo, "answered");
    this.#page.sweep.draw();
  }

  /** What Confirm would save, in words; empty if nothing. */
  get outcome() {
    const answers = this.#answers;
    const moved = answers.filter(([, index]) => index !== this.#current?.shown).length;
    return answers.length ? `${answers.length - moved} stay, ${moved} moved` : "";
  }

  /** The photos that have been seen, each with its class. */
  get #answers() {
    return [...this.#classes].filter(([photo]) => this.#page.grid.seen.has(photo));
  }

  /** @param {number} index */
  async #showClass(index) {
    const members = this.#current?.members;
    if (members) await this.show(members[index] ?? members[0], { ofNone: index === members.length });
  }

  /**
   * @param {ClassGrid} reply
   * @param {string} note
   */
  #drawHeading({ group, members, shown, left }, note) {
    const { parts, frame, keywords } = this.#page;
    const names = [...members, NONE];
    const total = left.reduce((sum, count) => sum + count);
    frame.classList.add("by-class");
    parts.get("#question").textContent = members[shown] ? `Are these all “${members[shown]}”?` : `No ${group} here?`;
    parts.get("#meaning").textContent = keywords.meanings.get(members[shown]) ?? "";
    const advice = `The most doubtful come first. Move the wrong ones, then confirm. ${counted(total, "photo")} left.`;
    this.#page.showSummary(total ? `${advice} ${note}` : `Every photo has an answer for ${group}.`);
    const menu = parts.find("#class", HTMLSelectElement);
    const options = names.map((name, index) => element("option", {}, `${name} (${left[index]})`));
    for (const [index, option] of options.entries()) option.disabled = !left[index];
    menu.replaceChildren(...options);
    menu.selectedIndex = shown;
    const buttons = names.map((name, index) => {
      const key = keyOf(index, members);
      const button = element("button", {}, key && element("kbd", {}, key), ` ${name}`);
      button.onmousedown = (event) => event.preventDefault(); // the tile keeps the focus
      button.onclick = (click) => isMeant(click, this.#shownAt) && this.#moveTo(index);
      return button;
    });
    parts.get("#classes").replaceChildren(element("span", { class: "muted" }, "Move to"), ...buttons);
  }

  /**
   * Give a class to the selected photos, or else to the one that the arrows are on.
   * @param {number} index
   */
  #moveTo(index) {
    if (!this.#current) return;
    const { grid, parts } = this.#page;
    const { members, shown } = this.#current;
    const focused = parts.get("#grid").querySelector(".tile[tabindex='0']")?.getAttribute("data-photo");
    const photos = grid.selected.size ? [...grid.selected] : [Number(focused)];
    for (const photo of photos.filter((each) => this.#classes.has(each))) {
      this.#classes.set(photo, index);
      this.#mark(photo, index === shown ? "" : `→ ${members[index] ?? NONE}`);
    }
    grid.select([]);
  }

  /**
   * @param {number} photo
   * @param {string} text Empty for a photo that stays in the grid's class.
   */
  #mark(photo, text) {
    const tile = this.#page.parts.get(`#grid [data-photo="${photo}"]`);
    tile.querySelector(".moved")?.remove();
    if (text) tile.append(element("span", { class: "moved clipped" }, text));
  }

  /** @param {KeyboardEvent} event */
  #onKey({ key, repeat, ctrlKey, metaKey, altKey }) {
    if (!this.#current || repeat || ctrlKey || metaKey || altKey) return;
    const { members } = this.#current;
    const index = [...members, NONE].findIndex((_, each) => keyOf(each, members) === key);
    if (index >= 0) this.#moveTo(index);
  }
}

/**
 * The key of a class; empty for a member past the ninth.
 * @param {number} index
 * @param {string[]} members
 */
function keyOf(index, members) {
  if (index === members.length) return "0";
  return index < NUMBER_KEYS ? String(index + 1) : "";
}
