// A grid of photos that grows as it is scrolled, and the selection in it.

import { element } from "../shared/dom.js";
import { call, photoUrl } from "../shared/server.js";
import { drawCaption } from "./caption.js";

/**
 * @typedef {object} Listeners
 * @property {() => void} onSelect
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
  /** Whether the model's keywords are shown beside a complete label too. */
  showsDoubts = false;
  /** @type {string[]} */
  #badges = [];
  /** @type {HTMLElement[]} Those made so far, in the order of `photos`. */
  #tiles = [];
  /** The index from which Shift selects a range. */
  #anchor = 0;
  /** The version of the answers from which the photos were picked, or that of the latest refresh. */
  #version = 0;
  /** @type {Map<number, number>} The version that each photo's caption shows. */
  #captionVersions = new Map();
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
   */
  show(photos, version = 0, badges = []) {
    this.#version = version;
    this.#captionVersions = new Map();
    this.photos = photos;
    this.#badges = badges;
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

  /** @param {number} index */
  focus(index) {
    if (index >= this.#tiles.length) this.#grow();
    const tile = this.#tiles[index];
    if (!tile) return;
    for (const other of this.#tiles) other.tabIndex = other === tile ? 0 : -1;
    tile.focus();
  }

  /** Fetch every tile's keywords again: any answer may change the model's keywords for any photo. */
  async refresh() {
    await this.#fetchCaptions(this.#tiles);
    this.#version = this.#captionVersions.get(this.photos[0]) ?? this.#version;
  }

  /**
   * The versions of the answers that are on screen for some photos, as an edit names them.
   * @param {number[]} photos
   */
  basesOf(photos) {
    const named = new Set(photos);
    return { base: this.#version, bases: [...this.#captionVersions].filter(([photo]) => named.has(photo)) };
  }

  /** The photos whose pictures can be seen, once every tile's has loaded or failed to. */
  async visiblePhotos() {
    const photos = this.photos;
    const decodings = [...this.#node.querySelectorAll("img")].map((picture) => {
      picture.loading = "eager";
      return picture.decode();
    });
    const results = await Promise.allSettled(decodings);
    return photos.filter((_, index) => results[index]?.status === "fulfilled");
  }

  #grow() {
    const start = this.#tiles.length;
    const photos = this.photos.slice(start, start + TILES_AT_A_TIME);
    const tiles = photos.map((photo, offset) => this.#makeTile(photo, start + offset));
    this.#lastTileWatcher.disconnect();
    if (!tiles.length) return;
    this.#tiles.push(...tiles);
    this.#node.append(...tiles);
    this.#lastTileWatcher.observe(tiles[tiles.length - 1]);
    this.#fetchCaptions(tiles);
  }

  /**
   * @param {number} photo
   * @param {number} index
   */
  #makeTile(photo, index) {
    const attributes = {
      class: "tile",
      role: "option",
      tabindex: index === 0 ? 0 : -1,
      "aria-selected": this.selected.has(photo),
      "aria-label": "Photo",
      "data-photo": photo,
    };
    const src = photoUrl(this.#project, photo, "thumbnail");
    const thumbnail = element("img", { src, alt: "", loading: "lazy", draggable: false });
    const badge = this.#badges[index] && element("span", { class: "score" }, this.#badges[index]);
    const tile = element("div", attributes, thumbnail, element("p"), badge);
    tile.onclick = (event) => (event.shiftKey ? this.#selectRangeTo(index) : this.#toggle(index));
    tile.ondblclick = () => this.#listeners.onDoubleClick(index);
    tile.onkeydown = (event) => this.#onKey(event, index);
    return tile;
  }

  /** @param {HTMLElement[]} tiles */
  async #fetchCaptions(tiles) {
    const tileOf = new Map(tiles.map((tile) => [Number(tile.dataset.photo), tile]));
    try {
      const captions = await call("tiles", { photos: [...tileOf.keys()], doubts: this.showsDoubts });
      for (const caption of captions) {
        const tile = tileOf.get(caption.photo);
        const isOvertaken = caption.version < (this.#captionVersions.get(caption.photo) ?? 0);
        if (!tile?.isConnected || isOvertaken) continue;
        drawCaption(tile, caption);
        this.#captionVersions.set(caption.photo, caption.version);
      }
    } catch (error) {
      this.#listeners.onFailure(error);
    }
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
    if (key === "a" && (ctrlKey || metaKey)) return () => this.select(this.photos);
    const columns = getComputedStyle(this.#node).gridTemplateColumns.split(" ").length;
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[key];
    if (!step || this.photos[index + step] === undefined) return null;
    return shiftKey ? () => this.#selectRangeTo(index + step) : () => this.#moveTo(index + step);
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#anchor = index;
    this.focus(index);
  }
}
