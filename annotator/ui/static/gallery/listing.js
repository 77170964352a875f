// The photos of a grid in their order, under their headings, and which of them are selected. It knows no DOM.

import { Stacks } from "./stacks.js";

/** @typedef {{ before: number, text: string }} Divider It ends the results, before the photo that it names. */
/** @typedef {{ date: string | null, photos: number[] }} Day */
/** @typedef {{ stacks?: number[][], divider?: Divider | null, days?: Day[] }} Arrangement */

export class Listing {
  /** @type {Set<number>} Of `photos`. */
  selected = new Set();
  /** The index from which Shift selects a range. */
  anchor = 0;
  /** With those that closed stacks hide. */
  #shots;
  /** @type {Map<number, Day>} By photo. */
  #days = new Map();

  /**
   * @param {number[]} photos
   * @param {Arrangement} arrangement
   */
  constructor(photos, { stacks = [], divider = null, days = [] } = {}) {
    this.#shots = photos;
    this.stacks = new Stacks(stacks);
    this.divider = divider;
    /** Those that have a tile, be it made yet or not. */
    this.photos = this.stacks.tiles(photos);
    for (const day of days) {
      for (const photo of day.photos) this.#days.set(photo, day);
    }
  }

  /** The photos in the grid's order, with all the shots of a closed stack. */
  get shots() {
    return this.photos.flatMap((photo) => this.stacks.behind(photo));
  }

  get selectedShots() {
    return this.photos.filter((photo) => this.selected.has(photo)).flatMap((photo) => this.stacks.behind(photo));
  }

  /** @param {Iterable<number>} photos */
  select(photos) {
    this.selected = new Set(photos);
  }

  /** Select all that is above the divider. */
  selectResults() {
    this.select(this.divider ? this.photos.slice(0, this.photos.indexOf(this.divider.before)) : this.photos);
  }

  /** @param {number} index */
  toggle(index) {
    this.anchor = index;
    this.#set([this.photos[index]], !this.selected.has(this.photos[index]));
  }

  /**
   * Give a range the state of the photo that was clicked before it.
   * @param {number} index
   */
  selectRangeTo(index) {
    const range = this.photos.slice(Math.min(this.anchor, index), Math.max(this.anchor, index) + 1);
    this.#set(range, this.selected.has(this.photos[this.anchor]) || !this.selected.size);
  }

  /** @param {number} photo */
  dayOf(photo) {
    return this.#days.get(photo);
  }

  /** @param {Day} day */
  isSelected(day) {
    return this.stacks.tiles(day.photos).every((photo) => this.selected.has(photo));
  }

  /** @param {Day} day It is added to the selection, or taken out if all of it is in. */
  toggleDay(day) {
    this.#set(this.stacks.tiles(day.photos), !this.isSelected(day));
  }

  /**
   * Open out the stack of a photo, or close it. A closed stack is selected only if all its shots were.
   * @param {number} photo
   */
  toggleStack(photo) {
    const shots = new Set(this.selectedShots);
    this.stacks.toggle(photo);
    this.photos = this.stacks.tiles(this.#shots);
    this.select(this.photos.filter((each) => this.stacks.behind(each).every((shot) => shots.has(shot))));
  }

  /**
   * The index of the tile that an arrow key leads to, if there is one.
   * @param {number} index
   * @param {string} key
   * @param {number} columns
   */
  beside(index, key, columns) {
    const rows = this.#rowStarts(columns, index + 2 * columns);
    const row = rows.findLastIndex((start) => start <= index);
    const inRow = (/** @type {number} */ other) => Math.min(rows[other] + index - rows[row], rows[other + 1] - 1);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, ArrowUp: inRow(row - 1), ArrowDown: inRow(row + 1) }[
      key
    ];
    return target !== undefined && target in this.photos ? target : null;
  }

  /**
   * The index of each row's first tile as far as `last`, and then the end. A heading or the divider begins a new row.
   * @param {number} columns
   * @param {number} last
   */
  #rowStarts(columns, last) {
    const photos = this.photos.slice(0, last);
    /** @type {number[]} */
    const starts = [];
    for (const [index, photo] of photos.entries()) {
      const isHeaded = photo === this.divider?.before || photo === this.dayOf(photo)?.photos[0];
      if (isHeaded || index - (starts.at(-1) ?? -columns) === columns) starts.push(index);
    }
    return [...starts, photos.length];
  }

  /**
   * @param {number[]} photos
   * @param {boolean} isSelected
   */
  #set(photos, isSelected) {
    for (const photo of photos) {
      if (isSelected) this.selected.add(photo);
      else this.selected.delete(photo);
    }
  }
}
