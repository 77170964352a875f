// Fetching the keywords under the tiles, and knowing which of them are on screen.

import { call } from "../shared/server.js";
import { drawCaption } from "./caption.js";
import { noticingDelay } from "./loader.js";

/** @import { Tile } from "./types.js" */

export class Captions {
  /** Whether the model's keywords are shown beside a complete label too. */
  showsDoubts = false;
  /** @type {Map<number, Tile>} */
  #drawn = new Map();
  #listeners;

  /** @param {{ onDrawn: () => void, onFailure: (error: unknown) => void }} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /** @param {number} photo */
  of(photo) {
    return this.#drawn.get(photo);
  }

  clear() {
    this.#drawn.clear();
  }

  /**
   * Draw the captions of some tiles. If the model is slow, this ends with people's keywords, and its guesses follow.
   * @param {HTMLElement[]} tiles
   * @returns {Promise<void>}
   */
  async fetch(tiles) {
    if (!tiles.length) return;
    const tileOf = new Map(tiles.map((tile) => [Number(tile.dataset.photo), tile]));
    await new Promise((resolve) => {
      const answersFirst = () => this.#fetch(tileOf, false).then(resolve);
      noticingDelay(this.#fetch(tileOf, true), answersFirst).then(resolve);
    });
  }

  /**
   * @param {Map<number, HTMLElement>} tileOf
   * @param {boolean} guesses
   */
  async #fetch(tileOf, guesses) {
    try {
      const captions = await call("tiles", { photos: [...tileOf.keys()], guesses, doubts: this.showsDoubts });
      for (const caption of captions) {
        const tile = tileOf.get(caption.photo);
        const drawnVersion = this.of(caption.photo)?.version ?? -1;
        const isNews = guesses ? caption.version >= drawnVersion : caption.version > drawnVersion;
        if (!tile?.isConnected || !isNews) continue;
        drawCaption(tile, caption);
        this.#drawn.set(caption.photo, caption);
      }
      this.#listeners.onDrawn();
    } catch (error) {
      this.#listeners.onFailure(error);
    }
  }
}
