"""Find the table in an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Collection
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Row, Sheet, from_rows

_MOST_UNPACKED = 1000 * 10**6


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise AnnotatorError("It is in Excel's old format, or has a password. Save it as a plain .xlsx or as CSV.")
    return data.startswith(b"PK\x03\x04")


def from_workbook(data: bytes, anchors: Collection[str]) -> Sheet | None:
    """The one visible sheet whose header has a column named in `anchors`."""
    found = {
        title: sheet for title, rows in _sheets(data).items() if (sheet := from_rows(rows, anchors)) and sheet.rows
    }
    if len(found) > 1:
        raise AnnotatorError(f"Several sheets have such a table ({', '.join(found)}). Save each as a file of its own.")
    return next(iter(found.values()), None)


def as_lines(data: bytes) -> str | None:
    """Of a workbook that is one list, with a single cell in each row."""
    sheets = [
        [filled for _, cells in rows if (filled := [*filter(str.strip, cells)])] for rows in _sheets(data).values()
    ]
    rows = [row for sheet in sheets for row in sheet]
    return "".join(f"{row[0]}\n" for row in rows) if sum(map(bool, sheets)) == 1 and max(map(len, rows)) == 1 else None


def _sheets(data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MOST_UNPACKED:
            raise AnnotatorError(f"Unpacked, it is larger than the limit of {_MOST_UNPACKED // 10**6:,} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            results, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), True, data_only=only) for only in (True, False)
            )
            return {
                sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in results if sheet.sheet_state == "visible"
            }
    except AnnotatorError:
        raise
    except Exception as error:  # the reader passes on whatever its zip and XML parsers raise
        raise AnnotatorError(f"It is not a readable .xlsx workbook ({error}). Save it as .xlsx or as CSV.") from error


def _rows(results: Any, formulas: Any) -> list[Row]:
    results.reset_dimensions()  # some programs state too few
    formulas.reset_dimensions()
    return [
        (number, [*map(_text, *pair)]) for number, pair in enumerate(zip(results.rows, formulas.rows, strict=True), 1)
    ]


def _text(cell: Any, formula: Any) -> str:
    if cell.data_type == "e" or (formula.data_type == "f" and cell.value is None and cell.data_type != "str"):
        raise AnnotatorError(
            f"The formula in cell {formula.coordinate} has no result. Mend it, and save the file again."
        )
    if cell.is_date and cell.value is not None:
        return str(cell.value).removesuffix(" 00:00:00")
    if isinstance(cell.value, int) and not cell.number_format.strip("0"):
        return str(cell.value).zfill(len(cell.number_format))  # 007, as the sheet shows it
    return "" if cell.value is None else str(cell.value)
