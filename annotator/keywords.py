"""What makes two keywords the same, and which ones are allowed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from annotator.errors import AnnotatorError

MAX_LENGTH = 200
MAX_KEYWORDS = 20_000
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")  # they come along with pasted text
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=2 * MAX_KEYWORDS)
def clean(keyword: str) -> str:
    """The keyword as it is stored and shown: NFC, single spaces, and no empty level in `Places|Spain`."""
    visible = unicodedata.normalize("NFC", _INVISIBLE.sub("", keyword))
    levels = [" ".join(level.split()) for level in visible.split("|")]
    name = "|".join(level for level in levels if level)
    if len(name) > MAX_LENGTH:
        raise AnnotatorError(f"The keyword {name[:30]!r}… has {len(name):,} characters; the limit is {MAX_LENGTH}.")
    if _NOT_TEXT.search(name):
        raise AnnotatorError(f"The keyword {name!r} holds a control character. Remove it.")
    return name


def key(keyword: str) -> str:
    """The form in which keywords are compared: those with the same key are one keyword."""
    return unicodedata.normalize("NFC", clean(keyword).casefold())


def distinct(keywords: Iterable[str]) -> tuple[str, ...]:
    """The keywords cleaned, without repeats or empty ones, each in its first spelling."""
    spellings: dict[str, str] = {}
    for name in filter(None, map(clean, keywords)):
        spellings.setdefault(key(name), name)
    return tuple(spellings.values())


def leaf(keyword: str) -> str:
    return keyword.rpartition("|")[2]
