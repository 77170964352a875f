// The small learning curves beside the photo.

import { element } from "../shared/dom.js";

/** @import { Corner } from "./types.js" */
/** @typedef {Corner["points"][number]} Point */

/** @param {number} share */
const asPercentage = (share) => `${(100 * share).toFixed(0)}%`;
/** @param {number} count */
const asCount = (count) => count.toFixed(0);

const MOST_FIGURES = 3;
const MEASURES = [
  { code: "accuracy", title: "Accuracy", meaning: "The share that is put in the right class", format: asPercentage },
  {
    code: "precision",
    title: "Precision",
    meaning: "Of the guesses, the share that is right",
    format: asPercentage,
  },
  { code: "recall", title: "Recall", meaning: "Of all that is true, the share that is found", format: asPercentage },
  {
    code: "ret_query",
    title: "Searchable",
    meaning: "The searches that find at least one right photo",
    format: asCount,
  },
];

/**
 * One figure for each of the first measures that there are: only classes have an accuracy.
 * @param {Point[]} points
 */
export function curveFigures(points) {
  const shown = points.filter((point) => point.series !== "picks");
  const present = MEASURES.filter(({ code }) => shown.some((point) => point.measure === code));
  return present.slice(0, MOST_FIGURES).map((measure) => {
    const measured = shown.filter((point) => point.measure === measure.code);
    return curveFigure(measure, measured);
  });
}

/**
 * @param {(typeof MEASURES)[number]} measure
 * @param {Point[]} points
 */
function curveFigure({ title, meaning, format }, points) {
  const mostLabels = Math.max(...points.map((point) => point.labels)) || 1;
  const highestMean = Math.max(...points.map((point) => point.mean)) || 1;
  /** @param {Point} point */
  const corner = ({ labels, mean }) => `${(100 * labels) / mostLabels},${100 - (100 * mean) / highestMean}`;
  const random = points.filter((point) => point.series === "random");
  const ours = points.filter((point) => point.series !== "random");
  const figure = element("figure", { title: meaning });
  // Only numbers go into this markup.
  figure.innerHTML = `<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    <polyline class="random" points="0,100 ${random.map(corner).join(" ")}"/>
    <polyline class="ours" points="0,100 ${ours.map(corner).join(" ")}"/></svg>`;
  const latest = element("strong", {}, format(ours[ours.length - 1].mean));
  figure.prepend(element("figcaption", { class: "muted" }, `${title} `, latest));
  return figure;
}
