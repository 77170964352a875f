// Requests that fill the grid. They may overtake each other, so only the newest one counts.

export class Loader {
  /** @type {Promise<unknown> | null} */
  #newest = null;
  #onFailure;

  /** @param {(error: unknown) => void} onFailure */
  constructor(onFailure) {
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
      const reply = await request;
      return request === this.#newest ? reply : null;
    } catch (error) {
      if (request === this.#newest) this.#onFailure(error);
      return null;
    }
  }
}
