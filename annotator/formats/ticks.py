"""A table with a column for each keyword, and a yes or no in each cell."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, islice

from annotator.errors import AnnotatorError
from annotator.formats.csv_rows import Row
from annotator.formats.sheet import Sheet, heading, unguarded

ROW_NUMBERS = ("id", "index")
"""Headings of columns that may hold 0 and 1, and are no keyword."""
_TICKS = dict.fromkeys(("true", "yes", "y", "x", "✓", "✔", "☑"), True) | dict.fromkeys(("false", "no", "n", ""), False)
_BLOCK_ROWS = 200
_SHOWN = 500


@dataclass(frozen=True)
class Columns:
    """The columns of a table that are not empty, by what they hold."""

    ticked: set[int]
    """Nothing but a yes or a no."""
    texts: set[int]


@lru_cache(maxsize=1024)
def tick(cell: str) -> bool | None:
    """Whether a cell says yes or no; None if it says neither."""
    try:
        return {1.0: True, 0.0: False}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _TICKS.get(cell.strip().lower())


def survey(sheet: Sheet) -> Columns:
    """What each column holds. The reading ends once all have shown some text, as those of most tables do at once."""
    width = len(sheet.header)
    filled = set()
    texts: set[int] = set()
    rows = (cells[:width] for _, cells in sheet.rows())
    while len(texts) < width and (block := list(islice(rows, _BLOCK_ROWS))):
        for column, cells in enumerate(zip(*block, strict=True)):
            if column not in texts and (values := list(filter(str.strip, set(cells)))):
                filled.add(column)
                if None in map(tick, values):
                    texts.add(column)
    return Columns(filled - texts, texts)


def reader(
    sheet: Sheet, columns: Columns, but: Collection[int | None]
) -> tuple[frozenset[str], Callable[[Row], list[str]]]:
    """The keywords that have a column, and the function that gives a row's. A column of other text is left out."""
    named = [at for at, name in enumerate(sheet.header) if name and at not in but and heading(name) not in ROW_NUMBERS]
    ticked = [column for column in named if column in columns.ticked]
    texts = [column for column in named if column in columns.texts]
    lists_keywords = bool(texts) and _lists_keywords(sheet, texts)
    fewest_ticked = 2 if texts else 1
    if len(ticked) < fewest_ticked or lists_keywords:
        shown = ", ".join(sheet.header)
        raise AnnotatorError(
            "It has no column called keywords, and is no plain table of 0/1 columns. "
            f"Its columns are: {shown[:_SHOWN]}{'…' if len(shown) > _SHOWN else '.'}"
        )
    chosen = set(ticked)
    names = [unguarded(name) if column in chosen else "" for column, name in enumerate(sheet.header)]

    def keywords(row: Row) -> list[str]:
        _, cells = row
        return list(filter(None, compress(names, map(tick, cells))))

    return frozenset(filter(None, names)), keywords


def _lists_keywords(sheet: Sheet, texts: list[int]) -> bool:
    """Whether one of these columns of text lists keywords. One that mixes ticks with other text is refused."""
    has_list = False
    for _, cells in sheet.rows():
        for column in texts:
            has_list = has_list or ";" in cells[column]
            if tick(cells[column]) is not None and cells[column].strip():
                raise _stray_value(sheet, column)
    return has_list


def _stray_value(sheet: Sheet, column: int) -> AnnotatorError:
    number, value = next((number, cells[column]) for number, cells in sheet.rows() if tick(cells[column]) is None)
    return AnnotatorError(
        f"Row {number}: the column {sheet.header[column]!r} holds {value[:60]!r}, where 0 or 1 belongs."
    )
