/** A stand-in for the browser's storage, which Node lacks. Like the real one, it has its keys as own properties. */
export class MemoryStorage {
  #isFull = false;

  fillUp() {
    this.#isFull = true;
  }

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    if (this.#isFull) throw new DOMException("The storage is full.", "QuotaExceededError");
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}
