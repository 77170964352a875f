// The first run's screen. It lies over the Label page, which gets ready behind it.

import { component } from "../shared/component.js";
import { Parts } from "../shared/dom.js";
import { call } from "../shared/server.js";
import { counted, messageOf } from "../shared/words.js";

/** @import { Requests } from "#messages/requests" */
/** @import { Replies } from "#messages/replies" */

const RETRY_MS = 2000;
const DRAFT_KEY = "annotatorSetup";

/**
 * @param {Parts} parts
 * @param {Replies["findings"]} found
 */
function drawFindings(parts, found) {
  const names = found.fullest_folders.join(", ");
  const more = found.folders - found.fullest_folders.length;
  parts.get("#amount").textContent = counted(found.photos, "photo");
  parts.get("#looking").hidden = true;
  parts.get("#metadata").hidden = !found.has_keywords;
  parts.get("#places").hidden = !found.has_positions;
  parts.get("#folders").hidden = !found.folders;
  parts.get("#folder-names").textContent = more ? `${names} and ${more.toLocaleString("en")} more.` : `${names}.`;
  parts.get("#text-encoder").hidden = false;
  parts.get("#text-encoder-title").textContent = found.text_encoder;
  parts.input("#text-encoder input").checked ||= found.has_text_encoder;
  parts.input("#text-encoder input").disabled = found.has_text_encoder;
  parts.get("#download").textContent = found.text_encoder_megabytes
    ? `It is a download of ${found.text_encoder_megabytes} MB.`
    : "It is downloaded already.";
  parts.get("#default-download").textContent = found.default_megabytes
    ? `Indexing them downloads an encoder of ${found.default_megabytes} MB, once.`
    : "";
}

/**
 * Say how long the text encoder will take, as soon as the server has a pace to go by.
 * @param {Parts} parts
 * @param {number} photos
 * @param {() => boolean} isWanted
 */
async function drawTime(parts, photos, isWanted) {
  while (isWanted()) {
    const { time } = await call("pace", { photos });
    if (time) {
      parts.get("#time").textContent = `It will take about ${time} to read your photos, while you label.`;
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * @param {Parts} parts
 * @returns {Requests["start"]}
 */
function readSetup(parts) {
  return {
    purpose: /** @type {"library" | "classes" | "study"} */ (parts.input("[name=purpose]:checked").value),
    keywords: parts.find("#list", HTMLTextAreaElement).value,
    imports_metadata: parts.input("#metadata input").checked,
    imports_folders: parts.input("#folders input").checked,
    imports_places: parts.input("#places input").checked,
    wants_text_encoder: parts.input("#text-encoder input").checked,
    studies_classes: parts.input("#studies-classes input").checked,
  };
}

/**
 * Keep what is typed and ticked over a reload.
 * @param {HTMLFormElement} form
 */
function keepDraft(form) {
  const list = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
  const boxes = [...form.querySelectorAll("input")];
  const draft = JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "null");
  if (draft) {
    list.value = draft.list;
    for (const [index, box] of boxes.entries()) box.checked = draft.ticks[index];
  }
  form.oninput = () => {
    sessionStorage.setItem(DRAFT_KEY, JSON.stringify({ list: list.value, ticks: boxes.map((box) => box.checked) }));
  };
}

export const mount = component((root, _data, unmounted) => {
  const parts = new Parts(root);
  const dialog = parts.find("dialog", HTMLDialogElement);

  /** @param {unknown} error */
  const refuse = (error) => {
    parts.get("#refusal").textContent = messageOf(error);
    parts.get("#refusal").hidden = false;
    parts.get("#refusal").scrollIntoView({ block: "center" });
    parts.button("#begin").disabled = false;
  };
  const look = async () => {
    const found = await call("findings", {});
    drawFindings(parts, found);
    await drawTime(parts, found.photos, () => dialog.open && !unmounted.aborted);
  };

  parts.button("#pass").onclick = () => dialog.close();
  dialog.onkeydown = (event) => {
    // Only the Skip button gives up what was typed or ticked.
    if (event.key === "Escape" && sessionStorage.getItem(DRAFT_KEY)) event.preventDefault();
  };
  dialog.onclose = () => {
    sessionStorage.removeItem(DRAFT_KEY);
    call("start", {}, { keepalive: true }).catch(refuse);
  };
  parts.get("form").onsubmit = (event) => {
    event.preventDefault();
    parts.button("#begin").disabled = true;
    // The photo behind the screen was dealt without the keywords.
    call("start", readSetup(parts)).then(() => {
      sessionStorage.removeItem(DRAFT_KEY);
      location.reload();
    }, refuse);
  };
  keepDraft(parts.find("form", HTMLFormElement));
  dialog.showModal();
  look().catch(refuse);
});
