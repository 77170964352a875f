// Hand answers to the server, and word what became of them. Every page does so, not only the Label page.

import { element } from "../shared/dom.js";
import { call, Refusal } from "../shared/server.js";
import { messageOf } from "../shared/words.js";

/** @import { Answer, LabelReply, LabelRequest } from "./types.js" */

/**
 * The server's reply. It turns down a whole request for one malformed answer, so those are picked out and refused.
 * @param {LabelRequest & { answers: Answer[] }} request
 * @returns {Promise<LabelReply>}
 */
export async function deliver(request) {
  try {
    return await call("label", request);
  } catch (error) {
    if (!isMalformed(error)) throw error;
  }
  await call("label", { ...request, answers: [] }); // throws if the fault is not in the answers, which are then kept
  /** @type {Record<string, string>} */
  const damaged = {};
  for (const answer of request.answers) {
    await call("label", { ...request, answers: [answer] }).catch((error) => {
      if (!isMalformed(error)) throw error;
      damaged[answer.id] = `An answer kept in this browser was damaged, and was not saved (${messageOf(error)}).`;
    });
  }
  const sound = request.answers.filter(({ id }) => !(id in damaged));
  const reply = await call("label", { ...request, answers: sound });
  return "refused" in reply ? { ...reply, refused: { ...reply.refused, ...damaged } } : reply;
}

/**
 * Whether an error means that the person's link no longer admits them.
 * @param {unknown} error
 */
export function isRevoked(error) {
  return error instanceof Refusal && error.isForbidden;
}

/**
 * Why answers could not be delivered, and what happens to them.
 * @param {unknown} error
 * @param {number} waiting How many there are.
 * @param {string} who
 */
export function troubleInWords(error, waiting, who) {
  const revoked = "Your link to this project no longer works. Ask the project's owner for the current one.";
  const cause = isRevoked(error) ? revoked : messageOf(error);
  const when = isRevoked(error) ? `when you are back as “${who}”` : "as soon as possible";
  return waiting ? `${cause} Your answers are kept in this browser, and are sent ${when}.` : cause;
}

/**
 * The line that tells of answers which clash with those that stand.
 * @param {string[]} paths
 */
export function clashLine(paths) {
  const photos = paths.length === 1 ? paths[0] : `${paths.length} photos`;
  const link = element("a", { href: "review" }, "Review");
  return [`Your answer for ${photos} clashes with another, which stands. Both wait in `, link, "."];
}

/** @param {unknown} error */
function isMalformed(error) {
  return error instanceof Refusal && error.isMalformed;
}
