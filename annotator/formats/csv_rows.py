"""The rows of a text with delimiters, one at a time."""

import csv
import re
from collections.abc import Iterator

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.text import Text

Row = tuple[int, list[str]]
"""The cells of a row, after its number in the file."""
_FENCE = re.compile(r"(?m)^```\w*(?=[ \r]*$)")


def unfenced(text: str) -> str:
    """The text less the Markdown fences that come with pasting. Their lines stay, so rows keep their numbers."""
    return _FENCE.sub("", text) if "```" in text else text


def rows(text: Text, delimiter: str, strict: bool) -> Iterator[Row]:
    """The rows. One that cannot be parsed is an error if `strict`, and else their end."""
    start = 1
    length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in _tidy_lines(text, delimiter):
            length += len(line)  # a row goes on for as long as its lines end inside quotation marks
            if length > limits.ROW_LENGTH:
                raise limits.row_too_long(start)
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
            length = 0
    except csv.Error as error:
        if strict:
            raise AnnotatorError(
                f"Row {start}: a quotation mark is not closed, or a cell is too long ({error})."
            ) from error


def _tidy_lines(text: Text, delimiter: str) -> Iterator[str]:
    """The lines without spaces between a closing quote and the delimiter, which the strict reader would refuse."""
    quoted = re.compile(rf'("(?:[^"]++|"")*+")(?: +(?={re.escape(delimiter)}|\r|\n|$))?')
    open_quote = ""
    for line in text.lines():
        if "\0" in line:
            raise AnnotatorError("It is not text in a known encoding. Save it as CSV in UTF-8.")
        if '" ' in line:
            yield quoted.sub(r"\1", open_quote + line).removeprefix(open_quote)
        else:
            yield line if open_quote else unfenced(line)
        if line.count('"') % 2:
            open_quote = "" if open_quote else '"'
