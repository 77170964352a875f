// The life of a Streamlit component.

/**
 * The function that Streamlit mounts. Streamlit calls it on every rerun, but `start` runs only the first time.
 * @template Data
 * @param {(root: ParentNode, data: Data, unmounted: AbortSignal) => void} start
 * @returns {(component: { parentElement: ParentNode, data: Data }) => () => void}
 */
export function component(start) {
  /** @type {WeakMap<ParentNode, AbortController>} */
  const running = new WeakMap();
  return ({ parentElement, data }) => {
    const life = running.get(parentElement) ?? new AbortController();
    if (!running.has(parentElement)) {
      start(parentElement, data, life.signal);
      running.set(parentElement, life);
    }
    return () => {
      life.abort();
      running.delete(parentElement);
    };
  };
}
