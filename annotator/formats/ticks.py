"""Columns that are named for a keyword, with a yes or no in each cell."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Sheet

BLANKS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL"})
"""An empty cell, as people, R, pandas and databases write it."""
_TICKS = dict.fromkeys(("true", "yes", "y", "x", "✓", "✔", "☑"), True) | dict.fromkeys(("false", "no", "n", "☐"), False)
_WORD = re.compile(r"(?!\d{4}-\d\d-\d\d).*?[^\W\d_]", re.DOTALL)
_BLOCK_ROWS = 200


@dataclass(frozen=True)
class Survey:
    """The columns of a table that are not empty, by what they hold."""

    ticked: set[int] = field(default_factory=set)
    """Nothing but a yes or a no."""
    denying: set[int] = field(default_factory=set)
    """A no that is written out, so that a blank there is no answer."""
    texts: set[int] = field(default_factory=set)
    words: set[int] = field(default_factory=set)
    """Texts that are more than numbers and dates."""


@lru_cache(maxsize=1024)
def tick(cell: str) -> bool | None:
    """Whether a cell says yes; None if it is neither a yes, a no nor blank."""
    if cell.strip() in BLANKS:
        return False
    try:
        return {1.0: True, 0.0: False}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _TICKS.get(cell.strip().lower())


def survey(sheet: Sheet) -> Survey:
    """What each column holds. The reading ends once all have shown some word, as those of most tables do at once."""
    width = len(sheet.header)
    held = Survey()
    rows = (cells[:width] for _, cells in sheet.rows())
    while len(held.words) < width and (block := list(islice(rows, _BLOCK_ROWS))):
        for column, cells in enumerate(zip(*block, strict=True)):
            for value in () if column in held.words else set(map(str.strip, set(cells))) - BLANKS:
                said = tick(value)
                (held.texts if said is None else held.ticked).add(column)
                if said is False:
                    held.denying.add(column)
                elif said is None and _WORD.match(value):
                    held.words.add(column)
    held.ticked.difference_update(held.texts)
    return held


def refuse_strays(sheet: Sheet, texts: Collection[int]) -> None:
    """Raise if one of these columns of text has ticks too."""
    for _, cells in sheet.rows() if texts else ():
        for column in texts:
            if tick(cells[column]) is not None and cells[column].strip() not in BLANKS:
                number, stray = next(row for row in sheet.rows() if tick(row[1][column]) is None)
                raise AnnotatorError(
                    f"Row {number}: the column {sheet.header[column]!r} holds {stray[column][:60]!r}, where 0 or 1 "
                    f"belongs. Mend it, or choose other keyword columns among: {', '.join(sheet.header)}.",
                    in_terminal="The option is --keyword-column.",
                )
