"""Find the table in a file as people save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from annotator.errors import AnnotatorError

Row = tuple[int, list[str]]
_SEARCHED_ROWS = 50
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class Sheet:
    """A table of text, from a CSV file or a workbook."""

    header: list[str]
    rows: list[Row]
    """Below the header and not empty, each with its number in the file and at least one cell a column."""
    delimiter: str = ""

    def column(self, names: Collection[str]) -> int | None:
        """The column with the earliest of these names."""
        headings = [heading(cell) for cell in self.header]
        name = next((name for name in names if name in headings), None)
        if name and headings.count(name) > 1:
            raise AnnotatorError(f"Two columns are called {self.header[headings.index(name)]!r}. Keep one of them.")
        return headings.index(name) if name else None

    def values(self, column: int) -> list[str]:
        """Its cells that are not empty."""
        return [value for _, cells in self.rows if (value := cells[column].strip())]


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
    writer = csv.writer(text, lineterminator="\r\n")
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue()


def from_text(text: str, anchors: Collection[str]) -> Sheet | None:
    """The table whose header has a column named in `anchors`, under the delimiter that gives it most columns."""
    if "\0" in text:
        raise AnnotatorError("It is not text in a known encoding. Save it as CSV in UTF-8.")

    def merit(delimiter: str) -> tuple[bool, int]:
        header = _header(islice(_rows(text, delimiter, strict=False), _SEARCHED_ROWS), anchors)
        return (_is_plainly_a_header(header), _width(header)) if header else (False, 0)

    delimiter = max(",;\t|", key=merit)
    _, width = merit(delimiter)
    if not width:
        return None
    return from_rows(_rows(text, delimiter, strict=True), anchors, delimiter)


def from_rows(rows: Iterable[Row], anchors: Collection[str], delimiter: str = "") -> Sheet | None:
    """The table below the header that has a column named in `anchors`."""
    filled = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    found = _header(filled[:_SEARCHED_ROWS], anchors)
    if not found:
        return None
    start, header_row = found
    header = header_row
    while not header[-1].strip():
        header = header[:-1]
    body = [
        (number, cells + [""] * (len(header) - len(cells)))
        for number, cells in filled
        if number > start and cells != header_row  # files that were pasted together repeat the header
    ]
    return Sheet([cell.strip() for cell in header], body, delimiter)


def _header(rows: Iterable[Row], anchors: Collection[str]) -> Row | None:
    """The header: the first row with an anchor that names keywords too, or else the widest with an anchor.

    The first row with an anchor may be a title, such as `Photos, 2024`.
    """
    candidates = []
    for number, cells in rows:
        if any(heading(cell) in anchors for cell in cells):
            candidates.append((number, cells))
    widest = max(candidates, key=_width, default=None)
    return next(filter(_is_plainly_a_header, candidates), widest)


def _is_plainly_a_header(row: Row) -> bool:
    _, cells = row
    return _width(row) > 1 and any(heading(cell).rstrip("s") in ("keyword", "tag", "label") for cell in cells)


def _width(row: Row) -> int:
    _, cells = row
    return sum(map(bool, cells))


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    # Spaces between a closing quote and the delimiter are harmless, but the strict reader refuses them.
    tidy = re.sub(rf'("(?:[^"]|"")*") *(?={re.escape(delimiter)}|\r|\n|$)|"(?:[^"]|"")*"', _without_spaces, text)
    reader = csv.reader(io.StringIO(tidy, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise AnnotatorError(
                f"Row {start}: a quotation mark is not closed, or a cell is too long ({error})."
            ) from error


def _without_spaces(match: re.Match[str]) -> str:
    return match[1] or match[0]
