// The large photo: loaded ahead of its turn, and zoomable.

import { element } from "../shared/dom.js";
import { photoUrl } from "../shared/server.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Card } from "./card.js" */
/** @typedef {{ image: HTMLImageElement, isReady: boolean, failedAt: number | null }} Picture */

const MAX_ZOOM = 8;
const CLICK_ZOOM = 2.5;
const WHEEL_PIXELS = 400;
const RETRY_MS = 2000;

export class Stage {
  #frame;
  #project;
  #onLoad;
  /** @type {Map<number, Picture>} */
  #pictures = new Map();
  /** @type {number | undefined} The card's photo. */
  #asked;
  /** @type {number | undefined} The one on screen. */
  #photo;
  #zoom = 1;

  /**
   * @param {Parts} parts
   * @param {string} project
   * @param {() => void} onLoad Called when the current photo has loaded, or has failed to.
   */
  constructor(parts, project, onLoad) {
    this.#frame = parts.get("#photo");
    this.#project = project;
    this.#onLoad = onLoad;
    this.#frame.onclick = () => this.toggleZoom();
    this.#frame.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / WHEEL_PIXELS));
    };
    const stage = parts.get(".stage");
    stage.onpointermove = ({ clientX, clientY }) => {
      const { left, top } = stage.getBoundingClientRect();
      this.#frame.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
    };
  }

  /**
   * Show a card's photo or a shot near it, and load those that may follow.
   * @param {Card | undefined} card
   * @param {number | undefined} viewed
   * @param {number[]} nearby
   */
  show(card, viewed, nearby) {
    const photos = new Set([viewed, card?.photo, ...nearby].filter((photo) => photo !== undefined));
    this.#pictures = new Map([...photos].map((photo) => [photo, this.#picture(photo)]));
    if (card?.photo !== this.#asked) this.resetZoom();
    this.#asked = card?.photo;
    this.#photo = viewed;
    const picture = viewed === undefined ? undefined : this.#pictures.get(viewed);
    const isOwn = card && card.photo === viewed;
    if (picture?.isReady) {
      if (this.#frame.firstChild !== picture.image) this.#frame.replaceChildren(picture.image);
      if (isOwn) this.#noteShown(card, picture.image);
      return;
    }
    if (isOwn && picture?.failedAt) card.hasFailedToLoad = true;
    this.#frame.replaceChildren();
  }

  toggleZoom() {
    this.#zoomTo(this.#zoom > 1 ? 1 : CLICK_ZOOM);
  }

  resetZoom() {
    this.#zoomTo(1);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#zoomTo(this.#zoom * factor);
  }

  /** @param {number} zoom */
  #zoomTo(zoom) {
    this.#zoom = Math.min(MAX_ZOOM, Math.max(1, zoom));
    const isZoomed = this.#zoom > 1;
    this.#frame.style.transform = `scale(${this.#zoom})`;
    this.#frame.classList.toggle("zoomed", isZoomed);
    const image = this.#frame.querySelector("img");
    if (!isZoomed || !image || this.#photo === undefined) return;
    const sharper = photoUrl(this.#project, this.#photo, "zoom");
    if (image.getAttribute("src") !== sharper) image.src = sharper;
  }

  /**
   * A card counts as shown from the first frame that has its picture.
   * @param {Card} card
   * @param {HTMLImageElement} image
   */
  #noteShown(card, image) {
    card.hasFailedToLoad = false;
    image.alt = card.offer.path;
    requestAnimationFrame(() => {
      if (image.isConnected) card.shownAt ??= performance.now();
    });
  }

  /**
   * A photo's picture, which starts to load unless it is at hand or has only just failed.
   * @param {number} photo
   */
  #picture(photo) {
    const known = this.#pictures.get(photo);
    const isDueForRetry = known?.failedAt && performance.now() - known.failedAt > RETRY_MS;
    if (known && !isDueForRetry) return known;
    const image = element("img", {
      src: photoUrl(this.#project, photo, "screen"),
      "data-photo": photo,
      alt: "A shot near it",
    });
    /** @type {Picture} */
    const picture = { image, isReady: false, failedAt: null };
    this.#load(photo, picture);
    return picture;
  }

  /**
   * @param {number} photo
   * @param {Picture} picture
   */
  async #load(photo, picture) {
    try {
      await picture.image.decode();
      picture.isReady = true;
    } catch {
      picture.failedAt = performance.now();
    }
    if (photo === this.#photo) this.#onLoad();
  }
}
