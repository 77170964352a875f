"""Find the table in a file as people save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice

from annotator.errors import AnnotatorError
from annotator.formats import csv_rows, limits
from annotator.formats.csv_rows import Row
from annotator.formats.text import Text

_SEARCHED_ROWS = 50
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class Sheet:
    """A table of text, from a CSV file or a workbook."""

    header: list[str]
    rows: Callable[[], Iterator[Row]]
    """Goes through those below the header that are not empty. Each has at least one cell a column."""
    delimiter: str = ""

    @property
    def is_empty(self) -> bool:
        return next(self.rows(), None) is None

    def column(self, names: Collection[str]) -> int | None:
        """The column with the earliest of these names."""
        headings = [heading(cell) for cell in self.header]
        name = next((name for name in names if name in headings), None)
        if name and headings.count(name) > 1:
            raise AnnotatorError(f"Two columns are called {self.header[headings.index(name)]!r}. Keep one of them.")
        return headings.index(name) if name else None


@lru_cache(maxsize=1024)  # each row of a JSON file repeats them
def heading(cell: str) -> str:
    """A header cell as it is compared: `File Name`, `file_name` and `filename` are one heading."""
    return re.sub(r"[\W_]", "", cell.casefold())


def guarded(cell: str) -> str:
    """The cell, after an apostrophe if it starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)  # a leading space needs quotes
    for row in rows:
        cells = [guarded(cell) if isinstance(cell, str) else cell for cell in row]
        (quoting if " " in [cell[:1] for cell in cells if isinstance(cell, str)] else plain).writerow(cells)
    return text.getvalue()


def from_text(text: Text, anchors: Collection[str]) -> Sheet | None:
    """The table whose header has a column named in `anchors`, under the delimiter that gives it most columns."""
    limits.require_at_most(limits.ROWS, text.data.count(b"\n"), "rows")  # at once, and not after reading that many

    def merit(delimiter: str) -> tuple[bool, int]:
        header = _header(islice(csv_rows.rows(text, delimiter, strict=False), _SEARCHED_ROWS), anchors)
        return (_is_plainly_a_header(header), _width(header)) if header else (False, 0)

    merits = {delimiter: merit(delimiter) for delimiter in ",;\t|"}
    delimiter = max(merits, key=merits.__getitem__)
    _, width = merits[delimiter]
    if not width:
        return None
    return from_rows(partial(csv_rows.rows, text, delimiter, strict=True), anchors, delimiter)


def from_rows(rows: Callable[[], Iterable[Row]], anchors: Collection[str], delimiter: str = "") -> Sheet | None:
    """The table below the header that has a column named in `anchors`. Each call of `rows` starts from the top."""
    found = _header(islice(_filled(rows()), _SEARCHED_ROWS), anchors)
    if not found:
        return None
    start, header_row = found
    header = [cell.strip() for cell in header_row]
    while not header[-1]:
        header.pop()

    def body() -> Iterator[Row]:
        for number, cells in _filled(rows(), len(header)):
            if number > start and cells != header_row:  # files that were pasted together repeat the header
                yield number, cells

    return Sheet(header, body, delimiter)


def _filled(rows: Iterable[Row], width: int = 0) -> Iterator[Row]:
    """The rows that are not empty, each with at least `width` cells."""
    count = 0
    for number, cells in rows:
        is_filled = any(map(str.strip, cells))
        if is_filled and len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        count += len(cells)
        if count > limits.CELLS:
            raise limits.too_many(limits.CELLS, "cells")
        if is_filled:
            yield number, cells


def _header(rows: Iterable[Row], anchors: Collection[str]) -> Row | None:
    """The header: the first row with an anchor that names keywords too, or else the widest with an anchor.

    The first row with an anchor may be a title, such as `Photos, 2024`.
    """
    candidates = []
    for number, cells in rows:
        limits.require_at_most(limits.COLUMNS, len(cells), "cells in one row")
        if any(heading(cell) in anchors if anchors else cell.strip() for cell in cells):
            candidates.append((number, cells))
    widest = max(candidates, key=_width, default=None)
    return next(filter(_is_plainly_a_header, candidates), widest)


def _is_plainly_a_header(row: Row) -> bool:
    _, cells = row
    return _width(row) > 1 and any(heading(cell).rstrip("s") in ("keyword", "tag", "label") for cell in cells)


def _width(row: Row) -> int:
    _, cells = row
    return sum(map(bool, cells))
