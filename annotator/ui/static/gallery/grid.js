// A grid of photos that grows as it is scrolled, and the selection in it.

import { call, element, photoUrl } from "../shared/common.js";

const PAGE = 72;

export class Grid {
  photos = [];
  selected = new Set();
  showsDoubts = false;
  #badges = [];
  #anchor = 0;
  #node;
  #project;
  #on;
  #watcher;

  // `on` has: change() for the selection, open(index) for a double click, enter(index), and fail(error).
  constructor(node, project, on) {
    this.#node = node;
    this.#project = project;
    this.#on = on;
    this.#watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.#grow(), { root: node, rootMargin: "600px" });
    node.onkeydown = (event) => this.#key(event);
  }

  show(photos, badges = []) {
    [this.photos, this.#badges, this.#anchor, this.selected] = [photos, badges, 0, new Set()];
    this.#node.replaceChildren();
    this.#node.scrollTop = 0;
    this.#grow();
    this.select([]);
  }

  select(photos) {
    this.selected = new Set(photos);
    this.#tiles.forEach((tile, at) => tile.setAttribute("aria-selected", this.selected.has(this.photos[at])));
    this.#on.change();
  }

  focus(at) {
    if (at >= this.#tiles.length) this.#grow();
    const tile = this.#tiles[at];
    if (!tile) return;
    for (const other of this.#tiles) other.tabIndex = other === tile ? 0 : -1;
    tile.focus();
  }

  // Any answer may change the model's keywords for any photo.
  refresh() {
    return this.#describe(this.#tiles);
  }

  get #tiles() {
    return [...this.#node.children];
  }

  #grow() {
    const start = this.#node.childElementCount;
    const tiles = this.photos.slice(start, start + PAGE).map((photo, offset) => this.#tile(photo, start + offset));
    this.#watcher.disconnect();
    if (!tiles.length) return;
    this.#node.append(...tiles);
    this.#watcher.observe(tiles.at(-1));
    this.#describe(tiles);
  }

  #tile(photo, at) {
    return element(
      "div",
      {
        class: "tile", role: "option", tabindex: at ? -1 : 0, "aria-selected": this.selected.has(photo), "aria-label": "Photo", "data-photo": photo,
        onclick: (event) => this.#toggle(at, event.shiftKey), ondblclick: () => this.#on.open(at),
      },
      element("img", { src: photoUrl(this.#project, photo, "thumbnail"), alt: "", loading: "lazy", draggable: false }),
      element("p"),
      this.#badges[at] && element("span", { class: "score" }, this.#badges[at]),
    );
  }

  async #describe(tiles) {
    const byPhoto = new Map(tiles.map((tile) => [Number(tile.dataset.photo), tile]));
    const chips = (names, kind) => names.flatMap((name) => [element("span", { class: kind }, name), " "]);
    for (const { photo, path, keywords, guesses, is_labelled, is_simulated } of await call("tiles", { photos: [...byPhoto.keys()], doubts: this.showsDoubts }).catch(this.#on.fail) ?? []) {
      const tile = byPhoto.get(photo);
      tile.title = [path, keywords.join("; "), guesses.length && `The model's: ${guesses.join("; ")}`].filter(Boolean).join("\n");
      tile.ariaLabel = path;
      tile.classList.toggle("simulated", is_simulated);
      tile.querySelector("p").replaceChildren(
        ...chips(keywords, "chip"), ...chips(guesses, "chip guess"), ...chips(is_labelled && !keywords.length ? ["no keyword applies"] : [], "muted"),
      );
    }
  }

  // A range takes the state of the photo that was clicked before it.
  #toggle(at, range) {
    const from = range ? this.#anchor : at;
    const on = range ? this.selected.has(this.photos[from]) || !this.selected.size : !this.selected.has(this.photos[at]);
    for (const photo of this.photos.slice(Math.min(from, at), Math.max(from, at) + 1)) this.selected[on ? "add" : "delete"](photo);
    this.#anchor = from;
    this.select(this.selected);
    this.focus(at);
  }

  #key(event) {
    const at = this.#tiles.indexOf(event.target);
    const columns = getComputedStyle(this.#node).gridTemplateColumns.split(" ").length;
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[event.key];
    if (step) {
      if (this.photos[at + step] === undefined) return;
      if (event.shiftKey) this.#toggle(at + step, true);
      else this.focus((this.#anchor = at + step));
    } else if (event.key === " ") this.#toggle(at, false);
    else if (event.key === "Enter") event.repeat || this.#on.enter(at);
    else if (event.key === "Escape") this.select([]);
    else if (event.key === "a" && (event.ctrlKey || event.metaKey)) this.select(this.photos);
    else return;
    event.preventDefault();
  }
}
