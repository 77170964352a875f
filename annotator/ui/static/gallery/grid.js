// Draws a listing as a grid that grows as it is scrolled, and passes clicks and keys on to it.

import { element } from "../shared/dom.js";
import { Captions } from "./captions.js";
import { Listing } from "./listing.js";
import { Sightings } from "./sightings.js";
import { drawStackMark, makeHeading, makeTile } from "./tile.js";

/** @import { Arrangement, Day } from "./listing.js" */

/**
 * @typedef {object} Listeners
 * @property {() => void} onSelect Also called when the guesses under the selection may have changed.
 * @property {(index: number) => void} onDoubleClick
 * @property {(index: number) => void} onEnter
 * @property {(error: unknown) => void} onFailure
 */

const TILES_AT_A_TIME = 72;

export class Grid {
  listing = new Listing([]);
  /** @type {Map<number, string>} */
  #badges = new Map();
  /** @type {HTMLElement[]} Those made so far, in the listing's order. */
  #tiles = [];
  /** @type {Map<Day, HTMLElement>} */
  #headings = new Map();
  /** The version of the answers from which the photos were picked, or that of the latest refresh. */
  #version = 0;
  #node;
  #project;
  #listeners;
  #lastTileWatcher;

  /**
   * @param {HTMLElement} node
   * @param {string} project
   * @param {Listeners} listeners
   */
  constructor(node, project, listeners) {
    this.#node = node;
    this.#project = project;
    this.#listeners = listeners;
    this.captions = new Captions((photo) => this.listing.stacks.behind(photo), {
      onDrawn: listeners.onSelect,
      onFailure: listeners.onFailure,
    });
    this.seen = new Sightings(listeners.onSelect);
    this.#lastTileWatcher = new IntersectionObserver(
      (sightings) => {
        if (sightings.at(-1)?.isIntersecting) this.#grow();
      },
      { root: node, rootMargin: "600px" },
    );
  }

  /**
   * @param {number[]} photos
   * @param {number} version Of the answers from which they were picked.
   * @param {string[]} badges A text for each photo's corner.
   * @param {Arrangement} arrangement
   */
  show(photos, version = 0, badges = [], arrangement = {}) {
    this.#version = version;
    this.seen.keepOnly(photos);
    this.captions.clear();
    this.listing = new Listing(photos, arrangement);
    this.#badges = new Map(badges.map((badge, index) => [photos[index], badge]));
    this.#empty();
    this.#node.scrollTop = 0;
    this.#grow();
    this.#tiles[0]?.setAttribute("tabindex", "0");
    this.#listeners.onSelect();
  }

  /** @param {Iterable<number>} photos */
  select(photos) {
    this.listing.select(photos);
    this.#showSelection();
  }

  /** @param {number} photo Its stack is opened out, or closed. */
  toggleStack(photo) {
    const { listing } = this;
    const unmade = listing.photos.length - this.#tiles.length;
    const tileOf = new Map(this.#tiles.map((tile, index) => [listing.photos[index], tile]));
    const { scrollTop } = this.#node;
    listing.toggleStack(photo);
    const made = listing.photos.slice(0, Math.max(listing.photos.length - unmade, this.#tiles.length));
    this.#empty();
    this.#append(made.map((each) => tileOf.get(each) ?? this.#makeTile(each)));
    this.#node.scrollTop = scrollTop;
    for (const tile of this.#tiles) this.captions.draw(tile);
    this.captions.fetch(this.#tiles.filter((_, index) => !tileOf.has(made[index])));
    this.#listeners.onSelect();
    this.#moveTo(listing.photos.indexOf(listing.stacks.behind(photo)[0]));
  }

  /** @param {number} index */
  focus(index) {
    while (this.#tiles.length <= Math.min(index, this.listing.photos.length - 1)) this.#grow();
    const tile = this.#tiles[index];
    if (!tile) return;
    for (const other of this.#tiles) other.tabIndex = other === tile ? 0 : -1;
    tile.focus();
  }

  /** Fetch every tile's keywords again: any answer may change the model's keywords for any photo. */
  async refresh() {
    await this.captions.fetch(this.#tiles);
    this.#version = this.captions.of(this.listing.photos[0])?.version ?? this.#version;
  }

  /**
   * The versions of the answers that are on screen for some photos, as an edit names them.
   * @param {number[]} photos
   */
  basesOf(photos) {
    const captions = photos.flatMap((photo) => this.captions.of(photo) ?? []);
    /** @type {[number, number][]} */
    const bases = captions.map(({ photo, version }) => [photo, version]);
    return { base: this.#version, bases };
  }

  /** The photos whose pictures can be seen, once every tile's has loaded or failed to. */
  visiblePhotos() {
    return this.seen.watch(this.#tiles);
  }

  #empty() {
    this.#tiles = [];
    this.#headings.clear();
    this.#node.replaceChildren();
  }

  #grow() {
    const start = this.#tiles.length;
    const tiles = this.listing.photos.slice(start, start + TILES_AT_A_TIME).map((photo) => this.#makeTile(photo));
    this.#append(tiles);
    this.captions.fetch(tiles);
  }

  /** @param {HTMLElement[]} tiles */
  #append(tiles) {
    const { divider, stacks } = this.listing;
    this.#lastTileWatcher.disconnect();
    if (!tiles.length) return;
    this.#tiles.push(...tiles);
    for (const tile of tiles) {
      const photo = Number(tile.dataset.photo);
      const day = this.listing.dayOf(photo);
      if (day && !this.#headings.has(day)) this.#appendHeading(day);
      if (photo === divider?.before) {
        this.#node.append(element("p", { class: "divider muted", "aria-hidden": true }, divider.text));
      }
      drawStackMark(tile, stacks.placeOf(photo), () => this.toggleStack(photo));
      this.#node.append(tile);
    }
    this.#markSelected();
    this.#lastTileWatcher.observe(tiles[tiles.length - 1]);
  }

  /** @param {Day} day */
  #appendHeading(day) {
    const heading = makeHeading(day);
    heading.onclick = () => this.#change(this.listing.photos.indexOf(day.photos[0]), () => this.listing.toggleDay(day));
    this.#headings.set(day, heading);
    this.#node.append(heading);
  }

  /** @param {number} photo */
  #makeTile(photo) {
    const { listing } = this;
    const index = () => listing.photos.indexOf(photo); // a stack that opens moves the tiles after it
    const tile = makeTile(this.#project, photo, this.#badges.get(photo) ?? "");
    tile.onclick = ({ shiftKey }) => {
      this.#change(index(), (at) => (shiftKey ? listing.selectRangeTo(at) : listing.toggle(at)));
    };
    tile.ondblclick = () => this.#listeners.onDoubleClick(index());
    tile.onkeydown = (event) => {
      const command = this.#commandFor(event, index());
      if (!command) return;
      event.preventDefault();
      const isHeldEnter = event.key === "Enter" && event.repeat;
      if (!isHeldEnter) command();
    };
    return tile;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #commandFor({ key, shiftKey, ctrlKey, metaKey }, index) {
    const { listing } = this;
    const photo = listing.photos[index];
    const day = listing.dayOf(photo);
    const isPlain = !ctrlKey && !metaKey;
    if (key === " ") return () => this.#change(index, () => listing.toggle(index));
    if (key === "Enter") return () => this.#listeners.onEnter(index);
    if (key === "Escape") return () => this.select([]);
    if (key === "a" && !isPlain) return () => this.#change(index, () => listing.selectResults());
    if (key === "d" && isPlain && day) return () => this.#change(index, () => listing.toggleDay(day));
    if (key === "s" && isPlain && listing.stacks.placeOf(photo)) return () => this.toggleStack(photo);
    const next = listing.beside(index, key, getComputedStyle(this.#node).gridTemplateColumns.split(" ").length);
    if (next === null) return null;
    return shiftKey ? () => this.#change(next, () => listing.selectRangeTo(next)) : () => this.#moveTo(next);
  }

  /**
   * @param {number} index The tile that has the focus afterwards.
   * @param {(index: number) => void} changeSelection
   */
  #change(index, changeSelection) {
    changeSelection(index);
    this.#showSelection();
    this.focus(index);
  }

  /** @param {number} index */
  #moveTo(index) {
    this.listing.anchor = index;
    this.focus(index);
  }

  #showSelection() {
    this.#markSelected();
    this.#listeners.onSelect();
  }

  #markSelected() {
    const { listing } = this;
    for (const tile of this.#tiles) tile.ariaSelected = String(listing.selected.has(Number(tile.dataset.photo)));
    for (const [day, heading] of this.#headings) heading.ariaSelected = String(listing.isSelected(day));
  }
}
