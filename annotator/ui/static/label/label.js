// The Label page: joins the keys, the session, the link to the server and the view.

import { component } from "../shared/component.js";
import { Parts } from "../shared/dom.js";
import { ignoreHeldEnter, isMeant, isTouchScreen, offerTyping } from "../shared/intent.js";
import { Peek } from "../shared/peek.js";
import { messageOf } from "../shared/words.js";
import { KeywordBox } from "./box.js";
import { makeCommands } from "./commands.js";
import { Context } from "./context.js";
import { ContextView } from "./context-view.js";
import { clashLine } from "./delivery.js";
import { drawFailedDownload } from "./download.js";
import { listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { Onward } from "./onward.js";
import { Outbox } from "./outbox.js";
import { Reranker } from "./rerank.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { readDrafts, writeDrafts } from "./tab.js";
import { View } from "./view.js";
import { Vocabulary } from "./vocabulary.js";

/** @import { Page } from "./link.js" */
/** @import { Commands } from "./commands.js" */
/** @import { Card } from "./card.js" */
/** @import { LabelData, Update } from "./types.js" */

const SHORT_QUEUE = 3;
/** The storage key of the project whose offer to import keywords was declined. */
const DECLINED_IMPORT = "annotatorDeclined";
const DECLINED_PROPOSALS = "annotatorDeclinedProposals";
/** The controls that act on the photo on screen, or on the answer before it. */
const ANSWERING = "#save, #none, #skip, #undo, .choices button";
/** @type {Update["waiting"]} */
const REVOKED = { code: "failed", title: "Labelling has stopped", text: "", onward: null };

/** @implements {Page} */
class LabelPage {
  /** @type {Update | null} The server's latest. */
  #update = null;
  /** Why the last command or answer was refused; empty if it was not. */
  #refusal = "";
  /** @type {Card | undefined} The card that was last drawn. */
  #drawn;
  /** When a card last left the screen, which puts another under the pointer. */
  #turnedAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {ParentNode} root
   * @param {LabelData} data
   * @param {AbortSignal} unmounted
   * @param {import("../shared/component.js").Go} go
   */
  constructor(root, { shows_where, ...author }, unmounted, go) {
    const { project } = author;
    this.author = author;
    this.parts = new Parts(root);
    this.outbox = new Outbox(author, localStorage);
    this.link = new Link(author, this.outbox, this, unmounted);
    this.session = new Session((answer) => this.link.send(answer), readDrafts(author));
    this.vocabulary = new Vocabulary();
    this.context = new Context(this.session);
    this.reranker = new Reranker(this.session, () => this.draw());
    this.stage = new Stage(this.parts, project, () => this.draw());
    this.box = new KeywordBox(this.parts, this.vocabulary, (keywords) => this.commands.add(keywords));
    this.view = new View(this.parts, project, this.vocabulary, (keyword) => this.commands.toggle(keyword));
    this.onward = new Onward(this.parts, go, () => this.link.sync());
    this.peek = shows_where ? new Peek(this.parts.get("#suggestions"), this.parts.get("#photo"), unmounted) : null;
    this.parts.get("#where-key").hidden = !shows_where;
    /** @type {Commands} */
    this.commands = makeCommands(this, (action) => this.#perform(action));
    this.contextView = new ContextView(this.parts, project, this.context, this.commands);
    listenToKeys(this.box.input, this.commands, unmounted);
    ignoreHeldEnter(root, unmounted);
    this.#listenToControls();
  }

  start() {
    offerTyping(this.box.input);
    this.draw();
    this.link.sync();
  }

  /** @type {Page["describe"]} */
  describe() {
    return {
      holding: this.session.holding,
      trail: this.session.trail.map((card) => card.photo),
      keywords_version: this.vocabulary.version,
      named_at: this.session.namedAt,
      stops: this.onward.stops,
    };
  }

  /** @type {Page["needsPhotos"]} */
  needsPhotos() {
    const code = this.#update?.waiting?.code;
    const isShort = this.session.queue.length < SHORT_QUEUE && code !== "done" && code !== "stop";
    return isShort || Boolean(this.#update?.is_learning);
  }

  /** @type {Page["take"]} */
  take(reply) {
    for (const [id, message] of Object.entries(reply.refused)) {
      this.session.refused(id);
      this.#refusal = message;
    }
    if (reply.clashes.length) {
      this.parts.get("#clash span").replaceChildren(...clashLine(reply.clashes));
      this.parts.get("#clash").hidden = false;
    }
    if (!("queue" in reply)) return;
    this.#tellOfRestore(reply.restores);
    this.#update = this.onward.take(reply);
    this.session.takeNames(reply.named_at, reply.renamed);
    const knowsEveryAnswer = !this.outbox.size;
    if (knowsEveryAnswer) this.session.takeTrail(reply.history);
    if (reply.keywords) this.vocabulary.update(reply.keywords);
    this.session.takeQueue(reply.queue, this.outbox.all());
    this.vocabulary.isOfClasses = reply.noun === "class";
    this.view.drawNoun(reply.noun);
    this.view.drawCorner(reply.corner);
    drawFailedDownload(this.parts, reply.failed_download);
    this.view.drawLateKeyword(reply.late_keyword);
    const hasDeclined = (/** @type {string} */ offer) => localStorage.getItem(offer) === this.author.project;
    this.parts.get("#offer").hidden = !reply.has_keywords_to_import || hasDeclined(DECLINED_IMPORT);
    this.parts.get("#propose").hidden = !reply.has_proposals || hasDeclined(DECLINED_PROPOSALS);
  }

  /** @type {Page["close"]} */
  close() {
    this.session.close();
    this.#update &&= { ...this.#update, waiting: REVOKED };
    this.box.input.disabled = true;
    for (const banner of ["#clash", "#late"]) this.parts.get(banner).hidden = true;
  }

  draw() {
    if (this.#drawn && this.#drawn !== this.session.card) {
      this.#turnedAt = performance.now();
      this.box.clear();
    }
    this.#drawn = this.session.card;
    const upcoming = this.session.nearby.map((card) => card.photo);
    this.stage.show(this.session.card, this.context.viewed, [...upcoming, ...this.context.adjacent]);
    this.contextView.draw(this.session.card);
    this.view.draw(this.session, this.#update);
    this.onward.draw(this.session.card ? null : this.#update?.waiting);
    this.#enableSave();
    this.view.drawStatus({
      unsaved: this.outbox.size,
      labelled: this.#update?.labelled,
      problem: this.#refusal || this.link.problem,
    });
  }

  /** @param {() => void} action */
  #perform(action) {
    this.#refusal = "";
    try {
      action();
    } catch (error) {
      this.#refusal = messageOf(error);
    }
    if (this.session.card || this.#drawn) writeDrafts(this.author, this.session.drafts);
    this.reranker.schedule();
    this.draw();
  }

  /** @param {Update["restores"]} restores Those from before the page was opened are told by the frame around it. */
  #tellOfRestore(restores) {
    const known = this.#update?.restores;
    if (!restores || !known || restores.count <= known.count) return;
    this.parts.get("#restored span").textContent = restores.text;
    this.parts.get("#restored").hidden = false;
  }

  #enableSave() {
    this.parts.button("#save").disabled = !this.box.text.trim() && !this.session.card?.ticked.length;
  }

  /** @param {MouseEvent} click */
  #stopUnlessMeant(click) {
    const isAnswer = click.target instanceof Element && click.target.closest(ANSWERING);
    if (isAnswer && !isMeant(click, this.#turnedAt)) click.stopPropagation();
  }

  #listenToControls() {
    const { parts, commands, box } = this;
    parts.get(".label").addEventListener("click", (click) => this.#stopUnlessMeant(click), { capture: true });
    for (const banner of ["#clash", "#restored"]) {
      parts.button(`${banner} button`).onclick = () => {
        parts.get(banner).hidden = true;
      };
    }
    parts.button("#save").onclick = commands.save;
    parts.button("#none").onclick = commands.saveWithoutKeywords;
    parts.button("#skip").onclick = commands.skip;
    parts.button("#back").onclick = commands.goBack;
    parts.button("#undo").onclick = commands.undo;
    parts.button("#zoom").onclick = commands.toggleZoom;
    for (const [banner, offer] of Object.entries({ "#offer": DECLINED_IMPORT, "#propose": DECLINED_PROPOSALS })) {
      parts.button(`${banner} button`).onclick = () => {
        localStorage.setItem(offer, this.author.project);
        parts.get(banner).hidden = true;
      };
    }
    parts.get("#suggestions").onpointermove = () => this.reranker.schedule();
    box.input.oninput = () => this.#enableSave();
    parts.get(".label").onmousedown = (event) => {
      if (event.target === box.input) return;
      event.preventDefault(); // the box keeps the focus, so mouse and keyboard mix freely
      if (isTouchScreen()) box.input.blur();
      else box.input.focus();
    };
  }
}

export const mount = component((root, /** @type {LabelData} */ data, unmounted, go) => {
  new LabelPage(root, data, unmounted, go).start();
});
