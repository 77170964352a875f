"""Which keywords a typed text names."""

import difflib
import re
from collections import defaultdict
from itertools import chain

from annotator.errors import AnnotatorError
from annotator.keywords import MAX_LENGTH, key
from annotator.project.ledger import Ledger
from annotator.wording import shortened
from annotator.workflow.vocabulary.naming import Names

LONGEST_SEARCH = 1000


def require_short(text: str) -> None:
    """Refuse a text that is too long to be a search, such as a document that was pasted by mistake."""
    if len(text) > LONGEST_SEARCH:
        raise AnnotatorError(
            f"The search {shortened(text)!r} has {len(text):,} characters; the limit is {LONGEST_SEARCH:,}."
        )


def terms_of(ledger: Ledger, text: str) -> list[list[str]] | None:
    """The keywords that match each term of a text, or None if some term matches none.

    The terms are the whole text, or else its parts between semicolons, commas or spaces.
    """
    require_short(text)
    keywords_by_term = _keywords_by_term(ledger)
    names = Names(ledger)

    def matches(term: str) -> list[str]:
        if len(term) > MAX_LENGTH:
            return []
        found = (keywords_by_term.get(key(name), []) for name in (term, names.resolve(term)))
        return list(dict.fromkeys(chain.from_iterable(found)))

    for parts in ([text], text.split(";"), re.split("[;,]", text), re.split(r"[;,\s]", text)):
        terms = [matches(part.strip()) for part in parts if part.strip()]
        if terms and all(terms):
            return terms
    return None


def _keywords_by_term(ledger: Ledger) -> dict[str, list[str]]:
    """What each term finds: `Spain`, `Places` and `Places|Spain` all find `Places|Spain`."""
    found = defaultdict(list)
    for name in ledger.counts:
        levels = key(name).split("|")
        branches = ("|".join(levels[:depth]) for depth in range(1, len(levels) + 1))
        for term in {*levels, *branches}:
            found[term].append(name)
    return found


def no_such_keyword(ledger: Ledger, text: str) -> str:
    """What to say of a text that has no terms."""
    close = difflib.get_close_matches(text, ledger.counts, 1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    return f"No keyword is called {shortened(text)!r}. {hint}Separate several with commas."
