// Draw the Label page around the photo.

import { element, probabilityBar } from "../shared/dom.js";
import { photoUrl } from "../shared/server.js";
import { capitalised, counted, plural } from "../shared/words.js";
import { curveFigures } from "./curves.js";
import { undoInWords } from "./trail.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Card } from "./card.js" */
/** @import { Session } from "./session.js" */
/** @import { Corner, Update } from "./types.js" */
/** @import { Vocabulary } from "./vocabulary.js" */

const ANSWERED = "You have answered this photo. A change is saved as you move on.";
const ONE_KEY = "Picking a class saves the photo and moves on.";
const NUMBER_KEYS = 9;
/** A longer list is set in columns. */
const LONGEST_COLUMN = 12;
const STARTING = { title: "One moment", text: "" };
const UNREADABLE = {
  title: "This photo cannot be shown",
  text: "Its file is missing or damaged. If it is on another drive, connect that drive; or skip it.",
};

export class View {
  #parts;
  #project;
  #vocabulary;
  #onToggle;
  /** The line to show when a keyword has no meaning. */
  #hint = "";
  /** @type {Card | undefined} The one whose list was last scrolled to its best guess. */
  #scrolledFor;

  /**
   * @param {Parts} parts
   * @param {string} project
   * @param {Vocabulary} vocabulary
   * @param {(keyword: string) => void} onToggle
   */
  constructor(parts, project, vocabulary, onToggle) {
    this.#parts = parts;
    this.#project = project;
    this.#vocabulary = vocabulary;
    this.#onToggle = onToggle;
  }

  /**
   * @param {Session} session
   * @param {Update | null} update The server's latest.
   */
  draw(session, update) {
    const { card } = session;
    const isUnranked = card?.suggestions.length && !update?.labelled;
    this.#hint = isUnranked ? "The suggestions start to learn with your first label." : "";
    if (card?.offer.classes.is_one_key) this.#hint = ONE_KEY;
    this.#drawAbout(card);
    this.#drawKeywords(card);
    this.#drawMeaning(card?.lastToggled ?? "");
    this.#drawButtons(session);
    this.#drawWaiting(card, update);
    this.#drawIndexing(update?.indexing ?? null);
  }

  /** @param {{ unsaved: number, labelled: number | undefined, problem: string }} status */
  drawStatus({ unsaved, labelled, problem }) {
    const saved = this.#parts.get("#saved");
    if (unsaved) saved.textContent = `${unsaved} not saved yet`;
    else if (labelled === undefined) saved.textContent = "";
    else saved.textContent = `All saved · ${labelled.toLocaleString("en")} labelled`;
    saved.classList.toggle("warning", Boolean(unsaved && problem));
    const warning = this.#parts.get("#problem");
    warning.hidden = !problem;
    warning.textContent = problem;
  }

  /** @param {string} noun What the project calls its keywords. */
  drawNoun(noun) {
    const isOfClasses = noun === "class";
    this.#parts.get(".right").ariaLabel = capitalised(plural(noun));
    Object.assign(this.#parts.input("#box"), {
      ariaLabel: capitalised(noun),
      placeholder: `Type a ${noun}, then Enter`,
    });
    this.#parts.fill("#browse", noun, () => [`All ${plural(noun)}`]);
    this.#parts.fill("#none", noun, () => [`No ${noun} applies`]);
    this.#parts.get("#number-keys").textContent = isOfClasses ? "pick" : "tick";
    this.#parts.get("#none-key").textContent = `no ${noun}`;
  }

  /** @param {Corner} corner */
  drawCorner({ points, line, ahead }) {
    Object.assign(this.#parts.get("#ahead"), { textContent: ahead, title: ahead });
    Object.assign(this.#parts.get("#verdict"), { textContent: line, title: line });
    this.#parts.fill("#curves", points, () => curveFigures(points));
  }

  /** @param {Update["late_keyword"]} late */
  drawLateKeyword(late) {
    const link = this.#parts.find("#late", HTMLAnchorElement);
    link.hidden = !late;
    if (!late) return;
    const [keyword, missed] = late;
    link.href = `gallery?${new URLSearchParams({ sweep: keyword })}`;
    link.textContent = `Sweep “${keyword}”, which came after ${counted(missed, "label")}`;
  }

  /** @param {Card | undefined} card */
  #drawAbout(card) {
    const offer = card?.offer;
    const place = offer ? placeInWords(offer) : "";
    this.#parts.get("#place").textContent = place;
    const progress = this.#parts.find("#round", HTMLProgressElement);
    progress.max = offer?.size ?? 1;
    progress.value = offer ? offer.place - 1 : 0;
    const why = offer?.why ?? "";
    this.#parts.get("#why").textContent = card?.answer ? ANSWERED : why;
    const targets = offer?.resembles ?? [];
    this.#parts.fill("#resembles", targets, () => {
      const addresses = targets.map((photo) => photoUrl(this.#project, photo, "thumbnail"));
      const thumbnails = addresses.map((src) => element("img", { src, alt: "A target that it resembles" }));
      return thumbnails.length ? ["Resembles", ...thumbnails] : [];
    });
  }

  /** @param {Card | undefined} card */
  #drawKeywords(card) {
    const { suggestions = [], ticked = [], typed = [] } = card ?? {};
    this.#parts.fill("#suggestions", suggestions, () =>
      suggestions.map(({ keyword, probability }, index) => {
        const button = this.#keywordButton(keyword, { "data-keyword": keyword }, probabilityBar(probability));
        button.prepend(
          element("kbd", { style: index < NUMBER_KEYS ? "" : "visibility: hidden" }, String((index + 1) % 10)),
        );
        return button;
      }),
    );
    const list = this.#parts.get("#suggestions");
    list.hidden = !card;
    list.classList.toggle("long", suggestions.length > LONGEST_COLUMN);
    const highest = Math.max(...suggestions.map(({ probability }) => probability ?? 0));
    // A check must not be led.
    const best = card?.offer.is_check ? -1 : suggestions.findIndex(({ probability }) => probability === highest);
    for (const [index, { keyword }] of suggestions.entries()) {
      list.children[index].setAttribute("aria-pressed", String(ticked.includes(keyword)));
      list.children[index].classList.toggle("best", index === best);
    }
    this.#parts.fill("#typed", typed, () => typed.map((keyword) => this.#keywordButton(keyword, { title: "Remove" })));
    if (card !== this.#scrolledFor) scrollToShow(list, list.querySelector(".best"));
    this.#scrolledFor = card;
  }

  /**
   * @param {string} keyword
   * @param {Record<string, string>} attributes
   * @param {Node | null} bar
   */
  #keywordButton(keyword, attributes, bar = null) {
    const remarks = [];
    if (!this.#vocabulary.knows(keyword)) remarks.push("new");
    if (this.#vocabulary.isUnscored(keyword)) remarks.push("not scored");
    const name = element("span", { class: "grow clipped", title: keyword }, keyword);
    const note = remarks.length > 0 && element("span", { class: "muted" }, remarks.join(", "));
    const button = element("button", { class: "row", ...attributes }, name, note, bar);
    button.onclick = () => this.#onToggle(keyword);
    button.onpointerenter = () => this.#drawMeaning(keyword);
    return button;
  }

  /** @param {string} keyword */
  #drawMeaning(keyword) {
    const meaning = this.#vocabulary.meaning(keyword);
    this.#parts.get("#meaning").textContent = meaning ? `${keyword}: ${meaning}` : this.#hint;
  }

  /** @param {Session} session */
  #drawButtons({ card, canGoBack, canUndo, lastStep }) {
    this.#parts.button("#none").disabled = !card;
    this.#parts.button("#skip").disabled = !card;
    this.#parts.button("#back").disabled = !canGoBack;
    const undo = this.#parts.button("#undo");
    undo.disabled = !canUndo;
    undo.title = undoInWords(card, lastStep);
    this.#parts.fill("#undo", undo.title, () => [undo.title]);
  }

  /**
   * Say why there is no photo on screen, if there is none.
   * @param {Card | undefined} card
   * @param {Update | null} update
   */
  #drawWaiting(card, update) {
    const { title, text } = card ? UNREADABLE : (update?.waiting ?? STARTING);
    const isWaiting = !card || card.hasFailedToLoad;
    this.#parts.get("#waiting").hidden = !isWaiting;
    this.#parts.get("#waiting h2").textContent = isWaiting ? title : "";
    this.#parts.get("#waiting p").textContent = isWaiting ? text : "";
  }

  /** @param {Update["indexing"]} indexing */
  #drawIndexing(indexing) {
    const share = indexing?.share ?? null;
    const bar = this.#parts.find("#indexing progress", HTMLProgressElement);
    bar.hidden = share === null;
    bar.value = share ?? 0;
    this.#parts.get("#indexing").hidden = !indexing;
    this.#parts.get("#indexing span").textContent = indexing?.text ?? "";
  }
}

/**
 * Scroll a list as little from its top as shows a row, and leave the page where it is.
 * @param {HTMLElement} list
 * @param {Element | null} row
 */
function scrollToShow(list, row) {
  list.scrollTop = 0;
  if (row) list.scrollTop = Math.ceil(row.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom);
}

/** @param {Card["offer"]} offer */
function placeInWords({ round, place, size, is_check }) {
  if (round === null) return "Second reading";
  return is_check ? `Random check ${place} of ${size}` : `Round ${round} · photo ${place} of ${size}`;
}
