"""IPTC holds 64 bytes of a keyword, often in a small character set, so its copy of an XMP keyword may differ."""

import re
import unicodedata

_SHORTEST_CUT = 60
"""In bytes. A cut falls before a letter of several bytes, or a space."""


def is_copy(copy: str, keyword: str) -> bool:
    """Whether `copy` is the keyword, cut short or with stand-ins for its letters outside ASCII."""
    copy = copy.strip()
    may_be_cut = len(copy.encode()) >= _SHORTEST_CUT
    if may_be_cut:
        copy = copy.rstrip("\ufffd")
    ends = {0}  # where in the copy the letters so far can end
    for letter in keyword:
        spellings = [re.compile(pattern, re.IGNORECASE) for pattern in _spellings(letter)]
        ends = {found.end() for at in ends for spelling in spellings if (found := spelling.match(copy, at))}
        if not ends or (may_be_cut and len(copy) in ends):
            break
    return len(copy) in ends


def _spellings(letter: str) -> list[str]:
    """Patterns for a letter: itself, a question mark, its bytes misread, or plain letters such as "ue" for "ü"."""
    if letter.isascii():
        return [re.escape(letter)]
    misread = letter.encode().decode("cp1252", "replace")
    patterns = [re.escape(letter), "[?\ufffd]", re.escape(misread), re.escape(misread[:-1]) + "$"]
    base = unicodedata.normalize("NFKD", letter)[0]
    if base.isascii():
        patterns += [re.escape(base), re.escape(base) + "[ae]"]
    elif unicodedata.name(letter, "").startswith("LATIN"):
        patterns += ["[a-z]", "[a-z]{2}"]
    return patterns
