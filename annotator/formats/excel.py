"""Find the table in an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Collection
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Row, Sheet, from_rows

Workbook = dict[str, list[Row]]
"""The rows of each visible sheet, by its title."""
_MOST_UNPACKED = 1000 * 10**6


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise AnnotatorError("It is in Excel's old format, or has a password. Save it as a plain .xlsx or as CSV.")
    return data.startswith(b"PK\x03\x04")


def from_workbook(workbook: Workbook, anchors: Collection[str]) -> Sheet | None:
    """The one visible sheet whose header has a column named in `anchors`."""
    found = {}
    for title, rows in workbook.items():
        sheet = from_rows(rows, anchors)
        if sheet and sheet.rows:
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
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _MOST_UNPACKED:
            raise AnnotatorError(f"Unpacked, it is larger than the limit of {_MOST_UNPACKED // 10**6:,} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            # openpyxl gives a cell's result or its formula. Only both together show that a result is missing.
            results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=False)
            visible = [sheet for sheet in results if sheet.sheet_state == "visible"]
            return {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in visible}
    except AnnotatorError:
        raise
    except Exception as error:  # the reader passes on whatever its zip and XML parsers raise
        raise AnnotatorError(f"It is not a readable .xlsx workbook ({error}). Save it as .xlsx or as CSV.") from error


def _rows(results: Any, formulas: Any) -> list[Row]:
    results.reset_dimensions()  # some programs state too few
    formulas.reset_dimensions()
    rows = []
    for number, (result_row, formula_row) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        rows.append((number, list(map(_text, result_row, formula_row))))
    return rows


def _text(cell: Any, formula: Any) -> str:
    is_error = cell.data_type == "e"
    was_never_computed = formula.data_type == "f" and cell.value is None and cell.data_type != "str"
    if is_error or was_never_computed:
        raise AnnotatorError(
            f"The formula in cell {formula.coordinate} has no result. Mend it, and save the file again."
        )
    if cell.is_date and cell.value is not None:
        return str(cell.value).removesuffix(" 00:00:00")
    if isinstance(cell.value, int) and not cell.number_format.strip("0"):
        return str(cell.value).zfill(len(cell.number_format))  # 007, as the sheet shows it
    return "" if cell.value is None else str(cell.value)
