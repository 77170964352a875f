// A sweep's tiles, zoomed to the part that speaks for its keyword. The whole photo stays in the tile's corner.

import { element } from "../shared/dom.js";
import { call, photoUrl } from "../shared/server.js";

/** @import { GalleryPage } from "./gallery.js" */

const STORAGE_KEY = "annotatorCloseUps";

export class CloseUps {
  #page;
  #button;
  #isOn = localStorage.getItem(STORAGE_KEY) === "on";
  /** @type {string | undefined} That of the grid on screen. The grid for none of a group's classes has none. */
  #keyword;

  /** @param {GalleryPage} page */
  constructor(page) {
    this.#page = page;
    this.#button = page.parts.button("#close-ups");
    this.#button.hidden = !page.data.shows_where;
    this.#button.onmousedown = (event) => event.preventDefault(); // the tile keeps the focus
    this.#button.onclick = () => this.#toggle();
    this.#drawSwitch();
  }

  /** @param {string | undefined} keyword What the tiles that have just been made are asked about. */
  show(keyword) {
    this.#keyword = keyword;
    this.#page.parts.get("#close-ups small").textContent = "";
    if (this.#isOn && this.#page.data.shows_where) this.#page.attempt(this.#zoomTiles());
  }

  /** @param {KeyboardEvent} event */
  onKey({ key, repeat, ctrlKey, metaKey, altKey }) {
    const { sweep, editor } = this.#page;
    if (repeat || ctrlKey || metaKey || altKey || !sweep.isUnderWay || editor.isOpen) return;
    if (key.toLowerCase() === "z") this.#toggle();
  }

  #toggle() {
    this.#isOn = !this.#isOn;
    localStorage.setItem(STORAGE_KEY, this.#isOn ? "on" : "off");
    this.#drawSwitch();
    for (const canvas of this.#page.parts.get("#grid").querySelectorAll("canvas")) canvas.remove();
    this.show(this.#keyword);
  }

  #drawSwitch() {
    this.#button.ariaPressed = String(this.#isOn);
    this.#button.classList.toggle("set", this.#isOn);
  }

  async #zoomTiles() {
    const tiles = [...this.#page.parts.get("#grid").querySelectorAll(".tile")];
    if (!this.#keyword || !tiles.length) return;
    const photos = tiles.map((tile) => Number(tile.getAttribute("data-photo")));
    const boxes = await call("close_ups", { photos, keyword: this.#keyword });
    if (this.#isOn && !boxes.some(Boolean)) this.#page.parts.get("#close-ups small").textContent = " (none here)";
    const zooms = boxes.map((box, index) => box && this.#zoom(tiles[index], photos[index], box));
    await Promise.allSettled(zooms); // a tile whose larger picture fails keeps its thumbnail
  }

  /**
   * @param {Element} tile
   * @param {number} photo
   * @param {number[]} box
   */
  async #zoom(tile, photo, box) {
    if (!tile.isConnected) return;
    const picture = element("img", { src: photoUrl(this.#page.data.project, photo, "screen") });
    await picture.decode();
    if (!this.#isOn || !tile.isConnected || tile.querySelector("canvas")) return;
    const { x, y, width, height } = framed(box, picture, tile.clientWidth / tile.clientHeight);
    const scale = (devicePixelRatio * tile.clientWidth) / width;
    const canvas = element("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, x, y, width, height, 0, 0, canvas.width, canvas.height);
    tile.prepend(canvas);
  }
}

/**
 * The pixels to show: a box, widened to a tile's proportions as far as the picture allows.
 * @param {number[]} box Its left, top, right and bottom as fractions of the picture.
 * @param {{ naturalWidth: number, naturalHeight: number }} picture
 * @param {number} aspect The tile's width over its height.
 */
function framed([left, top, right, bottom], { naturalWidth, naturalHeight }, aspect) {
  const boxWidth = (right - left) * naturalWidth;
  const boxHeight = (bottom - top) * naturalHeight;
  const width = Math.min(naturalWidth, Math.max(boxWidth, boxHeight * aspect));
  const height = Math.min(naturalHeight, Math.max(boxHeight, boxWidth / aspect));
  return {
    x: startOf((left + right) / 2, width, naturalWidth),
    y: startOf((top + bottom) / 2, height, naturalHeight),
    width,
    height,
  };
}

/**
 * Where a stretch begins that is centred on a point, as nearly as it can be inside the whole.
 * @param {number} centre As a fraction of the whole.
 * @param {number} length
 * @param {number} whole
 */
function startOf(centre, length, whole) {
  return Math.min(whole - length, Math.max(0, centre * whole - length / 2));
}
