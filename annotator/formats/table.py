"""Labels as a table: one row a photo, one row a keyword, or a 0/1 column for each keyword."""

import ast
import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TypeGuard

from annotator.errors import AnnotatorError
from annotator.formats import ticks
from annotator.formats.csv_rows import Row
from annotator.formats.headings import IMAGE, KEYWORDS
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import SOURCES, Hints, Record, parsed
from annotator.formats.sheet import Sheet, csv_text, heading, unguarded
from annotator.keywords import MAX_LENGTH, key

_HEADER = ["image", "keywords", "source"]
_WIDE_HEADER = [*_HEADER, "guesses", "partial", "absent"]
_WIDEST_HEADER = [*_WIDE_HEADER, "unknown"]
ANSWERS_HEADER = ["image", "keyword", "source", "probability", "who", "at", "taken"]
"""That of the export which lists yeses and guesses, and no noes."""
_PYTHON_LIST = re.compile(r"""\[\s*+(['"].*['"])?\s*\]""")


def write(records: Iterable[Record]) -> str:
    """A CSV table. It has the further columns only if some row needs them."""
    records = list(records)
    header = _HEADER if all(record.is_plain for record in records) else _WIDE_HEADER
    if any(record.unknown for record in records):
        header = _WIDEST_HEADER
    return csv_text([header, *(_cells(record)[: len(header)] for record in records)])


def _cells(record: Record) -> list[str]:
    """A row under _WIDEST_HEADER."""
    plain = [record.image, join_keywords(record.keywords), record.source]
    wide = [*plain, join_keywords(record.guesses), "yes" if record.partial else "", join_keywords(record.absent)]
    return [*wide, join_keywords(record.unknown)]


def join_keywords(keywords: Iterable[str], separator: str = ";") -> str:
    return f"{separator} ".join(re.sub(rf"[\\{separator}]", r"\\\g<0>", keyword) for keyword in keywords)


def split_keywords(cell: str, separator: str = ";") -> list[str]:
    """The keywords in a cell, undoing `join_keywords`. A line break also separates; other backslashes stay."""
    if "\\" not in cell and len(separator) == 1:  # the usual case, several times faster
        return list(filter(None, cell.replace("\r", separator).replace("\n", separator).split(separator)))
    mark = re.escape(separator)
    parts = re.findall(rf"(?:\\[\\{mark}]|[^{mark}\r\n])+", cell)
    return [re.sub(rf"\\([\\{mark}])", r"\1", part) for part in parts]


def read(sheet: Sheet, hints: Hints) -> Iterator[Record]:
    """A record for each row of a table."""
    image = sheet.column(IMAGE)
    source = sheet.column(["source"])
    split = sheet.column(["split"])
    folder = sheet.column(["directory", "folder"])
    if source is not None and not any(cells[source].strip().lower() in SOURCES for _, cells in sheet.rows()):
        source = None  # some other source, such as a credit
    partial = None
    absent = None
    unknown = None
    choices = frozenset[str]()
    held = ticks.survey(sheet)
    if columns := _keyword_columns(sheet, held):
        _refuse_denials(sheet)
        if source is not None:
            partial = sheet.column(["partial"])
            absent = sheet.column(["absent"])
        unknown = sheet.column(["unknown"])
        keywords_of = _list_reader(sheet, columns, hints, ours=source is not None)
    else:
        choices, keywords_of = ticks.reader(sheet, held, but={image, folder, source, split})

    def cell(cells: list[str], column: int | None) -> str:
        return "" if column is None else unguarded(cells[column])

    def path(cells: list[str]) -> str:
        name = cell(cells, image)
        if folder is None:
            return name
        parent = cell(cells, folder).strip()
        is_bare_name = name.strip() and "/" not in name and "\\" not in name
        return f"{parent}/{name.strip()}" if parent and is_bare_name else name

    def denied(number: int, cells: list[str]) -> list[str] | None:
        """The keywords that a partial row says no to. None for a whole label."""
        is_partial = partial is not None and ticks.tick(cell(cells, partial))
        if is_partial is None:
            raise AnnotatorError(f"Row {number}: partial must be yes, no or empty.")
        return split_keywords(cell(cells, absent)) if is_partial else None

    # exiftool lists every file, and one that nobody has tagged is no label
    lists_every_file = sheet.column(["sourcefile"]) is not None
    for row in sheet.rows():
        number, cells = row
        keywords = keywords_of(row)
        rest = (denied(number, cells), split_keywords(cell(cells, unknown)), choices)
        record = parsed(number, path(cells), keywords, cell(cells, source), cell(cells, split), *rest)
        is_no_label = sheet.header == ANSWERS_HEADER or (lists_every_file and not record.keywords)
        yield replace(record, partial=True) if is_no_label else record


def _keyword_columns(sheet: Sheet, held: ticks.Columns) -> list[int]:
    """The columns that list keywords, such as `tag` and `tag 2`. A table of ticks has none."""
    if sheet.header in (_WIDE_HEADER, _WIDEST_HEADER):  # `partial` holds ticks, but is no keyword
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
    filled = held.ticked | held.texts
    columns = max(groups, key=lambda group: not filled.isdisjoint(group), default=[])
    ticked = {column for column in held.ticked if names[column] not in ("", *ticks.ROW_NUMBERS)}
    return [] if ticked > set(columns) else columns


def _refuse_denials(sheet: Sheet) -> None:
    """Raise if a row names a keyword and another column says that it does not apply."""
    column = sheet.column(["value", "present", "confidence"])
    if column is None:
        return
    for number, cells in sheet.rows():
        if cells[column].strip() and ticks.tick(cells[column]) is False:
            raise AnnotatorError(
                f"Row {number} names a keyword, but its column {sheet.header[column]!r} says no. "
                "Remove such rows, or that column."
            )


def _list_reader(sheet: Sheet, columns: list[int], hints: Hints, ours: bool) -> Callable[[Row], list[str]]:
    """The function that gives a row's keywords. In a table that is `ours`, a comma never separates them."""

    def cells() -> Iterator[str]:
        return (_keyword_cell(sheet, row, columns) for row in sheet.rows())

    if sheet.header not in (_HEADER, _WIDE_HEADER, _WIDEST_HEADER) and None not in map(_python_list, cells()):
        return lambda row: _python_list(_keyword_cell(sheet, row, columns)) or []

    @cache
    def knows_separator() -> bool:
        return bool(hints.separator) or ours or any(";" in cell for cell in cells())

    def keywords(row: Row) -> list[str]:
        number, _ = row
        cell = _keyword_cell(sheet, row, columns)
        if "," in cell and "\n" not in cell and not knows_separator():
            _refuse_ambiguous_comma(number, cell, hints)
        return split_keywords(cell, hints.separator or ";")

    return keywords


def _refuse_ambiguous_comma(number: int, cell: str, hints: Hints) -> None:
    if len(cell) > MAX_LENGTH or key(cell) not in hints.known_keys:
        raise AnnotatorError(
            f"Row {number}: {cell[:60]!r} may be one keyword with a comma, or several. Write ; between "
            "keywords, or choose the separator: a comma splits it, and a semicolon keeps it whole.",
            in_terminal="The option is --separator.",
        )


def _python_list(cell: str) -> list[str] | None:
    """The texts in a cell that is empty, or a list as pandas writes one; None for any other."""
    if not cell:
        return []
    if _PYTHON_LIST.fullmatch(cell):
        with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(cell.replace("' '", "', '"))
            if is_list_of_texts(value):
                return value
    return None


def is_list_of_texts(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _keyword_cell(sheet: Sheet, row: Row, columns: list[int]) -> str:
    number, cells = row
    if len(columns) == 1 and len(cells) == len(sheet.header):
        return unguarded(cells[columns[0]].strip())
    spilt = [cell for cell in cells[len(sheet.header) :] if cell.strip()]
    # Keywords typed into a semicolon file without quotes spill over the last column, and mean just that.
    if spilt and (sheet.delimiter == "," or columns[-1] != len(sheet.header) - 1):
        raise AnnotatorError(f"Row {number} has more cells than the header. Put the keywords in quotation marks.")
    if spilt and not cells[len(sheet.header)].strip():
        raise AnnotatorError(f"Row {number} has {spilt[0][:60]!r} in a column with no heading. Give that column one.")
    return "\n".join([unguarded(cells[column].strip()) for column in columns] + spilt)


def _read_file(file: InputFile) -> Iterator[Record]:
    if not file.label_sheet:
        raise AnnotatorError("It has no header row with a column called image. Add one: image,keywords")
    return read(file.label_sheet, file.hints)


READER = Reader(recognises=lambda file: not file.is_json, read=_read_file)
