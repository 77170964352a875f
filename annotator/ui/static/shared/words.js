// Numbers and errors as the pages word them.

/**
 * A probability as a percentage, which never claims to be 0% or 100%.
 * @param {number} probability
 */
export function percent(probability) {
  if (probability < 0.005) return "<1%";
  return `${Math.min(99, Math.round(100 * probability))}%`;
}

/**
 * A count with its noun, such as "1,200 photos".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const ending = count === 1 ? "" : "s";
  return `${count.toLocaleString("en")} ${noun}${ending}`;
}

/**
 * The sentence to show for something that was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
