"""Which keywords a typed text names."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from annotator.errors import AnnotatorError
from annotator.keywords import MAX_KEYWORDS, MAX_LENGTH, key
from annotator.project.ledger import Ledger
from annotator.wording import shortened
from annotator.workflow.vocabulary.classes import noun_of
from annotator.workflow.vocabulary.naming import Names

LONGEST_SEARCH = 1000
_LEAST_LIKENESS = 0.65
"""Two letters of three, as in a swap in `sky`."""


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
    keywords_by_term = _keywords_by_term(ledger, key)
    keywords_by_plain_term = _keywords_by_term(ledger, _plain)
    names = Names(ledger)

    def matches(term: str) -> list[str]:
        if len(term) > MAX_LENGTH:
            return []
        found = (keywords_by_term.get(key(name), []) for name in (term, names.resolve(term)))
        return list(dict.fromkeys(chain.from_iterable(found))) or keywords_by_plain_term.get(_plain(term), [])

    for parts in ([text], text.split(";"), re.split("[;,]", text), re.split(r"[;,\s]", text)):
        terms = [matches(part.strip()) for part in parts if part.strip()]
        if terms and all(terms):
            return terms
    return None


@lru_cache(maxsize=2 * MAX_KEYWORDS)
def _plain(name: str) -> str:
    """A name as it may be typed in haste: `Île-de-France` is "ile de france"."""
    letters = (letter for letter in unicodedata.normalize("NFKD", key(name)) if not unicodedata.combining(letter))
    return re.sub(r"[\s_-]+", " ", "".join(letters))


def _keywords_by_term(ledger: Ledger, spelling: Callable[[str], str]) -> dict[str, list[str]]:
    """What each term finds: `Spain`, `Places` and `Places|Spain` all find `Places|Spain`."""
    found = defaultdict(list)
    for name in ledger.counts:
        levels = spelling(name).split("|")
        branches = ("|".join(levels[:depth]) for depth in range(1, len(levels) + 1))
        for term in {*levels, *branches}:
            found[term].append(name)
    return found


def meant(ledger: Ledger, text: str) -> str | None:
    """A text with its slips mended, if each of its parts is a keyword or nearly so."""
    spellings = {_plain(level): level for name in ledger.counts for level in (name, *name.split("|"))}
    mended = []
    for part in filter(str.strip, re.split("[;,]", text)):
        close = difflib.get_close_matches(_plain(part[:MAX_LENGTH]), spellings, 1, _LEAST_LIKENESS)
        if not close:
            return None
        mended.append(spellings[close[0]])
    return ", ".join(mended) or None


def no_such_keyword(ledger: Ledger, text: str) -> str:
    """What to say of a text that has no terms."""
    close = meant(ledger, text)
    hint = f"Did you mean {close!r}?" if close else "Separate several with commas."
    return f"No {noun_of(ledger)} is called {shortened(text)!r}. {hint}"
