// Which tiles a person can have seen. A sweep answers only for those.

/** The share of a tile that must have been on screen for it to count as seen. */
const SEEN_SHARE = 0.6;

export class Sightings {
  /** @type {Set<number>} */
  #seen = new Set();
  #watcher = new IntersectionObserver((entries) => this.#note(entries), { threshold: SEEN_SHARE });
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * Whether a watched photo has been scrolled into view.
   * @param {number} photo
   */
  has(photo) {
    return this.#seen.has(photo);
  }

  /**
   * Stop watching, and forget all but these photos.
   * @param {number[]} photos
   */
  keepOnly(photos) {
    this.#watcher.disconnect();
    this.#seen = new Set(photos.filter((photo) => this.has(photo)));
  }

  /**
   * Watch some tiles. Returns the photos whose pictures can be seen, once each has loaded or failed to.
   * @param {HTMLElement[]} tiles
   */
  async watch(tiles) {
    const photos = tiles.map((tile) => Number(tile.dataset.photo));
    const decodings = tiles.map((tile) => {
      this.#watcher.observe(tile);
      const picture = /** @type {HTMLImageElement} */ (tile.querySelector("img"));
      picture.loading = "eager";
      return picture.decode();
    });
    const results = await Promise.allSettled(decodings);
    return photos.filter((_, index) => results[index].status === "fulfilled");
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #note(entries) {
    for (const { target, intersectionRatio } of entries) {
      if (intersectionRatio >= SEEN_SHARE) this.#seen.add(Number(target.getAttribute("data-photo")));
    }
    this.#onChange();
  }
}
