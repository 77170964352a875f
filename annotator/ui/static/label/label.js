// The Label page: joins the keys, the session, the link to the server and the view.

import { component } from "../shared/component.js";
import { Parts } from "../shared/dom.js";
import { messageOf } from "../shared/words.js";
import { KeywordBox } from "./box.js";
import { makeCommands } from "./commands.js";
import { listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { Reranker } from "./rerank.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { View } from "./view.js";
import { Vocabulary } from "./vocabulary.js";

/** @import { Page } from "./link.js" */
/** @import { Commands } from "./commands.js" */
/** @import { Update } from "./types.js" */

const SHORT_QUEUE = 3;
/** The storage key of the project whose offer to import keywords was declined. */
const DECLINED_IMPORT = "annotatorDeclined";

/** @implements {Page} */
class LabelPage {
  /** @type {Update | null} The server's latest. */
  #update = null;
  /** Why the last command or answer was refused; empty if it was not. */
  #refusal = "";

  /**
   * @param {ParentNode} root
   * @param {string} project
   * @param {AbortSignal} unmounted
   */
  constructor(root, project, unmounted) {
    this.project = project;
    this.parts = new Parts(root);
    this.outbox = new Outbox(project, localStorage);
    this.link = new Link(project, this.outbox, this, unmounted);
    this.session = new Session((answer) => this.link.send(answer));
    this.vocabulary = new Vocabulary();
    this.reranker = new Reranker(this.session, () => this.draw());
    this.stage = new Stage(this.parts, project, () => this.draw());
    this.box = new KeywordBox(this.parts, this.vocabulary, (keyword) => this.commands.add(keyword));
    this.view = new View(this.parts, project, this.vocabulary, (keyword) => this.commands.toggle(keyword));
    /** @type {Commands} */
    this.commands = makeCommands(this, (action) => this.#perform(action));
    listenToKeys(this.box.input, this.commands, unmounted);
    this.#listenToControls();
  }

  start() {
    this.box.input.focus();
    this.draw();
    this.link.sync();
  }

  /** @type {Page["describe"]} */
  describe() {
    return {
      holding: this.session.queue.map((card) => card.photo),
      first: this.#update === null,
      keywords_version: this.vocabulary.version,
    };
  }

  /** @type {Page["needsPhotos"]} */
  needsPhotos() {
    return this.session.queue.length < SHORT_QUEUE && this.#update?.waiting?.code !== "done";
  }

  /** @type {Page["take"]} */
  take(reply) {
    for (const [id, message] of Object.entries(reply.refused)) {
      this.session.refused(id);
      this.#refusal = message;
    }
    if (!("queue" in reply)) return;
    this.#update = reply;
    if (reply.trail) this.session.resume(reply.trail);
    if (reply.keywords) this.vocabulary.replace(reply.keywords);
    this.session.takeQueue(reply.queue, this.outbox.all());
    this.view.drawCurves(reply.curves);
    this.view.drawLateKeyword(reply.late_keyword);
    const hasDeclined = localStorage.getItem(DECLINED_IMPORT) === this.project;
    this.parts.get("#offer").hidden = !reply.has_keywords_to_import || hasDeclined;
  }

  draw() {
    this.stage.show(this.session.card, this.session.nearby);
    this.view.draw(this.session, this.#update);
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
    this.reranker.schedule();
    this.draw();
  }

  #listenToControls() {
    const { parts, commands, box } = this;
    parts.button("#save").onclick = commands.save;
    parts.button("#none").onclick = commands.saveWithoutKeywords;
    parts.button("#skip").onclick = commands.skip;
    parts.button("#back").onclick = commands.goBack;
    parts.button("#undo").onclick = commands.undo;
    parts.button("#zoom").onclick = commands.toggleZoom;
    parts.button("#decline").onclick = () => {
      localStorage.setItem(DECLINED_IMPORT, this.project);
      parts.get("#offer").hidden = true;
    };
    parts.get("#suggestions").onpointermove = () => this.reranker.schedule();
    box.input.oninput = () => {
      parts.button("#save").disabled = !box.text.trim() && !this.session.card?.ticked.length;
    };
    parts.get(".label").onmousedown = (event) => {
      if (event.target === box.input) return;
      event.preventDefault(); // the box keeps the focus, so mouse and keyboard mix freely
      box.input.focus();
    };
  }
}

export const mount = component((root, /** @type {{ project: string }} */ { project }, unmounted) => {
  new LabelPage(root, project, unmounted).start();
});
