// Turn key presses into commands.

/** @import { Commands } from "./commands.js" */

/** Safari marks the last key of a composition only by this code. */
const COMPOSING_KEY_CODE = 229;

/**
 * Send the window's key presses to the keyword box, and run those that are commands.
 * @param {HTMLInputElement} box
 * @param {Commands} commands
 * @param {AbortSignal} unmounted
 */
export function listenToKeys(box, commands, unmounted) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (isForAnotherControl(event, box)) return;
    box.focus();
    event.stopPropagation(); // Streamlit has shortcuts of its own on plain letters
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || event.altKey) return;
    const command = box.value ? whileTyping(event, commands) : withEmptyBox(event, commands);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command();
  };
  window.addEventListener("keydown", onKey, { capture: true, signal: unmounted });
}

/**
 * Whether the person has tabbed to a control and is using it.
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} box
 */
function isForAnotherControl(event, box) {
  const [target] = event.composedPath();
  if (target === box) return false;
  if (event.key === "Tab" || event.key === "Shift") return true;
  if (!(target instanceof Element)) return false;
  if (target.closest("input, textarea, select, [role=dialog], [role=menu]")) return true;
  return target.matches("a, button") && (event.key === "Enter" || event.key === " ");
}

/**
 * @param {KeyboardEvent} event
 * @param {Commands} commands
 */
function whileTyping({ key, ctrlKey, metaKey, shiftKey }, commands) {
  if (ctrlKey || metaKey || (shiftKey && key === "Tab")) return undefined;
  return {
    Enter: commands.addTyped,
    Tab: commands.nextCompletion,
    ArrowDown: commands.nextCompletion,
    ArrowUp: commands.previousCompletion,
    Escape: commands.clear,
  }[key];
}

/**
 * @param {KeyboardEvent} event
 * @param {Commands} commands
 */
function withEmptyBox({ key, ctrlKey, metaKey, shiftKey }, commands) {
  if (ctrlKey || metaKey) return !shiftKey && key.toLowerCase() === "z" ? commands.undo : undefined;
  if (/^[1-9]$/.test(key)) return () => commands.toggleNumber(Number(key));
  return {
    Enter: shiftKey ? commands.saveWithoutKeywords : commands.saveOrContinue,
    ArrowRight: commands.skip,
    ArrowLeft: commands.goBack,
    ArrowUp: commands.zoomIn,
    ArrowDown: commands.zoomOut,
    Escape: () => {
      commands.clear(); // the list of all keywords may be open
      commands.resetView();
    },
    Backspace: commands.dropTyped,
    ",": commands.viewEarlier,
    ".": commands.viewLater,
    "*": commands.toggleBrightness,
    "+": commands.toggleCovering,
  }[key];
}
