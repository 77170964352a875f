// The two ways on after an encoder's download has failed.

import { call } from "../shared/server.js";

/** @import { Parts } from "../shared/dom.js" */
/** @import { Update } from "./types.js" */

/** Shows that a try which failed in the same way took place at all. */
let lastTry = "";

/**
 * @param {Parts} parts
 * @param {Update["failed_download"]} failure
 */
export function drawFailedDownload(parts, failure) {
  parts.get("#failed-download").hidden = !failure;
  if (!failure) return;
  const text = parts.get("#failed-download p");
  const words = `${failure.text}${lastTry}`;
  if (text.textContent !== words) text.textContent = words; // or else it is read aloud at each reply
  parts.button("#without").textContent = failure.without;
  parts.button("#without").onclick = () => choose(parts, "go_on_without");
  parts.button("#again").onclick = () => {
    lastTry = ` Last tried at ${new Date().toLocaleTimeString()}.`;
    choose(parts, "download_again");
  };
}

/**
 * The notice leaves at once. If the choice fails, the next exchange brings it back.
 * @param {Parts} parts
 * @param {"download_again" | "go_on_without"} route
 */
function choose(parts, route) {
  parts.get("#failed-download").hidden = true;
  call(route, {}).catch(() => {});
}
