"""Labels as a table: one row a photo, one row a keyword, or a 0/1 column for each keyword."""

import ast
import contextlib
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeGuard

from annotator.errors import AnnotatorError
from annotator.formats import ticks
from annotator.formats.headings import IMAGE, KEYWORDS
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import SOURCES, Hints, Record, parsed
from annotator.formats.sheet import Row, Sheet, csv_text, heading, unguarded
from annotator.keywords import MAX_LENGTH, key

_HEADER = ["image", "keywords", "source"]
_WIDE_HEADER = [*_HEADER, "guesses", "partial", "absent"]


def write(records: Iterable[Record]) -> str:
    """A CSV table. It has the further columns only if some row needs them."""
    records = list(records)
    header = _HEADER if all(record.is_plain for record in records) else _WIDE_HEADER
    return csv_text([header, *(_cells(record)[: len(header)] for record in records)])


def _cells(record: Record) -> list[str]:
    """A row under _WIDE_HEADER."""
    plain = [record.image, join_keywords(record.keywords), record.source]
    return [*plain, join_keywords(record.guesses), "yes" if record.partial else "", join_keywords(record.absent)]


def join_keywords(keywords: Iterable[str], separator: str = ";") -> str:
    return f"{separator} ".join(re.sub(rf"[\\{separator}]", r"\\\g<0>", keyword) for keyword in keywords)


def split_keywords(cell: str, separator: str = ";") -> list[str]:
    """The keywords in a cell, undoing `join_keywords`. A line break also separates; other backslashes stay."""
    mark = re.escape(separator)
    parts = re.findall(rf"(?:\\[\\{mark}]|[^{mark}\r\n])+", cell)
    return [re.sub(rf"\\([\\{mark}])", r"\1", part) for part in parts]


def read(sheet: Sheet, hints: Hints) -> list[Record]:
    """A record for each row of a table."""
    image = sheet.column(IMAGE)
    source = sheet.column(["source"])
    split = sheet.column(["split"])
    folder = sheet.column(["directory", "folder"])
    if source is not None and not any(cells[source].strip().lower() in SOURCES for _, cells in sheet.rows):
        source = None  # some other source, such as a credit
    partial = None
    absent = None
    if columns := _keyword_columns(sheet):
        _refuse_denials(sheet)
        if source is not None:
            partial = sheet.column(["partial"])
            absent = sheet.column(["absent"])
        keywords = _listed_keywords(sheet, columns, hints, ours=source is not None)
    else:
        keywords = ticks.read(sheet, but={image, folder, source, split})

    def cell(cells: list[str], column: int | None) -> str:
        return "" if column is None else unguarded(cells[column])

    def path(cells: list[str]) -> str:
        name = cell(cells, image)
        parent = cell(cells, folder).strip()
        is_bare_name = name.strip() and not re.search(r"[/\\]", name)
        return f"{parent}/{name.strip()}" if parent and is_bare_name else name

    def denied(number: int, cells: list[str]) -> list[str] | None:
        """The keywords that a partial row says no to. None for a whole label."""
        is_partial = ticks.tick(cell(cells, partial))
        if is_partial is None:
            raise AnnotatorError(f"Row {number}: partial must be yes, no or empty.")
        return split_keywords(cell(cells, absent)) if is_partial else None

    records = [
        parsed(number, path(cells), names, cell(cells, source), cell(cells, split), denied(number, cells))
        for (number, cells), names in zip(sheet.rows, keywords, strict=True)
    ]
    if sheet.column(["sourcefile"]) is not None:  # exiftool lists every file, whether or not anybody has tagged it
        return [replace(record, is_silent=not record.keywords) for record in records]
    return records


def _keyword_columns(sheet: Sheet) -> list[int]:
    """The columns that list keywords, such as `tag` and `tag 2`. A table of ticks has none."""
    if sheet.header == _WIDE_HEADER:  # `partial` holds ticks, but is no keyword
        return [_WIDE_HEADER.index("keywords")]
    sheet.column(KEYWORDS)  # refuses two of one name
    names = [heading(cell).rstrip("0123456789") for cell in sheet.header]
    if "sourcefile" in names:  # exiftool has XMP's keywords and IPTC's apart
        ungrouped = [heading(cell.rpartition(":")[2]) for cell in sheet.header]
        names = [
            "keywords" if own in ("subject", "keywords") else name for own, name in zip(ungrouped, names, strict=True)
        ]
    groups = []
    for wanted in KEYWORDS:
        if wanted in names:
            groups.append([column for column, name in enumerate(names) if name == wanted])
    # The earliest name whose columns are not empty wins.
    columns = max(groups, key=lambda group: any(map(sheet.values, group)), default=[])
    ticked = {
        column
        for column in range(len(names))
        if ticks.holds_ticks(sheet, column) and names[column] not in ("", *ticks.ROW_NUMBERS)
    }
    return [] if ticked > set(columns) else columns


def _refuse_denials(sheet: Sheet) -> None:
    """Raise if a row names a keyword and another column says that it does not apply."""
    column = sheet.column(["value", "present", "confidence"])
    if column is None:
        return
    for number, cells in sheet.rows:
        if cells[column].strip() and ticks.tick(cells[column]) is False:
            raise AnnotatorError(
                f"Row {number} names a keyword, but its column {sheet.header[column]!r} says no. "
                "Remove such rows, or that column."
            )


def _listed_keywords(sheet: Sheet, columns: list[int], hints: Hints, ours: bool) -> list[list[str]]:
    """The keywords of each row. In a table that is `ours`, a comma never separates them."""
    cells = [_keyword_cell(sheet, row, columns) for row in sheet.rows]
    lists = _python_lists(cells) if sheet.header not in (_HEADER, _WIDE_HEADER) else None
    if lists:
        return lists
    knows_separator = hints.separator or ours or any(";" in cell for cell in cells)
    if not knows_separator:
        for (number, _), cell in zip(sheet.rows, cells, strict=True):
            _refuse_ambiguous_comma(number, cell, hints)
    return [split_keywords(cell, hints.separator or ";") for cell in cells]


def _refuse_ambiguous_comma(number: int, cell: str, hints: Hints) -> None:
    if "," not in cell or "\n" in cell:
        return
    if len(cell) > MAX_LENGTH or key(cell) not in hints.known_keys:
        raise AnnotatorError(
            f"Row {number}: {cell[:60]!r} may be one keyword with a comma, or several. Write ; between "
            "keywords, or choose the separator: a comma splits it, and a semicolon keeps it whole.",
            in_terminal="The option is --separator.",
        )


def _python_lists(cells: list[str]) -> list[list[str]] | None:
    """The lists in a column, if all its cells are lists as pandas writes them."""
    if all(re.fullmatch(r"""(\[\s*(['"].*['"])?\s*\])?""", cell) for cell in cells):
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            lists = [ast.literal_eval(re.sub(r"' '", "', '", cell) or "[]") for cell in cells]
            if all(map(is_list_of_texts, lists)):
                return lists
    return None


def is_list_of_texts(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _keyword_cell(sheet: Sheet, row: Row, columns: list[int]) -> str:
    number, cells = row
    spilt = [cell for cell in cells[len(sheet.header) :] if cell.strip()]
    # Keywords typed into a semicolon file without quotes spill over the last column, and mean just that.
    if spilt and (sheet.delimiter == "," or columns[-1] != len(sheet.header) - 1):
        raise AnnotatorError(f"Row {number} has more cells than the header. Put the keywords in quotation marks.")
    if spilt and not cells[len(sheet.header)].strip():
        raise AnnotatorError(f"Row {number} has {spilt[0][:60]!r} in a column with no heading. Give that column one.")
    return "\n".join([unguarded(cells[column].strip()) for column in columns] + spilt)


def _read_file(file: InputFile) -> list[Record]:
    if not file.label_sheet:
        raise AnnotatorError("It has no header row with a column called image. Add one: image,keywords")
    return read(file.label_sheet, file.hints)


READER = Reader(recognises=lambda file: not file.is_json, read=_read_file)
