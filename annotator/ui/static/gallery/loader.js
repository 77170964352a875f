// Requests that fill the grid. They may overtake each other, so only the newest one counts.

const PATIENCE_MS = 500;

/**
 * A request's reply. If that is slow to come, as while the model learns, `onSlow` is called meanwhile.
 * @template Reply
 * @param {Promise<Reply>} request
 * @param {() => void} onSlow
 */
export function noticingDelay(request, onSlow) {
  const timer = setTimeout(onSlow, PATIENCE_MS);
  return request.finally(() => clearTimeout(timer));
}

export class Loader {
  /** @type {Promise<unknown> | null} */
  #newest = null;
  #onSlow;
  #onFailure;

  /**
   * @param {() => void} onSlow
   * @param {(error: unknown) => void} onFailure
   */
  constructor(onSlow, onFailure) {
    this.#onSlow = onSlow;
    this.#onFailure = onFailure;
  }

  /**
   * The reply to a request, or null if it failed or a later one was made meanwhile.
   * @template Reply
   * @param {Promise<Reply>} request
   */
  async load(request) {
    this.#newest = request;
    try {
      const reply = await noticingDelay(request, () => {
        if (request === this.#newest) this.#onSlow();
      });
      return request === this.#newest ? reply : null;
    } catch (error) {
      if (request === this.#newest) this.#onFailure(error);
      return null;
    }
  }
}
