"""A list of keywords: one a line, or a table with the columns keyword and meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Sheet, unguarded
from annotator.formats.table import split_keywords
from annotator.keywords import MAX_KEYWORDS, clean

KEYWORD = ("keyword", "keywords", "tag", "tags", "label", "labels", "name", "term")
_MEANING = ("meaning", "description", "definition")
_BULLET = re.compile(r"^(\t*) *(?:[•◦▪‣·]\s*|(?:[-*+\u2013\u2014]|\d{1,3}[.)])\s+)")


@dataclass(frozen=True)
class KeywordList:
    """What a list says, by keyword."""

    meanings: dict[str, str]
    synonyms: dict[str, list[str]] = field(default_factory=dict)


def from_sheet(sheet: Sheet) -> dict[str, str]:
    """The keywords of a table, with their meanings."""
    keyword = sheet.column(KEYWORD) or 0
    meaning = sheet.column(_MEANING)
    if len(sheet.header) == 1:
        return _checked((sheet.delimiter.join(cells), "") for _, cells in sheet.rows())
    return _checked((cells[keyword], _meaning(sheet, cells, meaning)) for _, cells in sheet.rows())


def _meaning(sheet: Sheet, cells: list[str], column: int | None) -> str:
    """The meaning in a row. One that was typed without quotes spills over the last column."""
    if column is None:
        return ""
    is_last = column == len(sheet.header) - 1
    parts = cells[column:] if is_last else [cells[column]]
    return f"{sheet.delimiter} ".join(part.strip() for part in parts if part.strip())


def from_lines(text: str, separator: str | None = None) -> KeywordList:
    """The keywords on lines or between semicolons.

    As in Lightroom's lists, tabs in front make a hierarchy, and a line in braces is a synonym of the keyword above it.
    """
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and "," in text and not (separator or ";" in text or '"' in text):
        raise AnnotatorError(
            f"{text.strip()[:60]!r} may be one keyword with a comma, or several. "
            "Put each keyword on a line of its own, or end the line with ; to keep it whole."
        )
    is_lightrooms = any(line.startswith("\t") for line in lines)
    pairs: list[tuple[str, str]] = []
    parents: list[str] = []
    synonyms: dict[str, list[str]] = {}
    for line in lines:
        name = re.sub(r'^"([^"]*)"$', r"\1", line.strip())
        depth = len(line) - len(line.lstrip("\t"))
        if is_lightrooms:  # it has the keywords that it does not export in brackets
            name = re.sub(r"^\[(.*)\]$", r"\1", name)
        if pairs and (braced := re.fullmatch(r"\{(.*)\}", name)):
            owner = "|".join(parents[:depth]) if 0 < depth < len(parents) else pairs[-1][0]
            synonyms.setdefault(_name(owner), []).append(braced[1])
        elif name:
            parents[depth:] = [name]
            parts = split_keywords(name, separator or ";")
            _require_room(len(pairs) + len(parts))
            pairs += [(clean("|".join([*parents[:-1], part])), "") for part in parts]
    return KeywordList(_checked(pairs), synonyms)


def as_lines(pasted: str, *, any_comma: bool = False) -> str:
    """A list as people write one, for `from_lines`: without bullets, and split at commas if they set it out.

    They do if most lines have one, if the first runs on, or with `any_comma`. Semicolons, quotes or tabs show that
    they belong to names.
    """
    lines = [_BULLET.sub(r"\1", line) for line in pasted.splitlines() if line.strip()]
    has_other_marks = any(";" in line or '"' in line or line.startswith("\t") for line in lines)
    with_commas = sum("," in line for line in lines)
    is_wrapped = any(line.rstrip().endswith(",") or line.count(",") > 1 for line in lines[:1])
    if not has_other_marks and (any_comma or 2 * with_commas > len(lines) or is_wrapped):
        lines = [name.strip() for line in lines for name in line.split(",")]
    return "\n".join(lines)


def _name(keyword: str) -> str:
    return clean(unguarded(keyword.strip()))


def _checked(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    meanings = {}
    for count, (keyword, meaning) in enumerate(pairs, 1):
        _require_room(count)
        if name := _name(keyword):
            meanings[name] = unguarded(meaning)
    return meanings


def _require_room(count: int) -> None:
    if count > MAX_KEYWORDS:
        raise AnnotatorError(f"It lists more keywords than a project holds, which is at most {MAX_KEYWORDS:,}.")
