// The project's keywords as a page knows them. The server sends only what has changed (labelling/keyword_list.py).

import { Names } from "./names.js";

/** @import { Replies } from "#messages/replies" */
/** @typedef {NonNullable<Replies["change"]["surroundings"]["keywords"]>} KeywordList */

export class KnownKeywords {
  /** Tells the server which keywords this page has. */
  version = "";
  /** @type {Map<string, string>} Every keyword, with its meaning. */
  meanings = new Map();
  names = new Names([]);
  /** @type {Set<string>} The keywords of the reference labels. */
  scored = new Set();
  /** @type {Map<string, string>} */
  #aliases = new Map();

  /**
   * Take in the server's changes. Those to another version are dropped, and the next reply makes up for them.
   * @param {KeywordList} list
   */
  update({ base, version, added, removed, meanings, aliases, scored }) {
    if (!base) this.#clear();
    if (base !== this.version) return;
    this.version = version;
    for (const name of added) this.meanings.set(name, "");
    for (const [name, meaning] of meanings) this.meanings.set(name, meaning);
    for (const name of removed) this.meanings.delete(name);
    for (const [alias, name] of aliases) {
      if (name) this.#aliases.set(alias, name);
      else this.#aliases.delete(alias);
    }
    if (scored) this.scored = new Set(scored);
    this.names = new Names(this.meanings.keys(), this.#aliases);
  }

  #clear() {
    this.version = "";
    this.meanings.clear();
    this.scored.clear();
    this.#aliases.clear();
  }
}
