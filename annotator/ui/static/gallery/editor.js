// One photo, large, with its keywords to confirm or correct: the keys and clicks that work on an `Editing`.

import { element, Parts } from "../shared/dom.js";
import { hasJustAppeared, isMeant, offerTyping } from "../shared/intent.js";
import { call, photoUrl } from "../shared/server.js";
import { messageOf } from "../shared/words.js";
import { Editing } from "./editing.js";
import { drawChoices, drawDetail, drawProblem } from "./editor-view.js";
import { ReadingChoice } from "./readings.js";

/** @import { Names } from "../shared/names.js" */
/** @import { Peek } from "../shared/peek.js" */
/** @import { Detail, Outcome, Side } from "./types.js" */
/** @import { Example } from "./search.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Answer } from "./editing.js" */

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

export class Editor {
  #dialog;
  #parts;
  #box;
  #choice;
  #project;
  #page;
  #editing;
  /** That of the photo which was asked for last. */
  #picture = element("img");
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
    this.#editing = new Editing({
      load: (photo) => this.#load(photo),
      save: page.save,
      onShown: (draft) => this.#show(draft),
      onFailure: (error) => drawProblem(this.#parts, messageOf(error)),
      onEnd: () => dialog.close(),
    });
    this.#parts.button("#close").onclick = () => dialog.close();
    this.#parts.button("#save").onclick = (click) => this.#ifMeant(click, () => this.#save());
    this.#parts.button("#unlabel").onclick = (click) => {
      this.#ifMeant(click, () => this.#editing.answer({ kind: "clear", keywords: [] }));
    };
    this.#parts.button("#previous").onclick = () => this.#move(-1);
    this.#parts.button("#next").onclick = () => this.#move(1);
    this.#parts.button("#like").onclick = () => {
      dialog.close();
      page.findSimilar({ photo: this.#editing.photo });
    };
    this.#box.onkeydown = (event) => this.#onKey(event);
    dialog.onclose = () => page.onClose(this.#editing.index);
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
    this.#box.value = "";
    this.#dialog.showModal();
    this.#editing.begin(photos, index);
  }

  get #draft() {
    return this.#editing.draft;
  }

  /** @param {number} photo */
  async #load(photo) {
    this.#parts.button("#save").disabled = true;
    this.#choice.withdraw();
    drawProblem(this.#parts, "");
    offerTyping(this.#box);
    this.#picture = element("img", { src: photoUrl(this.#project, photo, "screen"), alt: "", "data-photo": photo });
    const decoding = this.#picture.decode().catch(() => {}); // a photo whose file is missing can still be edited
    const [[detail]] = await Promise.all([call("detail", { photos: [photo] }), decoding]);
    return detail;
  }

  /** @param {Draft} draft */
  #show(draft) {
    /** @type {(side: Side, click: MouseEvent) => void} */
    const settle = (side, click) => this.#ifMeant(click, () => this.#editing.answer({ ...side, isVerdict: true }));
    this.#picture.alt = draft.detail.path;
    this.#parts.get(".picture").replaceChildren(this.#picture);
    drawDetail(this.#parts, draft, this.#editing, this.#page.isOwner ? settle : null);
    this.#drawChoices(draft);
    this.#shownAt = performance.now();
  }

  /** @param {Draft} draft */
  #drawChoices(draft) {
    drawChoices(this.#parts, draft, this.#page.meanings(), (keyword, click) => {
      if (draft.isOneKey) this.#ifMeant(click, () => this.#toggle(keyword));
      else this.#toggle(keyword);
    });
  }

  /** @param {1 | -1} step What is half typed was meant for the photo that is left. */
  #move(step) {
    this.#box.value = "";
    this.#editing.move(step);
  }

  /** @param {string | undefined} keyword */
  #toggle(keyword) {
    if (!keyword || !this.#draft) return;
    const isWholeLabel = this.#draft.isOneKey;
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
    if (draft.isOneKey) return;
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
    this.#addTyped((draft) => this.#editing.answer({ kind: "complete", keywords: draft.ticked }));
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
