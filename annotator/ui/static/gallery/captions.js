// Fetching the keywords under the tiles, and knowing which of them are on screen.

import { call } from "../shared/server.js";
import { noticingDelay } from "./loader.js";
import { drawCaption } from "./tile.js";

/** @import { Tile } from "./types.js" */

const PHOTOS_AT_A_TIME = 2000;

export class Captions {
  /** Whether the model's keywords are shown beside a complete label too. */
  showsDoubts = false;
  noun = "keyword";
  /** @type {Map<number, Tile & { hasGuesses: boolean }>} By photo, with the shots of closed stacks. */
  #drawn = new Map();
  #shotsBehind;
  #listeners;

  /**
   * @param {(photo: number) => number[]} shotsBehind The photos that a tile stands for.
   * @param {{ onDrawn: () => void, onFailure: (error: unknown) => void }} listeners
   */
  constructor(shotsBehind, listeners) {
    this.#shotsBehind = shotsBehind;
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
   * The captions of some photos: as they are on screen, or else as the server has them.
   * @param {number[]} photos
   * @returns {Promise<Tile[]>}
   */
  async withGuesses(photos) {
    /** @type {Tile[]} */
    const captions = photos.flatMap((photo) => this.of(photo) ?? []).filter(({ hasGuesses }) => hasGuesses);
    const missing = photos.filter((photo) => !this.of(photo)?.hasGuesses);
    for (let start = 0; start < missing.length; start += PHOTOS_AT_A_TIME) {
      captions.push(...(await this.#ask(missing.slice(start, start + PHOTOS_AT_A_TIME), true)));
    }
    return captions;
  }

  /**
   * Draw the captions of some tiles. If the model is slow, this ends with people's keywords, and its guesses follow.
   * @param {HTMLElement[]} tiles
   * @returns {Promise<void>}
   */
  async fetch(tiles) {
    if (!tiles.length) return;
    await new Promise((resolve) => {
      const answersFirst = () => this.#fetch(tiles, false).then(resolve);
      noticingDelay(this.#fetch(tiles, true), answersFirst).then(resolve);
    });
  }

  /** @param {HTMLElement} tile It gets what is known of the photos that it stands for. */
  draw(tile) {
    const shots = this.#shotsOf(tile).flatMap((shot) => this.of(shot) ?? []);
    if (shots.length) drawCaption(tile, shots, this.noun);
  }

  /** @param {HTMLElement} tile */
  #shotsOf(tile) {
    return this.#shotsBehind(Number(tile.dataset.photo));
  }

  /**
   * @param {number[]} photos
   * @param {boolean} guesses
   */
  #ask(photos, guesses) {
    return call("tiles", { photos, guesses, doubts: this.showsDoubts });
  }

  /**
   * @param {HTMLElement[]} tiles
   * @param {boolean} guesses
   */
  async #fetch(tiles, guesses) {
    const tileOf = new Map(tiles.flatMap((tile) => this.#shotsOf(tile).map((shot) => [shot, tile])));
    try {
      const changed = new Set();
      for (const caption of await this.#ask([...tileOf.keys()], guesses)) {
        const tile = tileOf.get(caption.photo);
        const drawnVersion = this.of(caption.photo)?.version ?? -1;
        const isNews = guesses ? caption.version >= drawnVersion : caption.version > drawnVersion;
        if (!tile?.isConnected || !isNews) continue;
        this.#drawn.set(caption.photo, { ...caption, hasGuesses: guesses });
        changed.add(tile);
      }
      for (const tile of changed) this.draw(tile);
      this.#listeners.onDrawn();
    } catch (error) {
      this.#listeners.onFailure(error);
    }
  }
}
