// Show what an undo would change, and ask whether to go on.

import { element } from "../shared/dom.js";
import { call, photoUrl } from "../shared/server.js";
import { counted } from "../shared/words.js";

/** @import { GalleryPage } from "./gallery.js" */

/**
 * Whether the person, having seen the preview, wants an edit undone.
 * @param {GalleryPage} page
 * @param {string} uid
 * @param {string} subject
 * @returns {Promise<boolean>}
 */
export async function confirmUndo({ parts, data }, uid, subject) {
  const { changed, photos, notes, warnings } = await call("undo_preview", { uid });
  const rows = photos.map(({ photo, before, after }) => {
    const thumbnail = element("img", { src: photoUrl(data.project, photo, "thumbnail"), alt: "" });
    return element("div", { class: "row" }, thumbnail, `${before} → ${after}`);
  });
  const unlisted = changed - photos.length;
  if (unlisted) rows.push(element("div", { class: "row muted" }, `and ${counted(unlisted, "more photo")}`));
  const sentences = [`This changes ${counted(changed, "photo")}.`, ...notes];
  parts.get("#undo-subject").textContent = subject;
  parts
    .get("#undo-changes")
    .replaceChildren(
      ...warnings.map((warning) => element("p", { class: "warning" }, warning)),
      element("p", {}, sentences.join(" ")),
      ...rows,
    );
  const dialog = parts.find("#undo-preview", HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "undo");
  });
}
