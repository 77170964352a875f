// Draw the Label page around the photo.

import { chance, element, photoUrl } from "../shared/common.js";

const MEASURES = {
  precision: ["Precision", "Of the keywords given, the share that is right"],
  recall: ["Recall", "Of the true keywords, the share that is found"],
  ret_query: ["#Ret_Query", "Keywords that find at least one right photo"],
};
const VERDICTS = {
  early: "Against random picks (grey): too early to tell.",
  better: "Ahead of random picks (grey).",
  same: "So far no better than random picks (grey).",
  worse: "So far behind random picks (grey).",
};

export class View {
  #drawn = new Map();

  constructor(root, project, actions) {
    this.part = (id) => root.querySelector(`#${id}`);
    this.project = project;
    this.actions = actions;
  }

  card(session) {
    const { card } = session;
    const place = card && `Round ${card.round} · photo ${card.place} of ${card.size}`;
    this.part("place").textContent = place ?? "";
    Object.assign(this.part("round"), { max: card?.size ?? 1, value: card ? card.place - 1 : 0 });
    this.part("why").textContent = card?.answer ? "You have answered this photo. Change it and save, or move on." : card?.why ?? "";
    this.part("path").textContent = card?.path ?? "";
    this.#fill("resembles", card?.resembles ?? [], (photos) => [
      photos.length ? "Resembles" : "",
      ...photos.map((photo) => element("img", { src: photoUrl(this.project, photo, "thumbnail"), alt: "A target that it resembles" })),
    ]);
    this.#keywords(session, card ?? { suggestions: [], ticked: [] });
    this.meaning(session, card?.lastTouched);
    const enabled = { save: card?.ticked.length, none: card, skip: card, back: session.back < session.trail.length, undo: session.canUndo };
    for (const [id, on] of Object.entries(enabled)) this.part(id).disabled = !on;
    this.part("zoom").hidden = this.part("suggestions").hidden = !card;
  }

  meaning(session, keyword) {
    const meaning = keyword && session.meaning(keyword);
    const unranked = session.card?.suggestions.length && !session.labelled ? "The suggestions start to learn with your first label." : "";
    this.part("meaning").textContent = meaning ? `${keyword}: ${meaning}` : unranked;
  }

  lateKeyword(late) {
    const [sweep, missed] = late ?? [];
    const href = `gallery?${new URLSearchParams({ sweep, earlier: "yes" })}`;
    Object.assign(this.part("late"), { hidden: !late, href, textContent: `Sweep the ${missed} photos labelled before “${sweep}”` });
  }

  completions(found, chosen) {
    const options = found.map(({ name, meaning }, at) =>
      element(
        "li",
        { id: `option-${at}`, role: "option", class: "clipped", "aria-selected": at === chosen, onclick: () => this.actions.add(name) },
        name,
        meaning && element("span", { class: "muted" }, meaning),
      ),
    );
    this.part("completions").replaceChildren(...options);
    this.part("completions").hidden = !found.length;
    this.part("box").setAttribute("aria-expanded", found.length > 0);
    this.part("box").setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  status({ unsaved, labelled, problem, waiting, indexing }) {
    const saved = this.part("saved");
    saved.textContent = unsaved ? `${unsaved} not saved yet` : labelled === undefined ? "" : `All saved · ${labelled.toLocaleString("en")} labelled`;
    saved.classList.toggle("warning", Boolean(unsaved && problem));
    Object.assign(this.part("problem"), { hidden: !problem, textContent: problem ?? "" });
    const [title, text] = this.part("waiting").children;
    this.part("waiting").hidden = !waiting;
    [title.textContent, text.textContent] = [waiting?.title, waiting?.text];
    const [bar, line] = this.part("indexing").children;
    this.part("indexing").hidden = !indexing;
    Object.assign(bar, { hidden: indexing?.share == null, value: indexing?.share ?? 0 });
    line.textContent = indexing?.text;
  }

  curves({ points, verdict }) {
    this.part("verdict").textContent = points.length ? VERDICTS[verdict] : "Curves appear here after the first round.";
    const shown = points.filter((point) => point.series !== "picks");
    this.#fill("curves", shown, () =>
      Object.entries(shown.length ? MEASURES : {}).map(([measure, words]) => smallCurve(words, shown.filter((point) => point.measure === measure))),
    );
  }

  #keywords(session, { suggestions, ticked }) {
    const note = (keyword) => {
      const remarks = [!session.knows(keyword) && "new", session.scored?.has(keyword) === false && "not scored"].filter(Boolean);
      return remarks.length && element("span", { class: "muted" }, remarks.join(", "));
    };
    const button = (keyword, attributes, ...children) =>
      element("button", { class: "row", onclick: () => this.actions.toggle(keyword), onpointerenter: () => this.meaning(session, keyword), ...attributes }, ...children);
    const name = (keyword) => element("span", { class: "grow clipped" }, keyword);
    this.#fill("suggestions", suggestions, () =>
      suggestions.map(({ keyword, probability }, at) =>
        button(keyword, {}, element("kbd", {}, String(at + 1)), name(keyword), note(keyword), probability !== null && chance(probability)),
      ),
    );
    suggestions.forEach(({ keyword }, at) => this.part("suggestions").children[at].setAttribute("aria-pressed", ticked.includes(keyword)));
    const typed = ticked.filter((keyword) => !suggestions.some((item) => item.keyword === keyword));
    this.#fill("typed", typed, () => typed.map((keyword) => button(keyword, { title: "Remove" }, name(keyword), note(keyword))));
  }

  // Only when the data has changed: replacing a button between press and release would swallow the click.
  #fill(id, data, children) {
    const text = JSON.stringify(data);
    if (this.#drawn.get(id) !== text) this.part(id).replaceChildren(...children(data));
    this.#drawn.set(id, text);
  }
}

function smallCurve([title, meaning], points) {
  const most = (field) => Math.max(...points.map((point) => point[field])) || 1;
  const line = (own, name) => {
    const corners = own.map(({ labels, mean }) => `${(100 * labels) / most("labels")},${100 - (100 * mean) / most("mean")}`);
    return `<polyline class="${name}" points="0,100 ${corners.join(" ")}"/>`;
  };
  const ours = points.filter((point) => point.series !== "random");
  const { mean, measure } = ours.at(-1);
  const figure = element("figure", { title: meaning });
  figure.innerHTML = `<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    ${line(points.filter((point) => point.series === "random"), "random")}${line(ours, "ours")}</svg>`;
  const value = measure === "ret_query" ? mean.toFixed(0) : `${(100 * mean).toFixed(0)}%`;
  figure.prepend(element("figcaption", { class: "muted" }, `${title} `, element("strong", {}, value)));
  return figure;
}
