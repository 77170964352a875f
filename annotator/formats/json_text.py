"""The JSON values in a text: one document, or one a line."""

import json
import re
from typing import Any

from annotator.errors import AnnotatorError

JsonRow = tuple[int, Any]
"""A JSON value, after the number of its row."""
_VALUE_START = re.compile(r"[^\s\ufeff]")


def documents(text: str) -> list[JsonRow]:
    """The JSON values in a text, each with the line that it starts on. Numbers stay as they were written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    found = []
    line = 1
    start = end = 0
    while following := _VALUE_START.search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise AnnotatorError(
                f"Row {error.lineno} is not valid JSON: {error.msg} at column {error.colno}."
            ) from error
        except RecursionError as error:
            raise AnnotatorError(f"Row {line} is nested too deeply.") from error
        found.append((line, value))
    return found
