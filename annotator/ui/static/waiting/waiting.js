// On every page but Label: send the answers that still wait in this browser, and say so.

import { clashLine, deliver, isRevoked, troubleInWords } from "../label/delivery.js";
import { Outbox } from "../label/outbox.js";
import { TAB } from "../label/tab.js";
import { component } from "../shared/component.js";
import { element, Parts } from "../shared/dom.js";
import { counted } from "../shared/words.js";

/** @import { Author, Receipt } from "../label/types.js" */

const RETRY_MS = 1500;
const GOOD_NEWS_MS = 5000;

/**
 * What became of the answers that were sent.
 * @param {number} sent
 * @param {Receipt} receipt
 */
function outcome(sent, { refused, clashes }) {
  const reasons = Object.values(refused);
  const saved = `Saved ${counted(sent - reasons.length, "waiting answer")} from the Label page.`;
  const sentences = [saved, ...new Set(reasons)].join(" ");
  return clashes.length ? [`${sentences} `, ...clashLine(clashes)] : [sentences];
}

/**
 * Send what waits, if anything does.
 * @param {Author} author
 * @param {HTMLElement} line
 * @returns {Promise<boolean>} Whether it is worth trying again.
 */
async function sendWaiting(author, line) {
  const outbox = new Outbox(author, localStorage);
  const answers = outbox.all();
  if (!answers.length) {
    line.replaceChildren(); // another tab may have sent them
    return false;
  }
  try {
    const reply = await deliver({ ...author, tab: TAB, answers, away: true });
    if ("stale" in reply) return false;
    outbox.remove(answers);
    const dismiss = element("button", {}, "Dismiss");
    dismiss.onclick = () => line.remove();
    line.replaceChildren(...outcome(answers.length, reply), dismiss);
    if (!reply.clashes.length && !Object.keys(reply.refused).length) setTimeout(() => line.remove(), GOOD_NEWS_MS);
    return false;
  } catch (error) {
    const trouble = troubleInWords(error, answers.length, author.who);
    line.textContent = `${counted(answers.length, "answer")} not saved yet. ${trouble}`;
    return !isRevoked(error);
  }
}

export const mount = component(async (root, /** @type {Author} */ author, unmounted) => {
  const line = new Parts(root).get("#waiting-answers");
  while (!unmounted.aborted) {
    const isWaiting = await sendWaiting(author, line);
    line.hidden = !line.textContent;
    if (!isWaiting) return;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
});
