// The life of a Streamlit component.

/** @typedef {"label" | "page" | "export"} Destination */
/** @typedef {(destination: Destination) => void} Go Opens another page of the app, without a reload. */
/** @typedef {(name: string, value: string) => void} Trigger */

/**
 * The function that Streamlit mounts. Streamlit calls it on every rerun, but `start` runs only the first time.
 * @template Data
 * @param {(root: ParentNode, data: Data, unmounted: AbortSignal, go: Go) => void} start
 * @returns {(component: { parentElement: ParentNode, data: Data, setTriggerValue: Trigger }) => () => void}
 */
export function component(start) {
  /** @type {WeakMap<ParentNode, AbortController>} */
  const running = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    const life = running.get(parentElement) ?? new AbortController();
    if (!running.has(parentElement)) {
      start(parentElement, data, life.signal, (destination) => setTriggerValue("onward", destination));
      running.set(parentElement, life);
    }
    return () => {
      life.abort();
      running.delete(parentElement);
    };
  };
}
