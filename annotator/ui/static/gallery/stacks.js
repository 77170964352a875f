// Near-identical shots. A closed stack shows only its first photo, its cover, which stands for all of them.

export class Stacks {
  /** @type {Map<number, number[]>} The stack of each photo that is in one. */
  #stackOf = new Map();
  /** @type {Set<number[]>} */
  #open = new Set();

  /** @param {number[][]} stacks */
  constructor(stacks) {
    for (const stack of stacks) {
      for (const photo of stack) this.#stackOf.set(photo, stack);
    }
  }

  /**
   * The photos that get a tile. The shots of an open stack follow its cover.
   * @param {number[]} photos
   */
  tiles(photos) {
    return photos.flatMap((photo) => {
      const stack = this.#stackOf.get(photo);
      if (!stack) return [photo];
      if (stack[0] !== photo) return [];
      return this.#open.has(stack) ? stack : [photo];
    });
  }

  /**
   * The photos that a tile stands for.
   * @param {number} photo
   */
  behind(photo) {
    const stack = this.#stackOf.get(photo);
    return stack && !this.#open.has(stack) ? stack : [photo];
  }

  /**
   * Where a photo stands in its stack, if it is in one.
   * @param {number} photo
   */
  placeOf(photo) {
    const stack = this.#stackOf.get(photo);
    return stack ? { number: stack.indexOf(photo) + 1, size: stack.length, isOpen: this.#open.has(stack) } : null;
  }

  /** @param {number} photo Any of the stack's. */
  toggle(photo) {
    const stack = this.#stackOf.get(photo);
    if (stack && !this.#open.delete(stack)) this.#open.add(stack);
  }
}

/**
 * The keywords of a tile's shots. Those that all have come first, and each other says how many have it.
 * @param {string[][]} lists One for each shot.
 */
export function tallied(lists) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const keyword of lists.flat()) counts.set(keyword, (counts.get(keyword) ?? 0) + 1);
  const commonestFirst = [...counts].sort(([, first], [, second]) => second - first);
  return commonestFirst.map(([name, count]) => (count < lists.length ? `${name} (${count} of ${lists.length})` : name));
}
