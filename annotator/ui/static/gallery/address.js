// The page's address, which holds the search: a reload, the Back button and a shared link all bring it back.

/** @typedef {Record<string, string>} Fields */

/** A date changes with every digit that is typed, and a size is no search. Neither is a step to go back to. */
const ADJUSTMENTS = { since: "", until: "", size: "" };

export class Address {
  #path = location.pathname;

  /**
   * @param {(fields: Fields) => void} onReturn Called when Back or Forward leads to another address of this page.
   * @param {AbortSignal} unmounted
   */
  watch(onReturn, unmounted) {
    const follow = () => {
      if (location.pathname === this.#path) onReturn(this.fields);
    };
    window.addEventListener("popstate", follow, { signal: unmounted });
  }

  /** @returns {Fields} */
  get fields() {
    return Object.fromEntries(new URLSearchParams(location.search));
  }

  /**
   * Add a step to the browser's history, unless this only adjusts the latest. Empty fields are left out.
   * @param {Fields} fields
   */
  write(fields) {
    const query = queryOf(fields);
    const url = query ? `?${query}` : location.pathname;
    const isSameStep = queryOf({ ...fields, ...ADJUSTMENTS }) === queryOf({ ...this.fields, ...ADJUSTMENTS });
    if (isSameStep) history.replaceState(history.state, "", url);
    else history.pushState(null, "", url);
  }
}

/** @param {Fields} fields */
function queryOf(fields) {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  query.sort();
  return query.toString();
}
