// One photo, large, with its keywords to confirm or correct, and its history.

import { element, Parts, probabilityBar } from "../shared/dom.js";
import { hasJustAppeared, isMeant, offerTyping } from "../shared/intent.js";
import { call, photoUrl } from "../shared/server.js";
import { messageOf } from "../shared/words.js";
import { conflictHint, sideCards } from "./conflict.js";
import { Draft } from "./draft.js";
import { historyItems } from "./history.js";
import { ReadingChoice } from "./readings.js";

/** @import { Names } from "../shared/names.js" */
/** @import { Peek } from "../shared/peek.js" */
/** @import { Detail, Outcome, Side } from "./types.js" */
/** @import { Example } from "./search.js" */
/** @typedef {{ kind: Side["kind"], keywords: string[], isVerdict?: boolean }} Answer */

/**
 * @typedef {object} Page
 * @property {boolean} isOwner
 * @property {Peek | null} peek
 * @property {() => Names} names
 * @property {() => Map<string, string>} meanings
 * @property {(shown: Detail, answer: Answer) => Promise<Outcome>} save
 * @property {(example: Example) => void} findSimilar
 * @property {(index: number) => void} onClose
 */

const NUMBER_KEYS = 9;

export class Editor {
  #dialog;
  #parts;
  #box;
  #choice;
  #project;
  #page;
  /** @type {number[]} */
  #photos = [];
  #index = 0;
  /** @type {Draft | null} Null while a photo is loading or being saved. */
  #draft = null;
  /** When the draft's photo appeared. */
  #shownAt = 0;

  /**
   * @param {HTMLDialogElement} dialog
   * @param {string} project
   * @param {Page} page
   */
  constructor(dialog, project, page) {
    this.#dialog = dialog;
    this.#parts = new Parts(dialog);
    this.#box = this.#parts.input("#box");
    this.#choice = new ReadingChoice(this.#parts.get("#readings"), this.#box);
    this.#project = project;
    this.#page = page;
    this.#parts.button("#close").onclick = () => dialog.close();
    this.#parts.button("#save").onclick = (click) => this.#ifMeant(click, () => this.#save());
    this.#parts.button("#unlabel").onclick = (click) => {
      this.#ifMeant(click, () => this.#answer({ kind: "clear", keywords: [] }));
    };
    this.#parts.button("#previous").onclick = () => this.#move(-1);
    this.#parts.button("#next").onclick = () => this.#move(1);
    this.#parts.button("#like").onclick = () => {
      dialog.close();
      page.findSimilar({ photo: this.#photos[this.#index] });
    };
    this.#box.onkeydown = (event) => this.#onKey(event);
    dialog.onclose = () => page.onClose(this.#index);
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /**
   * @param {number[]} photos Those to go through.
   * @param {number} index The one to start with.
   */
  open(photos, index) {
    if (!photos.length) return;
    this.#photos = photos;
    this.#dialog.showModal();
    this.#goTo(index);
  }

  /** @param {1 | -1} step Changed ticks are saved on the way. */
  #move(step) {
    const unsaved = this.#draft?.unsaved;
    const next = this.#index + step;
    if (unsaved) this.#answer(unsaved, Math.max(next, 0));
    else this.#goTo(next);
  }

  /** @param {number} index */
  #goTo(index) {
    if (this.#photos[index] === undefined) return;
    this.#box.value = "";
    this.#load(index);
  }

  /** @param {number} index */
  async #load(index) {
    const photo = this.#photos[index];
    this.#index = index;
    this.#draft = null;
    this.#parts.button("#save").disabled = true;
    this.#choice.withdraw();
    offerTyping(this.#box);
    const picture = element("img", { src: photoUrl(this.#project, photo, "screen"), alt: "", "data-photo": photo });
    const decoding = picture.decode().catch(() => {}); // a photo whose file is missing can still be edited
    const detail = await this.#fetchDetail(photo);
    await decoding;
    if (!detail || photo !== this.#photos[this.#index]) return;
    this.#draft = new Draft(detail);
    picture.alt = detail.path;
    this.#parts.get(".picture").replaceChildren(picture);
    this.#parts.get("#path").textContent = detail.path;
    this.#parts.get("#place").textContent = `${index + 1} of ${this.#photos.length.toLocaleString("en")}`;
    this.#parts.get("#hint").textContent = detail.sides.length ? conflictHint(this.#page.isOwner) : this.#draft.hint;
    this.#parts.get("#history").replaceChildren(...historyItems(detail.history));
    this.#parts.button("#unlabel").hidden = !detail.is_labelled && !detail.once_named.length;
    this.#drawSides(detail.sides);
    this.#drawChoices(this.#draft);
    this.#shownAt = performance.now();
  }

  /** @param {Side[]} sides */
  #drawSides(sides) {
    /** @type {(side: Side, click: MouseEvent) => void} */
    const settle = (side, click) => this.#ifMeant(click, () => this.#answer({ ...side, isVerdict: true }));
    const panel = this.#parts.get("#sides");
    panel.hidden = !sides.length;
    panel.replaceChildren(...sideCards(sides, this.#page.isOwner ? settle : null));
  }

  /** @param {number} photo */
  async #fetchDetail(photo) {
    this.#showProblem("");
    try {
      const [detail] = await call("detail", { photos: [photo] });
      return detail;
    } catch (error) {
      this.#showProblem(messageOf(error));
      return null;
    }
  }

  /** @param {Draft} draft */
  #drawChoices(draft) {
    const buttons = draft.choices.map(({ keyword, probability }, index) => {
      const style = index < NUMBER_KEYS ? "" : "visibility: hidden";
      const key = element("kbd", { style }, String((index + 1) % 10));
      const name = element("span", { class: "grow clipped" }, keyword);
      const title = this.#page.meanings().get(keyword) ?? "";
      const attributes = {
        class: "row",
        "aria-pressed": draft.ticked.includes(keyword),
        title,
        "data-keyword": keyword,
      };
      const button = element("button", attributes, key, name, probabilityBar(probability));
      button.onclick = (click) => {
        if (draft.isWholeLabel(keyword)) this.#ifMeant(click, () => this.#toggle(keyword));
        else this.#toggle(keyword);
      };
      return button;
    });
    this.#parts.get("#suggestions").replaceChildren(...buttons);
    this.#parts.get("#ticked").textContent = `Ticked: ${draft.ticked.join("; ") || "nothing"}`;
    const save = this.#parts.button("#save");
    save.textContent = draft.saveText;
    save.disabled = false;
  }

  /** @param {string} problem */
  #showProblem(problem) {
    const warning = this.#parts.get("#problem");
    warning.hidden = !problem;
    warning.textContent = problem;
  }

  /** @param {string | undefined} keyword */
  #toggle(keyword) {
    if (!keyword || !this.#draft) return;
    const isWholeLabel = this.#draft.isWholeLabel(keyword);
    if (isWholeLabel) this.#draft.add(keyword);
    else this.#draft.toggle(keyword);
    this.#drawChoices(this.#draft);
    offerTyping(this.#box);
    if (isWholeLabel) this.#save();
  }

  /** @param {number} number Its key ticks at once. If the key is then held, the tick is taken back. */
  #pressNumber(number) {
    const draft = this.#draft;
    const keyword = draft?.choices[number - 1]?.keyword;
    if (!draft || !keyword) return;
    const { ticked } = draft;
    this.#toggle(keyword);
    if (draft.isWholeLabel(keyword)) return;
    this.#page.peek?.ifHeld(keyword, () => {
      draft.ticked = ticked;
      if (draft === this.#draft) this.#drawChoices(draft);
    });
  }

  /**
   * @param {MouseEvent} click
   * @param {() => void} command
   */
  #ifMeant(click, command) {
    if (isMeant(click, this.#shownAt)) command();
    else offerTyping(this.#box);
  }

  /** @param {(draft: Draft) => void} proceed What follows, once it is clear which keywords are meant. */
  #addTyped(proceed = () => {}) {
    const draft = this.#draft;
    if (!draft) return;
    this.#choice.ask(this.#page.names().readings(this.#box.value), (keywords) => {
      for (const keyword of keywords) draft.add(keyword);
      this.#box.value = "";
      offerTyping(this.#box);
      this.#drawChoices(draft);
      proceed(draft);
    });
  }

  #save() {
    this.#addTyped((draft) => this.#answer({ kind: "complete", keywords: draft.ticked }));
  }

  /**
   * Store an answer and go on. A photo that is made unlabelled, or whose answer has to wait, is shown again.
   * @param {Answer} answer
   * @param {number} onward The index to go on to.
   */
  async #answer(answer, onward = this.#index + 1) {
    const draft = this.#draft;
    const index = this.#index;
    if (!draft) return;
    this.#draft = null; // a second Enter must not save it again
    this.#showProblem("");
    try {
      const { waiting } = await this.#page.save(draft.detail, answer);
      if (index !== this.#index) return;
      const next = waiting || answer.kind === "clear" ? index : onward;
      if (next < this.#photos.length) this.#load(next);
      else this.#dialog.close();
    } catch (error) {
      this.#showProblem(messageOf(error));
      if (index === this.#index) this.#draft = draft;
    }
  }

  /** Save, unless a stray Enter would answer a photo unseen, or say that no keyword applies to an unlabelled one. */
  #saveIfMeant() {
    if (!this.#draft?.isTouched && hasJustAppeared(this.#shownAt)) return;
    if (this.#draft?.ticked.length || this.#draft?.detail.is_labelled) this.#save();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const command = this.#commandFor(event);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command();
  }

  /** @param {KeyboardEvent} event */
  #commandFor({ key, shiftKey }) {
    if (this.#box.value) return key === "Enter" ? () => this.#addTyped() : null;
    if (/^[1-9]$/.test(key)) return () => this.#pressNumber(Number(key));
    if (key === "Enter") return shiftKey ? () => this.#save() : () => this.#saveIfMeant();
    if (key === "ArrowRight") return () => this.#move(1);
    if (key === "ArrowLeft") return () => this.#move(-1);
    return null;
  }
}
