// When photos were taken, in words. A time is in seconds since 1970, with the camera's clock read as UTC.

import { counted } from "../shared/words.js";

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
const DAY = 86_400;

/** @param {number | null} taken */
export function dateInWords(taken) {
  return taken === null ? "" : DATE.format(1000 * taken);
}

/**
 * How far a shot is from the photo, such as "2 s later" or, without dates, "1 file before".
 * @param {number} steps Negative for an earlier one.
 * @param {number | null} from
 * @param {number | null} taken
 */
export function gapInWords(steps, from, taken) {
  if (!steps) return "This photo";
  if (from === null || taken === null) return `${counted(Math.abs(steps), "file")} ${steps < 0 ? "before" : "after"}`;
  return `${duration(Math.abs(taken - from))} ${steps < 0 ? "before" : "later"}`;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds >= 2 * DAY) return counted(Math.round(seconds / DAY), "day");
  if (seconds > 5400) return `${Math.round(seconds / 3600)} h`;
  return seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds)} s`;
}
