// An answer is for what was on screen: the second half of a double click or tap, or a held key, answers nothing.

/** Nobody judges a photo and aims at a button this fast. It catches double taps, which not every browser counts. */
const DWELL_MS = 300;
/** No usual system setting lets the halves of a double click lie further apart. */
export const DOUBLE_CLICK_MS = 1000;

/**
 * Whether a click or tap can be meant for what is on screen. A button pressed by key always is.
 * @param {Pick<MouseEvent, "detail" | "timeStamp">} click
 * @param {number | null} shownAt When that appeared, by `performance.now()`; null if it has not yet.
 */
export function isMeant({ detail, timeStamp }, shownAt) {
  const isByKey = detail === 0;
  if (isByKey) return true;
  if (shownAt === null) return false;
  return timeStamp - shownAt >= (detail > 1 ? DOUBLE_CLICK_MS : DWELL_MS);
}

/**
 * Whether something appeared so lately that nobody can have judged it.
 * @param {number} shownAt By `performance.now()`.
 */
export function hasJustAppeared(shownAt) {
  return performance.now() - shownAt < DWELL_MS;
}

/**
 * Let a held Enter press a focused button once, where the browser would press it again and again.
 * @param {EventTarget} root
 * @param {AbortSignal} unmounted
 */
export function ignoreHeldEnter(root, unmounted) {
  /** @param {Event} event */
  const onKey = (event) => {
    if (event instanceof KeyboardEvent && event.repeat && event.key === "Enter") event.preventDefault();
  };
  root.addEventListener("keydown", onKey, { capture: true, signal: unmounted });
}

/**
 * Have a box ready for typing, except on a touch screen, where a keyboard would slide over the photo unasked.
 * @param {HTMLInputElement} box
 */
export function offerTyping(box) {
  if (!isTouchScreen()) box.focus();
}

/** Whether the main pointer is a finger. */
export function isTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}
