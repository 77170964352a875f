// The Label page: joins the keys, the session, the link to the server and the view.

import { once } from "../shared/common.js";
import { listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { Reranker } from "./rerank.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { View } from "./view.js";

export const mount = once((root, { project }, signal) => {
  const session = new Session((answer) => link.send(answer));
  const actions = {};
  const view = new View(root, project, actions);
  const stage = new Stage(view.part("photo"), project, draw);
  const reranker = new Reranker(session, draw);
  const box = view.part("box");
  let server = null; // its latest reply
  let keywordsVersion = "";
  let notice = null;
  let completions = [];
  let chosen = -1;

  const link = new Link(project, { question, take, draw, isHungry: () => session.queue.length < 3 && server?.waiting?.title !== "All done" }, signal);

  function question() {
    return { holding: session.queue.map((card) => card.photo), first: !server, keywords_version: keywordsVersion };
  }

  function take(reply) {
    for (const [id, message] of Object.entries(reply.refused)) {
      session.refused(id);
      notice = message;
    }
    if (!reply.queue) return;
    server = reply;
    session.labelled = reply.labelled;
    if (reply.trail) session.resume(reply.trail);
    if (reply.keywords) {
      session.takeKeywords(reply.keywords);
      keywordsVersion = reply.keywords.version;
    }
    session.takeQueue(reply.queue, link.outbox.all().map((answer) => answer.photo));
    view.curves(reply.curves);
    view.lateKeyword(reply.late_keyword);
    view.part("offer").hidden = !reply.has_keywords_to_import || localStorage.annotatorDeclined === project;
  }

  function draw() {
    const { card } = session;
    stage.show(card, [...session.queue, ...session.trail.slice(-session.back - 2).slice(0, 4)]);
    view.card(session);
    const missing = card?.failed && { title: "This photo cannot be shown", text: "Its file is missing or damaged. If it is on another drive, connect that drive; or skip it." };
    const waiting = card ? missing : server?.waiting ?? { title: "One moment", text: "" };
    view.status({ ...server, unsaved: link.outbox.size, problem: notice ?? link.problem, waiting });
  }

  function type(text) {
    box.value = text;
    [completions, chosen] = [session.completions(text), -1];
    view.completions(completions, chosen);
  }

  function complete(step) {
    if (!completions.length) return;
    chosen = chosen < 0 && step < 0 ? completions.length - 1 : (chosen + step + completions.length) % completions.length;
    box.value = completions[chosen].name;
    view.completions(completions, chosen);
  }

  function add(text = box.value) {
    if (!session.card) return;
    session.add(text);
    type("");
  }

  const commands = {
    add,
    toggle: (keyword) => keyword && session.toggle(keyword),
    toggleNumber: (number) => commands.toggle(reranker.keywordAt(number)),
    dropTyped: () => commands.toggle(session.card?.ticked.findLast((name) => !session.card.suggestions.some((item) => item.keyword === name))),
    save() {
      add(); // a click on Save must not lose what is still in the box
      if (session.card?.ticked.length) session.save(session.card.ticked);
    },
    none: () => session.save([]),
    skip: () => session.skip(),
    back: () => session.goBack(),
    undo: () => session.undo(),
    clear: () => type(""),
    nextCompletion: () => complete(1),
    previousCompletion: () => complete(-1),
    zoom: () => stage.toggleZoom(),
    zoomIn: () => stage.zoomBy(1.6),
    zoomOut: () => stage.zoomBy(1 / 1.6),
    zoomOff: () => stage.zoomBy(0),
  };
  for (const [name, command] of Object.entries(commands)) {
    actions[name] = (argument) => {
      notice = null;
      try {
        command(argument);
      } catch (error) {
        notice = error.message;
      }
      reranker.soon();
      draw();
    };
  }
  view.part("suggestions").onpointermove = () => reranker.soon();

  for (const id of ["save", "none", "skip", "back", "undo", "zoom"]) view.part(id).onclick = () => actions[id]();
  view.part("decline").onclick = () => {
    localStorage.annotatorDeclined = project;
    view.part("offer").hidden = true;
  };
  box.oninput = () => {
    [completions, chosen] = [session.completions(box.value), -1];
    view.completions(completions, chosen);
    view.part("save").disabled = !box.value.trim() && !session.card?.ticked.length;
  };
  root.querySelector(".label").onmousedown = (event) => {
    if (event.target === box) return;
    event.preventDefault(); // the box keeps the focus, so mouse and keyboard mix freely
    box.focus();
  };
  listenToKeys(box, actions, signal);
  box.focus();
  draw();
  link.sync();
});
