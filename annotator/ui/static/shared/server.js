// Requests to the server. Their types are generated from its Python declarations by `npm run messages`.

/** @import { Requests } from "#messages/requests" */
/** @import { Replies } from "#messages/replies" */

const TIMEOUT_MS = 60_000;

/** The server's refusal of a request, as opposed to its silence. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.isMalformed = status === 400;
    this.isForbidden = status === 403;
  }
}

/**
 * The reply of a route. Rejects with a sentence that can be shown.
 * @template {keyof Requests} Route
 * @param {Route} route
 * @param {Requests[Route]} request
 * @param {RequestInit} options
 * @returns {Promise<Replies[Route]>}
 */
export async function call(route, request, options = {}) {
  const body = JSON.stringify(request);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`/annotator/${route}`, { method: "POST", body, signal, ...options }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response.json();
}

/**
 * The address of a photo's picture. It names the project, so that the browser caches each project's apart.
 * @param {string} project
 * @param {number} photo
 * @param {"thumbnail" | "screen" | "zoom"} size
 */
export function photoUrl(project, photo, size) {
  return `/annotator/photo/${photo}/${size}?${project}`;
}

/** A random id. `crypto.randomUUID` is missing on a plain-HTTP page of another machine. */
export function newId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
