// The gallery: joins the search, the grid, the editor and sweeps. The Review and Team pages show it with a fixed search.

import { call, counted, element, newId, once, percent } from "../shared/common.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";

const BEST_TARGETS = 100;
const KEYS = {
  gallery: "Click, Shift+click, or arrows and Space select · Ctrl/⌘+A all · double-click or Enter opens",
  sweep: "Click, Shift+click, or arrows and Space untick · Esc unticks all · Enter confirms · double-click shows it large",
};
const QUEUES = {
  doubtful: ["labels, first those that the model disagrees with most. Each is judged by a model that has not seen it.", "No label is waiting for a review."],
  skipped: ["skipped. They are not offered again in a round.", "No photo has been skipped."],
  disputed: ["to settle. Open one to see who said what; until then the later answer stands.", "Nothing to settle."],
};

export const mount = once((root, data) => {
  const part = (id) => root.querySelector(`#${id}`);
  const { project, start } = data;
  const frame = root.querySelector(".gallery");
  const done = []; // ids of this page's edits, for undo
  let found = { photos: [] };
  let like = null;
  let sweeping = null; // { keyword, earlier }
  let latest = 0; // only the newest request is shown
  let saving = false;

  const grid = new Grid(part("grid"), project, {
    change: drawSelection,
    fail,
    open: (at) => editor.open(grid.photos, at),
    enter: (at) => (sweeping ? confirm() : editor.open(grid.photos, at)),
  });
  const editor = new Editor(root.querySelector("dialog"), project, {
    meanings: new Map(),
    save: (photo, keywords) => edit({ reason: data.view === "gallery" ? "gallery" : "review", keywords, complete: [photo] }, "Saved a label."),
    like: (photo, path) => find({ photo, path }),
    closed: (at) => (data.view === "gallery" ? grid.refresh().then(() => grid.focus(at)) : find()),
  });

  function fail(error) {
    part("status").className = "warning";
    part("status").textContent = error.message;
  }

  function say(text) {
    Object.assign(part("status"), { className: "clipped", textContent: text });
  }

  function takeKeywords({ keywords, late_keyword: late }) {
    editor.page.meanings = new Map(keywords);
    part("known").replaceChildren(...keywords.map(([value]) => element("option", { value })));
    if (!sweeping) offerEarlier(...(late ?? []));
    part("undo").hidden = !done.length;
  }

  function offerEarlier(keyword, count) {
    const textContent = `Sweep the ${count} labelled before “${keyword}”`;
    Object.assign(part("late"), { hidden: !count, textContent, onclick: () => sweep({ keyword, earlier: true }) });
  }

  async function change(fields, message, remember = () => {}) {
    if (saving) throw new Error("The last change is still being saved.");
    saving = true;
    const reply = await call("change", { project, ...fields }).finally(() => (saving = false));
    remember();
    takeKeywords(reply);
    say(message);
    return true;
  }

  function edit(fields, message) {
    const id = newId();
    return change({ edit: { id, ...fields } }, message, () => done.push(id));
  }

  async function show(route, question, draw) {
    const number = ++latest;
    try {
      const reply = await call(route, question);
      if (number !== latest) return;
      part("count").className = "clipped";
      draw(reply);
    } catch (error) {
      if (number !== latest) return;
      found = { photos: [] };
      grid.show([]);
      Object.assign(part("count"), { className: "warning", textContent: error.message });
    }
  }

  function find(likeness = null) {
    [like, sweeping, frame.dataset.view] = [likeness, null, data.view];
    if (like) part("text").value = "";
    const query = Object.fromEntries(["text", "folder", "state", "who"].map((id) => [id, part(id).value]));
    for (const tab of part("queues").querySelectorAll("[value]")) tab.ariaPressed = tab.value === query.state;
    return show("search", { ...query, like: like?.photo }, (reply) => {
      found = reply;
      const count = found.photos.length;
      grid.showsDoubts = query.state === "doubtful";
      grid.show(found.photos, found.are_chances ? found.scores.map((score) => (score % 1 ? percent(score) : "")) : []);
      const order = like ? `, most like ${like.path} first` : found.scores ? ", best match first" : "";
      const [some, none] = data.view === "gallery" ? [] : QUEUES[query.state];
      const summary = found.are_chances ? `${counted(likely(), "likely photo")}, then the next best` : counted(count, "photo") + order;
      part("count").textContent = some ? (count ? `${count} ${some}` : none) : count ? summary : "No photo fits.";
      part("begin").disabled = !count;
    });
  }

  function sweep(which) {
    if (!sweeping) say("");
    [sweeping, frame.dataset.view] = [which, "sweep"];
    grid.show([]);
    return show("sweep", which, ({ keyword, photos, chances, left, found, unasked }) => {
      sweeping = { ...which, keyword };
      grid.show(photos, chances.map(percent));
      grid.select(photos);
      grid.focus(0);
      part("question").textContent = `Which show “${keyword}”?`;
      part("meaning").textContent = editor.page.meanings.get(keyword) ?? "";
      const rest = `${left.toLocaleString("en")} ${which.earlier ? "labelled before it existed" : "not asked yet"}`;
      part("count").textContent = left
        ? `Untick the wrong ones, then confirm: the next grid learns from that. ${found} found, ${rest}. Finish when a grid has none.`
        : `No photo is left to ask about. ${counted(found, "photo")} found.`;
      offerEarlier(keyword, which.earlier ? 0 : unasked);
    });
  }

  function confirm() {
    if (saving || !grid.photos.length) return;
    const [yes, no] = [[...grid.selected], grid.photos.filter((photo) => !grid.selected.has(photo))];
    edit({ reason: "sweep", keywords: [sweeping.keyword], yes, no }, `Saved ${yes.length} yes and ${no.length} no.`).then(() => sweep(sweeping), fail);
  }

  function answerAll(kind) {
    const [keyword, photos] = [part("keyword").value.trim(), [...grid.selected]];
    const message = `${kind === "yes" ? "Added to" : "Removed from"} ${counted(photos.length, "photo")}.`;
    edit({ reason: "gallery", keywords: [keyword], [kind]: photos }, message).then(() => {
      part("keyword").value = "";
      grid.refresh();
    }, fail);
  }

  function undo() {
    if (!done.length) return;
    const redraw = () => (sweeping ? sweep(sweeping) : data.view === "gallery" ? grid.refresh() : find());
    change({ undo: done.at(-1) }, "Undone.", () => done.pop()).then(redraw, fail);
  }

  function likely() {
    return found.are_chances ? found.scores.filter((score) => score >= 0.5).length : 0;
  }

  // A ranking holds nearly everything, so only its top is a result.
  function targets() {
    return grid.selected.size ? [...grid.selected] : found.photos.slice(0, found.scores ? likely() || BEST_TARGETS : undefined);
  }

  function drawSelection() {
    const { size } = grid.selected;
    const [keyword, ...others] = (found.terms?.flat() ?? []).sort((a, b) => a.length - b.length);
    const isOneKeyword = keyword && others.every((name) => name.startsWith(`${keyword}|`));
    const aim = size ? `the ${size} selected` : found.scores ? `the best ${targets().length}` : "these";
    part("bulk").hidden = !size;
    part("selected").textContent = `${size.toLocaleString("en")} selected`;
    Object.assign(part("keys"), { hidden: size && !sweeping, textContent: KEYS[frame.dataset.view] ?? "Double-click a photo, or press Enter on it, to open it" });
    Object.assign(part("confirm"), { disabled: !grid.photos.length, textContent: `Confirm: ${size} yes, ${grid.photos.length - size} no` });
    Object.assign(part("aim"), { hidden: !data.is_owner || !found.photos.length, textContent: `Aim rounds at ${aim}` });
    Object.assign(part("sweep"), { hidden: !isOneKeyword, textContent: `Sweep “${keyword}”`, onclick: () => sweep({ keyword }) });
  }

  const submitted = (action) => (event) => {
    event.preventDefault();
    action();
  };
  part("finder").onsubmit = submitted(() => find());
  part("bulk").onsubmit = submitted(() => answerAll("yes"));
  for (const id of ["folder", "state", "who"]) part(id).onchange = () => find(like);
  for (const tab of part("queues").querySelectorAll("[value]")) tab.onclick = () => find(void (part("state").value = tab.value));
  const clicks = {
    confirm,
    undo,
    remove: () => answerAll("no"),
    untick: () => grid.select([]),
    finish: () => find(),
    begin: () => editor.open(grid.photos, 0),
    open: () => editor.open(grid.photos.filter((photo) => grid.selected.has(photo)), 0),
    aim: () => change({ targets: targets() }, `The next rounds aim at ${counted(targets().length, "photo")}.`).catch(fail),
  };
  for (const [id, action] of Object.entries(clicks)) part(id).onclick = action;
  frame.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit has shortcuts of its own on plain letters
    const isTyping = event.target.matches("input") && event.target.value;
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping && !editor.dialog.open) submitted(undo)(event);
  };

  for (const [id, values] of [["folder", data.folders], ["who", data.people]]) {
    part(id).append(...values.map((value) => element("option", { value }, value)));
    part(id).hidden = !values.length;
  }
  part("text").placeholder = `Search by keywords, with commas between them${data.has_text ? ", or describe the photo" : ""}`;
  [part("text").value, part("state").value] = [start.text || start.sweep || "", start.state ?? ""];
  takeKeywords(data);
  drawSelection();
  if (start.sweep) sweep({ keyword: start.sweep, earlier: Boolean(start.earlier) });
  else find();
});
