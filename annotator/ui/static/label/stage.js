// The large photo: loaded ahead of its turn, and zoomable.

import { element, photoUrl } from "../shared/common.js";

const MAX_ZOOM = 8;
const RETRY_MS = 2000;

export class Stage {
  #frame;
  #project;
  #changed;
  #pictures = new Map(); // photo -> { image, ready, failedAt }
  #photo;
  #zoom = 1;

  constructor(frame, project, changed) {
    this.#frame = frame;
    this.#project = project;
    this.#changed = changed;
    frame.onclick = () => this.toggleZoom();
    frame.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400));
    };
    frame.parentElement.onpointermove = ({ clientX, clientY }) => {
      const { left, top } = frame.parentElement.getBoundingClientRect();
      frame.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
    };
  }

  // A card counts as shown from the first frame that has its picture: only then can it be saved.
  show(card, upcoming) {
    const wanted = [card, ...upcoming].filter(Boolean).map(({ photo }) => photo);
    this.#pictures = new Map(wanted.map((photo) => [photo, this.#picture(photo)]));
    if (card?.photo !== this.#photo) this.zoomBy(0);
    this.#photo = card?.photo;
    const picture = this.#pictures.get(this.#photo);
    if (card) card.failed = picture.ready ? false : card.failed || Boolean(picture.failedAt);
    if (!picture?.ready) return this.#frame.replaceChildren();
    picture.image.alt = card.path;
    if (this.#frame.firstChild !== picture.image) this.#frame.replaceChildren(picture.image);
    requestAnimationFrame(() => {
      if (picture.image.isConnected) card.shownAt ??= performance.now();
    });
  }

  toggleZoom() {
    this.zoomBy(this.#zoom > 1 ? 0 : 2.5);
  }

  zoomBy(factor) {
    this.#zoom = Math.min(MAX_ZOOM, Math.max(1, this.#zoom * factor));
    this.#frame.style.transform = `scale(${this.#zoom})`;
    this.#frame.classList.toggle("zoomed", this.#zoom > 1);
    const image = this.#frame.firstChild;
    if (this.#zoom > 1 && image && !image.src.includes("/zoom")) image.src = photoUrl(this.#project, this.#photo, "zoom");
  }

  #picture(photo) {
    const known = this.#pictures.get(photo);
    if (known && !(performance.now() - known.failedAt > RETRY_MS)) return known;
    const picture = { image: element("img", { src: photoUrl(this.#project, photo, "screen"), "data-photo": photo }) };
    picture.image.decode()
      .then(() => (picture.ready = true), () => (picture.failedAt = performance.now()))
      .then(() => photo === this.#photo && this.#changed());
    return picture;
  }
}
