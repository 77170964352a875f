"""Keywords that may be one keyword, spelt in two ways."""

import re
import unicodedata
from collections.abc import Mapping

from annotator.keywords import key, leaf

_LONG_ENOUGH_FOR_A_TYPO = 7


def near_duplicates(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """Pairs of a rarer and a commoner keyword that differ by a plural, accents, punctuation, a typo or a parent."""
    commonest_by_form: dict[str, str] = {}
    pairs = {}
    for name in sorted(counts, key=lambda name: (-counts[name], len(name))):
        for form in sorted(_forms(name)):
            commoner = commonest_by_form.setdefault(form, name)
            if commoner != name and not _have_different_parents(name, commoner):
                pairs[name] = commoner
    return list(pairs.items())


def _forms(name: str) -> set[str]:
    """Spellings that a keyword shares with its look-alikes."""
    plain = re.sub(r"[\s_\-.'\u0300-\u036f]", "", unicodedata.normalize("NFKD", key(leaf(name))))
    forms = {
        plain,
        re.sub(r"(?<=..[^s])s$", "", plain),
        re.sub(r"(?<=..[sxzho])es$", "", plain),
        re.sub("ies$", "y", plain),
    }
    if len(plain) >= _LONG_ENOUGH_FOR_A_TYPO and plain.isalpha():
        forms |= {plain[:at] + plain[at + 1 :] for at in range(1, len(plain))}
    return forms - {""}


def _have_different_parents(first: str, second: str) -> bool:
    """Whether they are like `US|Paris` and `France|Paris`."""
    parents = {key(name).rpartition("|")[0] for name in (first, second)}
    return len(parents) == 2 and "" not in parents
