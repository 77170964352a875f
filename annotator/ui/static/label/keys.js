// Turn key presses into the names of actions.

const WITH_EMPTY_BOX = {
  Enter: "save",
  ArrowRight: "skip",
  ArrowLeft: "back",
  ArrowUp: "zoomIn",
  ArrowDown: "zoomOut",
  Escape: "zoomOff",
  Backspace: "dropTyped",
};
const WHILE_TYPING = { Enter: "add", Tab: "nextCompletion", ArrowDown: "nextCompletion", ArrowUp: "previousCompletion", Escape: "clear" };

function actionFor(event, text) {
  if (event.altKey) return [];
  if (event.ctrlKey || event.metaKey) return !text && !event.shiftKey && event.key.toLowerCase() === "z" ? ["undo"] : [];
  if (text) return event.shiftKey && event.key === "Tab" ? [] : [WHILE_TYPING[event.key]];
  if (/^[1-9]$/.test(event.key)) return ["toggleNumber", Number(event.key)];
  return [event.shiftKey && event.key === "Enter" ? "none" : WITH_EMPTY_BOX[event.key]];
}

export function listenToKeys(box, actions, signal) {
  const onKey = (event) => {
    const target = event.composedPath()[0];
    // Somebody who has tabbed to a control is using it. From anywhere else, keys belong to the box.
    if (target !== box && target.closest?.("input, textarea, select, [role=dialog], [role=menu]")) return;
    if (target !== box && (event.key === "Tab" || event.key === "Shift" || (target.matches?.("a, button") && ["Enter", " "].includes(event.key)))) return;
    box.focus();
    event.stopPropagation(); // Streamlit has shortcuts of its own on plain letters
    if (event.isComposing || event.keyCode === 229) return; // Safari marks a composition's last key only by 229
    const [name, argument] = actionFor(event, box.value);
    if (!name) return;
    event.preventDefault();
    if (!event.repeat) actions[name](argument);
  };
  window.addEventListener("keydown", onKey, { capture: true, signal });
}
