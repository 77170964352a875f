"""Labels as a table: one row a photo, one row a keyword, or a 0/1 column for each keyword."""

import re
from collections.abc import Iterable

from annotator.errors import AnnotatorError
from annotator.formats.record import SOURCES, Hints, Record, parsed
from annotator.formats.sheet import Row, Sheet, csv_text, heading, unguarded
from annotator.keywords import MAX_LENGTH, key

IMAGE = (
    *("image", "filename", "file", "path", "filepath", "imagepath", "imagename", "imagefile", "sourcefile"),
    *("photo", "picture", "img", "images", "photos", "imageid", "name"),
)
KEYWORDS = ("keywords", "keyword", "tags", "tag", "labels", "label", "subject", "categories", "category", "class")
_TICKS = dict.fromkeys(("true", "yes", "y", "x"), True) | dict.fromkeys(("false", "no", "n", ""), False)


def write(records: Iterable[Record]) -> str:
    rows = ([record.image, join_keywords(record.keywords), record.source] for record in records)
    return csv_text([["image", "keywords", "source"], *rows])


def join_keywords(keywords: Iterable[str], separator: str = ";") -> str:
    return f"{separator} ".join(re.sub(rf"[\\{separator}]", r"\\\g<0>", keyword) for keyword in keywords)


def split_keywords(cell: str, separator: str = ";") -> list[str]:
    """Undoes `join_keywords`. A line break also separates, and any other backslash is itself."""
    mark = re.escape(separator)
    parts = re.findall(rf"(?:\\[\\{mark}]|[^{mark}\r\n])+", cell)
    return [re.sub(rf"\\([\\{mark}])", r"\1", part) for part in parts]


def read(sheet: Sheet, hints: Hints) -> list[Record]:
    image, source, split = sheet.column(IMAGE), sheet.column(["source"]), sheet.column(["split"])
    if source is not None and not any(cells[source].strip().lower() in SOURCES for _, cells in sheet.rows):
        source = None  # some other source, such as a credit
    columns = _keyword_columns(sheet)
    if columns:
        keywords = _listed_keywords(sheet, columns, hints, ours=source is not None)
    else:
        keywords = _ticked_keywords(sheet, but={image, source, split})

    def cell(cells: list[str], column: int | None) -> str:
        return "" if column is None else unguarded(cells[column])

    return [
        parsed(number, cell(cells, image), names, cell(cells, source), cell(cells, split))
        for (number, cells), names in zip(sheet.rows, keywords, strict=True)
    ]


def _keyword_columns(sheet: Sheet) -> list[int]:
    """`keywords`, or `tag 1`, `tag 2` and so on."""
    if (column := sheet.column(KEYWORDS)) is not None:
        return [column]
    return [column for column, cell in enumerate(sheet.header) if heading(cell).rstrip("0123456789") in KEYWORDS]


def _listed_keywords(sheet: Sheet, columns: list[int], hints: Hints, ours: bool) -> list[list[str]]:
    cells = [(row[0], _keyword_cell(sheet, row, columns)) for row in sheet.rows]
    if not (hints.separator or ours or any(";" in cell for _, cell in cells)):
        for number, cell in cells:
            if "," in cell and "\n" not in cell and (len(cell) > MAX_LENGTH or key(cell) not in hints.known_keys):
                raise AnnotatorError(
                    f"Row {number}: {cell[:60]!r} may be one keyword with a comma, or several. Name the character "
                    "between keywords: --separator ',' splits it, and --separator ';' keeps it whole."
                )
    return [split_keywords(cell, hints.separator or ";") for _, cell in cells]


def _keyword_cell(sheet: Sheet, row: Row, columns: list[int]) -> str:
    number, cells = row
    spilt = [cell for cell in cells[len(sheet.header) :] if cell.strip()]
    # Keywords typed into a semicolon file without quotes spill over the last column, and mean just that.
    if spilt and (sheet.delimiter == "," or columns[-1] != len(sheet.header) - 1):
        raise AnnotatorError(f"Row {number} has more cells than the header. Put the keywords in quotation marks.")
    return "\n".join([unguarded(cells[column].strip()) for column in columns] + spilt)


def _ticked_keywords(sheet: Sheet, but: set[int | None]) -> list[list[str]]:
    columns = []
    for column, name in enumerate(sheet.header):
        if column in but or heading(name) in ("id", "index") or not name:
            continue
        values = [(number, cells[column].strip()) for number, cells in sheet.rows]
        odd = [(number, value) for number, value in values if _tick(value) is None]
        if odd and any(value and _tick(value) is not None for _, value in values):
            raise AnnotatorError(f"Row {odd[0][0]}: the column {name!r} holds {odd[0][1]!r}, where 0 or 1 belongs.")
        if not odd:
            columns.append(column)
    if not columns:
        raise AnnotatorError(
            f"It has no column called keywords, and no 0/1 columns. Its columns are: {', '.join(sheet.header)}."
        )
    return [[unguarded(sheet.header[column]) for column in columns if _tick(cells[column])] for _, cells in sheet.rows]


def _tick(cell: str) -> bool | None:
    """None where the cell is neither a yes nor a no."""
    try:
        return {1.0: True, 0.0: False}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _TICKS.get(cell.strip().lower())
