// One photo, large, with its keywords to confirm or correct, and its history.

import { call, chance, element, percent, photoUrl } from "../shared/common.js";

const [LIKELY, UNLIKELY] = [0.3, 0.05];
const SAID = { complete: "", yes: "Yes to ", no: "No to ", skip: "Skipped" };
const WHERE = { import: "imported", gallery: "in the Gallery", sweep: "in a sweep", review: "in a review", copy: "from its original" };

export class Editor {
  #photos = [];
  #at = 0;
  #detail = null;
  #rows = [];
  #ticked = new Set();

  // `page` has: save(photo, keywords), like(photo, path), closed(index), and meanings.
  constructor(dialog, project, page) {
    Object.assign(this, { dialog, project, page, part: (id) => dialog.querySelector(`#${id}`) });
    this.part("close").onclick = () => dialog.close();
    this.part("save").onclick = () => this.#save();
    this.part("previous").onclick = () => this.#go(this.#at - 1);
    this.part("next").onclick = () => this.#go(this.#at + 1);
    this.part("like").onclick = () => {
      dialog.close();
      page.like(this.#photos[this.#at], this.#detail?.path);
    };
    this.part("box").onkeydown = (event) => this.#key(event);
    dialog.onclose = () => page.closed(this.#at);
  }

  open(photos, at) {
    if (!photos.length) return;
    this.#photos = photos;
    this.dialog.showModal();
    this.#go(at);
  }

  async #go(at) {
    const photo = this.#photos[at];
    if (photo === undefined) return;
    [this.#at, this.#detail] = [at, null];
    this.part("save").disabled = true;
    this.part("box").value = "";
    this.part("box").focus();
    const picture = element("img", { src: photoUrl(this.project, photo, "screen"), alt: "" });
    const [[detail] = []] = await Promise.all([this.#tried(call("detail", { photos: [photo] })), picture.decode().catch(() => {})]);
    if (!detail || photo !== this.#photos[this.#at]) return;
    this.dialog.querySelector(".picture").replaceChildren(picture);
    const own = [...new Set([...detail.keywords, ...detail.history.flatMap((entry) => entry.keywords)])];
    const unsuggested = own.filter((name) => !detail.suggestions.some(({ keyword }) => keyword === name));
    this.#rows = [...unsuggested.map((keyword) => ({ keyword, probability: null })), ...detail.suggestions];
    [this.#detail, this.#ticked] = [detail, new Set(detail.keywords)];
    this.part("path").textContent = picture.alt = detail.path;
    this.part("place").textContent = `${at + 1} of ${this.#photos.length.toLocaleString("en")}`;
    this.part("hint").textContent = hint(detail);
    this.part("history").replaceChildren(...(detail.history.length ? detail.history.map(historyLine) : [element("li", {}, "Nobody has answered this photo yet.")]));
    this.#draw();
  }

  #draw() {
    const row = ({ keyword, probability }, at) =>
      element(
        "button",
        { class: "row", "aria-pressed": this.#ticked.has(keyword), title: this.page.meanings.get(keyword) ?? "", onclick: () => this.#toggle(keyword) },
        element("kbd", { style: at < 9 ? "" : "visibility: hidden" }, String((at + 1) % 10)),
        element("span", { class: "grow clipped" }, keyword),
        probability !== null && chance(probability),
      );
    this.part("suggestions").replaceChildren(...this.#rows.map(row));
    const { keywords, is_labelled } = this.#detail;
    const unchanged = is_labelled && keywords.length === this.#ticked.size && keywords.every((name) => this.#ticked.has(name));
    const textContent = unchanged ? "Confirm and next" : this.#ticked.size ? "Save and next" : "No keyword applies";
    Object.assign(this.part("save"), { textContent, disabled: false });
  }

  #toggle(keyword) {
    if (!keyword || !this.#detail) return;
    if (!this.#ticked.delete(keyword)) this.#ticked.add(keyword);
    this.#draw();
    this.part("box").focus();
  }

  #addTyped() {
    const typed = this.part("box").value.trim();
    if (!typed || !this.#detail) return;
    const same = (name) => name.toLowerCase() === typed.toLowerCase();
    const keyword = this.#rows.find((row) => same(row.keyword))?.keyword ?? [...this.page.meanings.keys()].find(same) ?? typed;
    if (!this.#rows.some((row) => row.keyword === keyword)) this.#rows.unshift({ keyword, probability: null });
    this.#ticked.add(keyword);
    this.part("box").value = "";
    this.#draw();
  }

  async #save() {
    this.#addTyped();
    const detail = this.#detail;
    if (!detail) return;
    this.#detail = null; // a second Enter must not save it again
    if (!(await this.#tried(this.page.save(detail.photo, [...this.#ticked])))) this.#detail = detail;
    else if (this.#at + 1 < this.#photos.length) this.#go(this.#at + 1);
    else this.dialog.close();
  }

  async #tried(request) {
    this.part("problem").hidden = true;
    return request.catch((error) => void Object.assign(this.part("problem"), { hidden: false, textContent: error.message }));
  }

  #key(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const withEmptyBox = {
      Enter: () => (this.#ticked.size || this.#detail?.is_labelled || event.shiftKey) && this.#save(),
      ArrowRight: () => this.#go(this.#at + 1),
      ArrowLeft: () => this.#go(this.#at - 1),
    };
    const action = event.target.value
      ? event.key === "Enter" && (() => this.#addTyped())
      : /^[1-9]$/.test(event.key) ? () => this.#toggle(this.#rows[event.key - 1]?.keyword) : withEmptyBox[event.key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }
}

function hint({ is_labelled, keywords, suggestions }) {
  const missing = suggestions.find(({ keyword, probability }) => probability >= LIKELY && !keywords.includes(keyword));
  if (is_labelled && missing) return `Judging by the other photos, “${missing.keyword}” may be missing (${percent(missing.probability)}).`;
  const odd = keywords.find((name) => !(suggestions.find(({ keyword }) => keyword === name)?.probability >= UNLIKELY));
  if (is_labelled && odd) return `The other photos say little for “${odd}” here.`;
  return "Tick every keyword that applies. Keys: 1–9 tick, Enter saves, ← and → move, Esc closes.";
}

function historyLine({ who, at, kind, keywords, reason, round, source }) {
  const time = new Date(1000 * at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const where = source === "simulated" ? "simulated" : round ? `round ${round}` : WHERE[reason];
  const said = SAID[kind] + keywords.join("; ") || "No keyword applies";
  return element("li", {}, element("strong", {}, said), [who, where, time].filter(Boolean).join(" · "));
}
