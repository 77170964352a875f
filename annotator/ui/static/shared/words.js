// Numbers, nouns and errors as the pages word them.

/**
 * A probability as a percentage, which never claims to be 0% or 100%.
 * @param {number} probability
 */
export function percent(probability) {
  if (probability < 0.005) return "<1%";
  return `${Math.min(99, Math.round(100 * probability))}%`;
}

/**
 * What the pages call a project's keywords. The server's twin is `noun_of`.
 * @param {{ is_one_key: boolean } | undefined} classes
 */
export function nounOf(classes) {
  return classes?.is_one_key ? "class" : "keyword";
}

/** @param {string} noun */
export function plural(noun) {
  return noun + (noun.endsWith("ss") ? "es" : "s");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A count with its noun, such as "1,200 photos".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural(noun)}`;
}

/**
 * The sentence to show for something that was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
