// A grid of photos that grows as it is scrolled, and the selection in it.

import { element } from "../shared/dom.js";
import { photoUrl } from "../shared/server.js";
import { drawStackMark } from "./caption.js";
import { Captions } from "./captions.js";
import { Sightings } from "./sightings.js";
import { Stacks } from "./stacks.js";

/** @typedef {{ before: number, text: string }} Divider It ends the results, before the photo that it names. */

/**
 * @typedef {object} Listeners
 * @property {() => void} onSelect Also called when the guesses under the selection may have changed.
 * @property {(index: number) => void} onDoubleClick
 * @property {(index: number) => void} onEnter
 * @property {(error: unknown) => void} onFailure
 */

const TILES_AT_A_TIME = 72;

export class Grid {
  /** @type {number[]} */
  photos = [];
  /** @type {Set<number>} */
  selected = new Set();
  stacks = new Stacks([]);
  /** @type {number[]} With those that closed stacks hide. */
  #allPhotos = [];
  /** @type {Divider | null} */
  #divider = null;
  /** @type {Map<number, string>} */
  #badges = new Map();
  /** @type {HTMLElement[]} Those made so far, in the order of `photos`. */
  #tiles = [];
  /** The index from which Shift selects a range. */
  #anchor = 0;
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
    this.captions = new Captions((photo) => this.stacks.behind(photo), {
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
   * @param {{ stacks?: number[][], divider?: Divider | null }} arrangement
   */
  show(photos, version = 0, badges = [], { stacks = [], divider = null } = {}) {
    this.#version = version;
    this.seen.keepOnly(photos);
    this.captions.clear();
    this.stacks = new Stacks(stacks);
    this.#allPhotos = photos;
    this.#divider = divider;
    this.photos = stacks.length ? this.stacks.tiles(photos) : photos;
    this.#badges = new Map(badges.map((badge, index) => [photos[index], badge]));
    this.#anchor = 0;
    this.#tiles = [];
    this.#node.replaceChildren();
    this.#node.scrollTop = 0;
    this.#grow();
    this.select([]);
  }

  /** @param {Iterable<number>} photos */
  select(photos) {
    this.selected = new Set(photos);
    for (const [index, tile] of this.#tiles.entries()) {
      tile.setAttribute("aria-selected", String(this.selected.has(this.photos[index])));
    }
    this.#listeners.onSelect();
  }

  /** The selected photos in the grid's order, with all the shots of a closed stack. */
  get selectedShots() {
    return this.photos.filter((photo) => this.selected.has(photo)).flatMap((photo) => this.stacks.behind(photo));
  }

  /**
   * Open out the stack of a photo, or close it. A closed stack is selected only if all its shots were.
   * @param {number} photo
   */
  toggleStack(photo) {
    const shots = new Set(this.selectedShots);
    const unmade = this.photos.length - this.#tiles.length;
    const tileOf = new Map(this.#tiles.map((tile, index) => [this.photos[index], tile]));
    const { scrollTop } = this.#node;
    this.stacks.toggle(photo);
    this.photos = this.stacks.tiles(this.#allPhotos);
    const made = this.photos.slice(0, Math.max(this.photos.length - unmade, this.#tiles.length));
    this.#tiles = [];
    this.#node.replaceChildren();
    this.#append(made.map((each) => tileOf.get(each) ?? this.#makeTile(each)));
    this.#node.scrollTop = scrollTop;
    for (const tile of this.#tiles) this.captions.draw(tile);
    this.captions.fetch(this.#tiles.filter((_, index) => !tileOf.has(made[index])));
    this.select(this.photos.filter((each) => this.stacks.behind(each).every((shot) => shots.has(shot))));
    this.#moveTo(this.photos.indexOf(this.stacks.behind(photo)[0]));
  }

  /** @param {number} index */
  focus(index) {
    while (this.#tiles.length <= Math.min(index, this.photos.length - 1)) this.#grow();
    const tile = this.#tiles[index];
    if (!tile) return;
    for (const other of this.#tiles) other.tabIndex = other === tile ? 0 : -1;
    tile.focus();
  }

  /** Fetch every tile's keywords again: any answer may change the model's keywords for any photo. */
  async refresh() {
    await this.captions.fetch(this.#tiles);
    this.#version = this.captions.of(this.photos[0])?.version ?? this.#version;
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

  #grow() {
    const start = this.#tiles.length;
    const photos = this.photos.slice(start, start + TILES_AT_A_TIME);
    const tiles = photos.map((photo) => this.#makeTile(photo));
    this.#append(tiles);
    this.captions.fetch(tiles);
  }

  /** @param {HTMLElement[]} tiles */
  #append(tiles) {
    this.#lastTileWatcher.disconnect();
    if (!tiles.length) return;
    this.#tiles.push(...tiles);
    for (const tile of tiles) {
      const photo = Number(tile.dataset.photo);
      if (photo === this.#divider?.before) {
        this.#node.append(element("p", { class: "divider muted", "aria-hidden": true }, this.#divider.text));
      }
      drawStackMark(tile, this.stacks.placeOf(photo), () => this.toggleStack(photo));
      this.#node.append(tile);
    }
    this.#lastTileWatcher.observe(tiles[tiles.length - 1]);
  }

  /** @param {number} photo */
  #makeTile(photo) {
    const index = () => this.photos.indexOf(photo); // a stack that opens moves the tiles after it
    const attributes = {
      class: "tile",
      role: "option",
      tabindex: photo === this.photos[0] ? 0 : -1,
      "aria-selected": this.selected.has(photo),
      "aria-label": "Photo",
      "data-photo": photo,
    };
    const src = photoUrl(this.#project, photo, "thumbnail");
    const thumbnail = element("img", { src, alt: "", loading: "lazy", draggable: false });
    const score = this.#badges.get(photo) ?? "";
    const badge = score && element("span", { class: "score" }, score);
    const tile = element("div", attributes, thumbnail, element("p"), badge);
    tile.onclick = (event) => (event.shiftKey ? this.#selectRangeTo(index()) : this.#toggle(index()));
    tile.ondblclick = () => this.#listeners.onDoubleClick(index());
    tile.onkeydown = (event) => this.#onKey(event, index());
    return tile;
  }

  /** @param {number} index */
  #toggle(index) {
    this.#anchor = index;
    this.#setRangeTo(index, !this.selected.has(this.photos[index]));
  }

  /**
   * Give a range the state of the photo that was clicked before it.
   * @param {number} index
   */
  #selectRangeTo(index) {
    this.#setRangeTo(index, this.selected.has(this.photos[this.#anchor]) || !this.selected.size);
  }

  /**
   * @param {number} index
   * @param {boolean} isSelected
   */
  #setRangeTo(index, isSelected) {
    const first = Math.min(this.#anchor, index);
    const last = Math.max(this.#anchor, index);
    for (const photo of this.photos.slice(first, last + 1)) {
      if (isSelected) this.selected.add(photo);
      else this.selected.delete(photo);
    }
    this.select(this.selected);
    this.focus(index);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #onKey(event, index) {
    const command = this.#commandFor(event, index);
    if (!command) return;
    event.preventDefault();
    const isHeldEnter = event.key === "Enter" && event.repeat;
    if (!isHeldEnter) command();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #commandFor({ key, shiftKey, ctrlKey, metaKey }, index) {
    if (key === " ") return () => this.#toggle(index);
    if (key === "Enter") return () => this.#listeners.onEnter(index);
    if (key === "Escape") return () => this.select([]);
    if (key === "a" && (ctrlKey || metaKey)) return () => this.select(this.photos.slice(0, this.#resultCount));
    const photo = this.photos[index];
    if (key === "s" && !ctrlKey && !metaKey && this.stacks.placeOf(photo)) return () => this.toggleStack(photo);
    const columns = getComputedStyle(this.#node).gridTemplateColumns.split(" ").length;
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[key];
    if (!step || this.photos[index + step] === undefined) return null;
    return shiftKey ? () => this.#selectRangeTo(index + step) : () => this.#moveTo(index + step);
  }

  /** The number of tiles above the divider. */
  get #resultCount() {
    return this.#divider ? this.photos.indexOf(this.#divider.before) : this.photos.length;
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#anchor = index;
    this.focus(index);
  }
}
