"""Find the table in an Excel workbook."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.csv_rows import Row
from annotator.formats.sheet import Sheet, from_rows

Workbook = dict[str, list[Row]]
"""The rows of each visible sheet, by its title."""
_MOST_UNPACKED = 1000 * 10**6
_MOST_CELLS = 10_000_000
_MOST_TAGS = 5 * _MOST_CELLS
_MOST_HELD_AT_ONCE = 20 * 10**6
"""Bytes of XML. openpyxl makes objects of a whole row, a whole text, or all styles, at up to 100 times their size."""
_READ_WHOLE = re.compile(r"(^|/)(styles|workbook|core|custom|\[Content_Types\])\.xml$|\.rels$")
_READ_BY_ENTRY = re.compile(r"(^|/)(worksheets/[^/]*|sharedStrings)\.xml$")
_ENTRY_END = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
_ESCAPED_SPACE = re.compile("_x(000[9AD])_", re.IGNORECASE)
_PIECE = 10**6
_WAY_OUT = "Save it as CSV."


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise AnnotatorError("It is in Excel's old format, or has a password. Save it as a plain .xlsx or as CSV.")
    return data.startswith(b"PK\x03\x04")


def from_workbook(workbook: Workbook, anchors: Collection[str]) -> Sheet | None:
    """The one visible sheet whose header has a column named in `anchors`."""
    found = {}
    for title, rows in workbook.items():
        sheet = from_rows(rows.__iter__, anchors)
        if sheet and not sheet.is_empty:
            found[title] = sheet
    if len(found) > 1:
        raise AnnotatorError(f"Several sheets have such a table ({', '.join(found)}). Save each as a file of its own.")
    return next(iter(found.values()), None)


def as_lines(workbook: Workbook) -> str | None:
    """The text of a workbook that is one list, with a single cell in each row; None for any other."""
    lines = []
    filled_sheets = set()
    for title, rows in workbook.items():
        for _, cells in rows:
            filled = [cell for cell in cells if cell.strip()]
            if len(filled) > 1:
                return None
            if filled:
                lines.append(f"{filled[0]}\n")
                filled_sheets.add(title)
    return "".join(lines) if len(filled_sheets) == 1 else None


def parse(data: bytes) -> Workbook:
    """The cells of an .xlsx file, as text."""
    try:
        _refuse_bombs(zipfile.ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return _visible_sheets(data)
    except (AnnotatorError, MemoryError):
        raise
    except Exception as error:  # the reader passes on whatever its zip and XML parsers raise
        raise AnnotatorError(f"It is not a readable .xlsx workbook ({error}). Save it as .xlsx or as CSV.") from error


def _refuse_bombs(archive: zipfile.ZipFile) -> None:
    """Raise if parsing the workbook would take too much memory or time. A small file can unpack to a great deal."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > _MOST_UNPACKED:
        raise AnnotatorError(f"Unpacked, it is larger than the limit of {_MOST_UNPACKED // 10**6:,} MB. {_WAY_OUT}")
    held_whole = sum(part.file_size for part in parts if _READ_WHOLE.search(part.filename))
    limits.require_at_most(_MOST_HELD_AT_ONCE, held_whole, "bytes of styles and settings", _WAY_OUT)
    tags = 0
    entries = 0
    for part in filter(lambda part: _READ_BY_ENTRY.search(part.filename), parts):
        unbroken = 0
        for piece in iter(partial(archive.open(part).read, _PIECE), b""):
            ends = len(_ENTRY_END.findall(piece))
            entries += ends
            tags += piece.count(b"<")
            unbroken = 0 if ends else unbroken + len(piece)
            limits.require_at_most(_MOST_HELD_AT_ONCE, unbroken, "bytes in one row or text", _WAY_OUT)
            limits.require_at_most(limits.ROWS, entries, "rows and different texts", _WAY_OUT)
            limits.require_at_most(_MOST_TAGS, tags, "XML tags", _WAY_OUT)


def _visible_sheets(data: bytes) -> Workbook:
    import openpyxl

    # openpyxl gives a cell's formula or its result. Only both together show that a result is missing.
    load = partial(openpyxl.load_workbook, read_only=True)
    formulas = load(io.BytesIO(data), data_only=False)
    results = cache(lambda: load(io.BytesIO(data), data_only=True))
    workbook: Workbook = {}
    cell_count = 0
    length = 0
    for sheet in formulas:
        if sheet.sheet_state != "visible":
            continue
        workbook[sheet.title] = []
        for number, cells in _rows(sheet, results):
            cell_count += max(len(cells), 1)
            limits.require_at_most(_MOST_CELLS, cell_count, "cells", _WAY_OUT)
            length += sum(map(len, cells))  # one stored text can fill any number of cells
            limits.require_at_most(limits.FILE_BYTES, length, "characters")
            limits.require_at_most(limits.ROWS, number, "rows")
            if cells:
                workbook[sheet.title].append((number, cells))
        for cells, column, text in _merged_over(sheet, workbook[sheet.title]):
            cell_count += max(1, column + 1 - len(cells))
            limits.require_at_most(_MOST_CELLS, cell_count, "cells", _WAY_OUT)
            length += len(text)
            limits.require_at_most(limits.FILE_BYTES, length, "characters")
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
    return workbook


def _merged_over(sheet: Any, rows: list[Row]) -> Iterator[tuple[list[str], int, str]]:
    """Each further row that a merged cell covers, with that cell's column and text."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:  # a read-only sheet does not list its merged cells
        ranges = _MERGED.findall(source.read())
    for letters, top, bottom in ranges:
        column = column_index_from_string(letters.decode()) - 1
        start, end = (bisect_left(rows, number, key=itemgetter(0)) for number in (int(top), int(bottom) + 1))
        covered = [cells for _, cells in rows[start:end]]
        text = "".join(covered[0][column : column + 1]) if covered else ""
        yield from ((cells, column, text) for cells in covered[1:])


def _rows(sheet: Any, results: Callable[[], Any]) -> Iterator[Row]:
    """A sheet's rows. The workbook of `results` takes as long again, so it is read from the first formula on."""
    result_rows = None
    for number, formula_row in enumerate(_cell_rows(sheet), 1):
        if result_rows is None and any(cell.data_type == "f" for cell in formula_row):
            result_rows = islice(_cell_rows(results()[sheet.title]), number - 1, None)
        result_row = formula_row if result_rows is None else next(result_rows)
        yield number, list(map(_text, result_row, formula_row))


def _cell_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too few
    return iter(sheet.rows)


def _text(cell: Any, formula: Any) -> str:
    is_error = cell.data_type == "e"
    was_never_computed = formula.data_type == "f" and cell.value is None and cell.data_type != "str"
    if is_error or was_never_computed:
        raise AnnotatorError(
            f"The formula in cell {formula.coordinate} has no result. Mend it, and save the file again."
        )
    if cell.value is None or isinstance(cell.value, str):
        return _ESCAPED_SPACE.sub(lambda found: chr(int(found[1], 16)), cell.value or "")
    if cell.is_date:
        return str(cell.value).removesuffix(" 00:00:00")
    if isinstance(cell.value, int) and not cell.number_format.strip("0"):
        return str(cell.value).zfill(len(cell.number_format))  # 007, as the sheet shows it
    return str(cell.value)
