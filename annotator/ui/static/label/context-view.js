// Draw a photo's context: when and where it was taken, the strip of shots around it, and the buttons on the photo.

import { element } from "../shared/dom.js";
import { call, photoUrl } from "../shared/server.js";
import { counted } from "../shared/words.js";
import { measureGain } from "./brightness.js";
import { dateInWords, gapInWords } from "./times.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Card } from "./card.js" */
/** @import { Commands } from "./commands.js" */
/** @import { Context } from "./context.js" */

/** A photo that is answered sooner needs no place, and the next one's picture goes first. */
const PLACE_DELAY_MS = 150;
const ALONE = "A check or a second reading is answered by itself.";
/** Why a shot of the burst has no tick box: a word on the shot, and the rest in its tooltip. */
const APART = {
  check: ["a check", "It was drawn as a random check, so it gets a turn of its own."],
  answered: ["answered", "It has a label already, which stays."],
  set_aside: ["set aside", "It was skipped, is in dispute, or is kept for scoring the model."],
};

export class ContextView {
  #parts;
  #project;
  #context;
  #commands;
  /** @type {{ card: Card | undefined, place: string }} */
  #shown = { card: undefined, place: "" };
  /** The server is asked for one place at a time. */
  #asking = Promise.resolve();

  /**
   * @param {Parts} parts
   * @param {string} project
   * @param {Context} context
   * @param {Commands} commands
   */
  constructor(parts, project, context, commands) {
    this.#parts = parts;
    this.#project = project;
    this.#context = context;
    this.#commands = commands;
    parts.button("#brighten").onclick = commands.toggleBrightness;
    parts.button("#nearby").onclick = commands.toggleFrames;
    parts.button("#burst").onclick = commands.toggleCovering;
  }

  /** @param {Card | undefined} card */
  draw(card) {
    if (card !== this.#shown.card) {
      this.#shown = { card, place: "" };
      setTimeout(() => {
        this.#asking = this.#asking.then(() => this.#findPlace(card));
      }, PLACE_DELAY_MS);
    }
    this.#parts.get(".tools").hidden = !card;
    this.#drawFacts();
    this.#drawButtons();
    this.#drawStrip(card);
    if (this.#context.isBright) this.#parts.get(".left").querySelectorAll("img").forEach(measureGain);
  }

  /** @param {Card | undefined} card */
  async #findPlace(card) {
    const shown = this.#shown;
    if (!card || card !== shown.card) return;
    shown.place = await call("place", { photo: card.photo }).catch(() => ""); // the link reports a lost server
    this.#drawFacts();
  }

  #drawFacts() {
    const { card, place } = this.#shown;
    const taken = this.#context.frames.find((frame) => frame.photo === card?.photo)?.taken ?? null;
    const facts = [dateInWords(taken), place, card?.offer.path].filter(Boolean).join(" · ");
    Object.assign(this.#parts.get("#path"), { textContent: facts, title: facts });
  }

  #drawButtons() {
    const { isBright, isOpen, isCovering, frames, coverable } = this.#context;
    this.#parts.get(".left").classList.toggle("bright", isBright);
    for (const [selector, isOn] of Object.entries({ "#brighten": isBright, "#nearby": isOpen, "#burst": isCovering })) {
      this.#parts.get(selector).setAttribute("aria-pressed", String(isOn));
    }
    this.#parts.get("#nearby").hidden = frames.length < 2 && !isOpen;
    this.#parts.get("#burst").hidden = !coverable.length && !isCovering;
  }

  /** @param {Card | undefined} card */
  #drawStrip(card) {
    const { isOpen, frames, viewed, covered, coverable } = this.#context;
    const own = frames.findIndex((frame) => frame.photo === card?.photo);
    const captions = frames.map((frame, at) => gapInWords(at - own, frames[own].taken, frame.taken));
    const elsewhere = viewed !== card?.photo && captions[frames.findIndex((frame) => frame.photo === viewed)];
    this.#parts.get("#elsewhere").hidden = !elsewhere;
    this.#parts.get("#elsewhere").textContent = elsewhere ? `${elsewhere} · you answer for the outlined photo` : "";
    this.#parts.get("#strip").hidden = !isOpen || !card;
    if (!isOpen || !card) return;
    const others = covered.length ? `and ${counted(covered.length, "other shot")}` : "only";
    this.#parts.get("#covers").textContent = frames[own]?.apart ? ALONE : `Your answer is for this photo ${others}.`;
    this.#parts.fill("#frames", [card.photo, frames, viewed, covered, coverable], () =>
      frames.map((frame, at) => this.#shot(frame, captions[at], at === own)),
    );
  }

  /**
   * @param {Card["offer"]["frames"][number]} frame
   * @param {string} caption
   * @param {boolean} isOwn
   */
  #shot({ photo, apart }, caption, isOwn) {
    const { viewed, covered, coverable } = this.#context;
    const picture = element("img", { src: photoUrl(this.#project, photo, "thumbnail"), alt: "" });
    const look = element("button", { class: "look clipped", "aria-current": photo === viewed }, picture, caption);
    look.onclick = () => this.#commands.view(photo);
    const shot = element("li", { class: isOwn ? "own" : "" }, look);
    const isCovered = covered.includes(photo);
    if (isCovered || coverable.includes(photo)) {
      const name = `Answer for the shot ${caption} too`;
      const cover = element("button", { class: "cover", "aria-pressed": isCovered, "aria-label": name, title: name });
      cover.disabled = !coverable.includes(photo);
      cover.onclick = () => this.#commands.toggleShot(photo);
      shot.append(cover);
    } else if (apart && !isOwn) {
      const [word, why] = APART[apart];
      look.title = why;
      look.append(element("span", { class: "apart" }, word));
    }
    return shot;
  }
}
