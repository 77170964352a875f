// Comparing keywords.

/**
 * The form in which spellings of one keyword are equal.
 * @param {string} keyword
 */
export function fold(keyword) {
  return keyword.toLowerCase();
}

/**
 * Whether two lists hold the same keywords, in any order.
 * @param {string[]} first
 * @param {string[]} second
 */
export function areSameKeywords(first, second) {
  return first.length === second.length && first.every((keyword) => second.includes(keyword));
}

/**
 * The keywords with one taken out if it was there, and added if it was not. It takes the place of others of its group.
 * @param {string[]} keywords
 * @param {string} keyword
 * @param {string[][]} groups The members of each one-of group.
 */
export function toggled(keywords, keyword, groups = []) {
  if (keywords.includes(keyword)) return keywords.filter((other) => other !== keyword);
  const rivals = groups.find((members) => members.includes(keyword)) ?? [];
  return [...keywords.filter((other) => !rivals.includes(other)), keyword];
}

/**
 * Whether a keyword is among the suggestions.
 * @param {{ keyword: string }[]} suggestions
 * @param {string} keyword
 */
export function isSuggested(suggestions, keyword) {
  return suggestions.some((suggestion) => suggestion.keyword === keyword);
}
