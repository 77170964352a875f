"""Mulan's data sets: ARFF tables of numbers, dense or sparse, and an XML file that names the label columns."""

import re
from collections.abc import Iterator

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError
from annotator.formats.limits import require_at_most
from annotator.formats.safe_xml import parse_xml
from annotator.formats.text import Text

_MOST_NUMBERS = 250_000_000
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def label_names(xml: bytes) -> list[str]:
    """The names of the columns that hold labels."""
    names = [label.get("name", "") for label in parse_xml(xml).iter("{*}label")]
    if not names:
        raise AnnotatorError('It names no label, as <label name="sky"/> would.')
    return names


def read(text: Text) -> tuple[list[str], Floats]:
    """The names of the columns, and the table."""
    names: list[str] = []
    lines = _statements(text)
    start = 0
    for number, line in lines:
        if match := _ATTRIBUTE.match(line):
            names.append(re.sub(r"\\(.)", r"\1", match[match.lastindex or 0]))
        elif line.lower().startswith("@data"):
            start = number
            break
    count = sum(1 for _ in lines)
    if not count:
        raise AnnotatorError("It has no rows below a line @data.")
    require_at_most(_MOST_NUMBERS, count * len(names), "numbers, counting the zeros of sparse rows", way_out="")
    table = np.zeros((count, len(names)), dtype=np.float32)
    rows = ((number, line) for number, line in _statements(text) if number > start)
    for at, (number, line) in enumerate(rows):
        table[at] = _row(number, line, len(names))
    return names, table


def _statements(text: Text) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments, each after its number."""
    for number, line in enumerate(map(str.strip, text.lines()), 1):
        if line and not line.startswith("%"):
            yield number, line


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
    return row
