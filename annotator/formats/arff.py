"""Mulan's data sets: ARFF tables of numbers, dense or sparse, and an XML file that names the label columns."""

import re

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import parse_xml

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def label_names(xml: bytes) -> list[str]:
    """The names of the columns that hold labels."""
    names = [label.get("name", "") for label in parse_xml(xml).iter("{*}label")]
    if not names:
        raise AnnotatorError('It names no label, as <label name="sky"/> would.')
    return names


def read(text: str) -> tuple[list[str], Floats]:
    """The names of the columns, and the table."""
    names: list[str] = []
    rows: list[Floats] | None = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("%"):
            continue
        if rows is not None:
            rows.append(_row(number, line, len(names)))
        elif match := _ATTRIBUTE.match(line):
            names.append(re.sub(r"\\(.)", r"\1", match[match.lastindex or 0]))
        elif line.lower().startswith("@data"):
            rows = []
    if not rows:
        raise AnnotatorError("It has no rows below a line @data.")
    return names, np.array(rows)


def _row(number: int, line: str, width: int) -> Floats:
    row = np.zeros(width)
    try:
        if line.startswith("{") and line.endswith("}"):
            pairs = [pair.split() for pair in line[1:-1].split(",") if pair.strip()]
            for column, value in pairs:
                row[range(width).index(int(column))] = float(value.strip("'\""))
        else:
            row = np.array([float(value.strip(" \t'\"")) for value in line.split(",")]).reshape(width)
        if not (np.abs(row) < 1e30).all():
            raise ValueError
    except ValueError as error:
        raise AnnotatorError(
            f"Row {number} must hold a number for each of the {width} attributes, and no `?`."
        ) from error
    return row.astype(np.float32)
