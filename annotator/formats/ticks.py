"""A table with a column for each keyword, and a yes or no in each cell."""

from collections.abc import Collection

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Sheet, heading, unguarded

ROW_NUMBERS = ("id", "index")
"""Headings of columns that may hold 0 and 1, and are no keyword."""
_TICKS = dict.fromkeys(("true", "yes", "y", "x", "✓", "✔", "☑"), True) | dict.fromkeys(("false", "no", "n", ""), False)


def tick(cell: str) -> bool | None:
    """Whether a cell says yes or no; None if it says neither."""
    try:
        return {1.0: True, 0.0: False}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _TICKS.get(cell.strip().lower())


def holds_ticks(sheet: Sheet, column: int) -> bool:
    values = sheet.values(column)
    return bool(values) and all(tick(value) is not None for value in values)


def read(sheet: Sheet, but: Collection[int | None]) -> list[list[str]]:
    """The keywords of each row. Beside several such columns, one of other text, such as notes, is left out."""
    named = [at for at, name in enumerate(sheet.header) if name and at not in but and heading(name) not in ROW_NUMBERS]
    ticked = [column for column in named if holds_ticks(sheet, column)]
    texts = [column for column in named if column not in ticked and sheet.values(column)]
    for column in texts:
        _refuse_stray_value(sheet, column)
    fewest_ticked = 2 if texts else 1
    lists_keywords = any(";" in value for column in texts for value in sheet.values(column))
    if len(ticked) < fewest_ticked or lists_keywords:
        raise AnnotatorError(
            "It has no column called keywords, and is no plain table of 0/1 columns. "
            f"Its columns are: {', '.join(sheet.header)}."
        )
    keywords = []
    for _, cells in sheet.rows:
        keywords.append([unguarded(sheet.header[column]) for column in ticked if tick(cells[column])])
    return keywords


def _refuse_stray_value(sheet: Sheet, column: int) -> None:
    """Raise if a column mixes ticks with other text."""
    if all(tick(value) is None for value in sheet.values(column)):
        return
    for number, cells in sheet.rows:
        if tick(cells[column]) is None:
            raise AnnotatorError(
                f"Row {number}: the column {sheet.header[column]!r} holds {cells[column]!r}, where 0 or 1 belongs."
            )
