"""Labels as a table: one row a photo, one row a keyword, or a 0/1 column for each keyword."""

import ast
import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import compress
from typing import TypeGuard

from annotator.errors import AnnotatorError
from annotator.formats import columns, ticks
from annotator.formats.csv_rows import Row
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import SOURCES, Hints, Record, parsed
from annotator.formats.sheet import Sheet, csv_text, heading, unguarded
from annotator.images.layouts import means_unlabelled
from annotator.keywords import MAX_LENGTH, key

_HEADER = ["image", "keywords", "source"]
_WIDE_HEADER = [*_HEADER, "guesses", "partial", "absent"]
_WIDEST_HEADER = [*_WIDE_HEADER, "unknown"]
HEADERS = (_HEADER, _WIDE_HEADER, _WIDEST_HEADER)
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


def header_pattern(*headers: list[str]) -> bytes:
    """What matches a first line that is one of these and no more, however a spreadsheet has saved it."""
    lines = ("[,;\t]".join(f'"?{name}"?' for name in header) for header in headers)
    return f"({'|'.join(lines)})([\r\n]|$)".encode()


def _cells(record: Record) -> list[str]:
    """A row under _WIDEST_HEADER."""
    plain = [record.image, join_keywords(record.keywords), record.source]
    wide = [*plain, join_keywords(record.guesses), "yes" if record.partial else "", join_keywords(record.absent)]
    return [*wide, join_keywords(record.unknown)]


def join_keywords(keywords: Iterable[str], separator: str = ";") -> str:
    escaped = [keyword.replace("\\", "\\\\").replace(separator, f"\\{separator}") for keyword in keywords]
    return f"{separator} ".join(escaped)


def split_keywords(cell: str, separator: str = ";") -> list[str]:
    """The keywords in a cell, undoing `join_keywords`. A line break also separates; other backslashes stay."""
    if "\\" not in cell and len(separator) == 1:  # the usual case, several times faster
        return list(filter(None, cell.replace("\r", separator).replace("\n", separator).split(separator)))
    mark = re.escape(separator)
    parts = re.findall(rf"(?:\\[\\{mark}]|[^{mark}\r\n])+", cell)
    return [re.sub(rf"\\([\\{mark}])", r"\1", part) for part in parts]


def read(sheet: Sheet, hints: Hints) -> Iterator[Record]:
    """A record for each row of a table that somebody has reached."""
    held = ticks.survey(sheet)
    image, folder = columns.of_photo(sheet, hints, held)
    source = sheet.column(["source"])
    split = sheet.column(["split"])
    if source is not None and not any(cells[source].strip().lower() in SOURCES for _, cells in sheet.rows()):
        source = None  # some other source, such as a credit
    is_ours = source is not None
    chosen = columns.of_keywords(sheet, hints, held, but={image, folder, source, split})
    absent = sheet.column(["absent"]) if chosen.lists else None
    partial = sheet.column(["partial"]) if chosen.lists and (is_ours or absent is not None) else None
    unknown = sheet.column(["unknown"]) if chosen.lists else None
    if chosen.lists:
        _refuse_denials(sheet)
    listed = _list_reader(sheet, chosen.lists, hints, is_ours)
    tick_columns = set(chosen.ticks)
    ticked = (
        [unguarded(name) if at in tick_columns else "" for at, name in enumerate(sheet.header)] if chosen.ticks else []
    )
    choices = frozenset(name for name in ticked if name and not means_unlabelled(name))
    denying = sorted(held.denying & tick_columns)

    @cache
    def is_placeholder(name: str) -> bool:
        return (
            not is_ours
            and (means_unlabelled(name) or name.strip() in ticks.BLANKS)
            and key(name) not in hints.known_keys
        )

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
    lists_all = any(heading(sheet.header[at]) == "keywords" for at in chosen.lists)
    for row in sheet.rows():
        number, cells = row
        named = [*listed(row), *filter(None, compress(ticked, map(ticks.tick, cells)))]
        keywords = [name for name in named if not is_placeholder(name)]
        blank = [ticked[at] for at in denying if cells[at].strip() in ticks.BLANKS]
        is_blank = bool(blank) and all(cells[at].strip() in ticks.BLANKS for at in chosen.ticks)
        if not keywords and (is_blank or any(map(str.strip, named))):
            continue
        rest = (denied(number, cells), split_keywords(cell(cells, unknown)) + blank, choices)
        record = parsed(number, path(cells), keywords, cell(cells, source), cell(cells, split), *rest)
        record.partial |= sheet.header == ANSWERS_HEADER or (lists_every_file and not record.keywords)
        record.is_silent = not (record.keywords or is_ours or denying)
        record.lists_all = lists_all
        record.names_source = bool(cell(cells, source).strip())
        record.is_about_classes = bool(chosen.lists) and not lists_all
        yield record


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
    if not columns:
        return lambda row: []

    def cells() -> Iterator[str]:
        return (_keyword_cell(sheet, row, columns) for row in sheet.rows())

    if sheet.header not in HEADERS and None not in map(_python_list, cells()):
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
        raise AnnotatorError("It has no header row. Add one: image,keywords")
    return read(file.label_sheet, file.hints)


READER = Reader(recognises=lambda file: not file.is_json, read=_read_file)
