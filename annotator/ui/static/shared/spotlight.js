// Light up the part of a photo that speaks for a keyword, by dimming the rest.

import { element } from "./dom.js";
import { call } from "./server.js";

const CANVAS_SIDE = 900;
const SHADE_OPACITY = 0.68;

export class Spotlight {
  #frame;
  #shade = element("canvas", { class: "shade", "aria-hidden": true });
  #caption = element("p", { class: "shade-caption clipped" });
  /** @type {HTMLImageElement | null} The picture that `#lights` are for. */
  #picture = null;
  /** @type {Map<string, Promise<number[][] | null>>} By keyword. */
  #lights = new Map();
  /** Counts the wishes, so that a reply to an earlier one is dropped. */
  #turn = 0;

  /** @param {HTMLElement} frame It holds the picture, whose `data-photo` names the photo. */
  constructor(frame) {
    this.#frame = frame;
  }

  /** @param {string} keyword */
  async show(keyword) {
    const turn = ++this.#turn;
    const picture = this.#frame.querySelector("img");
    if (!picture?.naturalWidth) return;
    // A failure needs no report here, since whatever saves reports a lost server.
    const light = await this.#lightOf(picture, keyword).catch(() => undefined);
    if (turn !== this.#turn || !picture.isConnected) return;
    if (!this.#shade.isConnected) {
      this.hide();
      this.#frame.append(this.#shade, this.#caption);
      this.#shade.getBoundingClientRect(); // lays it out while it is clear, so that it fades in
    }
    if (light) paintShade(this.#shade, light, picture);
    const hasCaption = light !== undefined;
    if (hasCaption) this.#caption.textContent = `${light ? "This part" : "No one part"} speaks for “${keyword}”`;
    this.#shade.classList.toggle("on", Boolean(light));
    this.#caption.classList.toggle("on", hasCaption);
  }

  hide() {
    this.#turn += 1;
    this.#shade.classList.remove("on");
    this.#caption.classList.remove("on");
  }

  /**
   * @param {HTMLImageElement} picture
   * @param {string} keyword
   */
  #lightOf(picture, keyword) {
    if (picture !== this.#picture) this.#lights = new Map();
    this.#picture = picture;
    const lights = this.#lights;
    const light = lights.get(keyword) ?? call("where", { photo: Number(picture.dataset.photo), keyword });
    lights.set(keyword, light);
    light.catch(() => lights.delete(keyword));
    return light;
  }
}

/**
 * The canvas takes the picture's proportions, so that the page letterboxes and zooms both alike.
 * @param {HTMLCanvasElement} canvas
 * @param {number[][]} light Rows of cells, from 0 for dark to 1.
 * @param {HTMLImageElement} picture
 */
function paintShade(canvas, light, { naturalWidth, naturalHeight }) {
  const cells = new ImageData(light[0].length, light.length);
  for (const [index, value] of light.flat().entries()) cells.data[4 * index + 3] = 255 * SHADE_OPACITY * (1 - value);
  const small = element("canvas", { width: cells.width, height: cells.height });
  small.getContext("2d")?.putImageData(cells, 0, 0);
  const scale = CANVAS_SIDE / Math.max(naturalWidth, naturalHeight);
  canvas.width = Math.ceil(naturalWidth * scale);
  canvas.height = Math.ceil(naturalHeight * scale);
  const context = canvas.getContext("2d");
  if (!context) return;
  context.imageSmoothingQuality = "high";
  context.drawImage(small, 0, 0, canvas.width, canvas.height);
}
