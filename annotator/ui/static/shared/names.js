// Which keywords a person means by what they type. The server sends the aliases (labelling/naming.py), so this works offline.

export class Names {
  /** @type {Map<string, string>} */
  #keywords;

  /**
   * @param {Iterable<string>} keywords Today's names.
   * @param {Iterable<[alias: string, keyword: string]>} aliases Synonyms and former names.
   */
  constructor(keywords, aliases = []) {
    const today = new Map(Array.from(keywords, (keyword) => [keyOf(keyword), keyword]));
    this.#keywords = byUniqueLeaf(today);
    for (const [alias, keyword] of aliases) this.#keywords.set(keyOf(alias), keyword);
    for (const [key, keyword] of today) this.#keywords.set(key, keyword);
  }

  /**
   * The known keyword that a name stands for, if there is one.
   * @param {string} typed
   */
  find(typed) {
    return this.#keywords.get(keyOf(typed));
  }

  /**
   * The keyword that a name stands for, which is a new one if none is found.
   * @param {string} typed
   */
  resolve(typed) {
    return this.find(typed) ?? cleaned(typed);
  }

  /**
   * What a text may mean. With commas that is several keywords or else one, unless the whole is a known name.
   * @param {string} typed
   * @returns {string[][]} Empty if the text names nothing.
   */
  readings(typed) {
    const known = this.find(typed);
    if (known) return [[known]];
    const resolved = typed.split(",").map((part) => this.resolve(part));
    const keys = resolved.map(keyOf);
    const parts = resolved.filter((part, index) => part && keys.indexOf(keys[index]) === index);
    if (parts.length > 1) return [parts, [cleaned(typed)]];
    return parts.length ? [parts] : [];
  }
}

/**
 * A reading as it is offered, such as `2 keywords: “sky” and “tree”`.
 * @param {string[]} reading
 */
export function readingInWords(reading) {
  const quoted = new Intl.ListFormat("en-GB").format(reading.map((keyword) => `“${keyword}”`));
  return reading.length === 1 ? `One keyword: ${quoted}` : `${reading.length} keywords: ${quoted}`;
}

/**
 * The keywords whose last level no other has, by that level.
 * @param {Map<string, string>} byKey
 */
function byUniqueLeaf(byKey) {
  /** @type {Map<string, string>} */
  const unique = new Map();
  const seen = new Set();
  for (const [key, keyword] of byKey) {
    const leaf = key.slice(key.lastIndexOf("|") + 1);
    if (seen.has(leaf)) unique.delete(leaf);
    else unique.set(leaf, keyword);
    seen.add(leaf);
  }
  return unique;
}

/**
 * A name with single spaces and no empty level.
 * @param {string} typed
 */
function cleaned(typed) {
  const levels = typed.normalize("NFC").split("|");
  const tidied = levels.map((level) => level.trim().replace(/\s+/g, " "));
  return tidied.filter(Boolean).join("|");
}

/**
 * The form in which names are compared. Going through capitals makes “ß” equal to “ss”, as on the server.
 * @param {string} name
 */
function keyOf(name) {
  return cleaned(name).toUpperCase().toLowerCase();
}
