"""The JSON values in a text: one document, or one a line. A large list or object is read one part at a time."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from annotator.errors import AnnotatorError
from annotator.formats import limits

JsonRow = tuple[int, Any]
"""A JSON value, after the number of its row. Its numbers stay as they were written."""
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)
_GAP = re.compile(r"(?:[\s\ufeff]++|```\w*)*+")  # Markdown's fences come with pasting


def documents(text: str) -> list[JsonRow]:
    """The JSON values in a short text, each with the line that it starts on."""
    return list(_Cursor(io.StringIO(text, newline="")).documents())


def rows(stream: TextIO) -> Iterator[JsonRow]:
    """The items of a text that is one JSON list, or else its JSON values, each with the line that it starts on."""
    cursor = _Cursor(stream)
    if cursor.peek() == "[":
        yield from enumerate(cursor.items(), 1)
        cursor.require_end()
    else:
        yield from cursor.documents()


def lists(stream: TextIO) -> Iterator[tuple[str, Iterator[Any]]]:
    """The name and the items of each list in a text that is one JSON object. Items are gone once the next list is."""
    cursor = _Cursor(stream)
    if cursor.peek() == "{":
        yield from cursor.lists()
        cursor.require_end()


def has_list(stream: TextIO, name: str) -> bool:
    """Whether the text starts with a JSON object that has a list of this name."""
    cursor = _Cursor(stream)
    return cursor.peek() == "{" and any(each == name for each, _ in cursor.lists())


class _Cursor:
    """A place in a JSON text. Only a window of the text is in memory, with room for the longest value allowed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._window = ""
        self._at = 0
        self._has_more = True
        self._columns_dropped = 0
        """How much of the window's first line lies before the window."""
        self._line = 1
        self._counted_to = 0
        """The place in the window that `_line` is about."""

    def peek(self) -> str:
        """The next character that is no space; empty at the end."""
        while True:
            gap = _GAP.match(self._window, self._at)
            assert gap  # it may be empty
            self._at = gap.end()
            if not self._has_more or len(self._window) - self._at >= limits.ROW_LENGTH:
                return self._window[self._at : self._at + 1]
            self._slide()

    def documents(self) -> Iterator[JsonRow]:
        while self.peek():
            yield self._current_line(), self._value()

    def items(self) -> Iterator[Any]:
        """The items of the list that starts here."""
        for _ in self._parts("]"):
            yield self._value()

    def lists(self) -> Iterator[tuple[str, Iterator[Any]]]:
        """The lists in the object that starts here, each after its name."""
        for _ in self._parts("}"):
            if self.peek() != '"':
                raise self._invalid("Expecting property name enclosed in double quotes", self._at)
            name = self._value()
            self._skip(":")
            if self.peek() != "[":
                self._value()
                continue
            items = self.items()
            yield name, items
            for _ in items:  # those that the caller has left
                pass

    def require_end(self) -> None:
        if self.peek():
            raise self._invalid("More follows the end of the document", self._at)

    def _parts(self, closing: str) -> Iterator[None]:
        """Go through a list or an object, and stop at the start of each part, which the caller reads."""
        self._at += 1
        count = 0
        while self.peek() != closing:
            if count:
                self._skip(",")
                self.peek()
            count += 1
            limits.require_at_most(limits.ROWS, count, "entries in one list or object")
            yield
        self._at += 1

    def _skip(self, delimiter: str) -> None:
        if self.peek() != delimiter:
            raise self._invalid(f"Expecting {delimiter!r} delimiter", self._at)
        self._at += 1

    def _value(self) -> Any:
        """The value that `peek` has come to."""
        try:
            value, self._at = _DECODER.raw_decode(self._window, self._at)
        except json.JSONDecodeError as error:
            meets_the_edge = error.pos - self._at > limits.ROW_LENGTH or error.msg.startswith("Unterminated")
            if self._has_more and meets_the_edge:
                raise limits.row_too_long(self._current_line()) from error
            raise self._invalid(error.msg, error.pos) from error
        except RecursionError as error:
            raise AnnotatorError(f"Row {self._current_line()} is nested too deeply.") from error
        return value

    def _slide(self) -> None:
        """Drop what has been read, and read on."""
        self._columns_dropped = self._column(self._at) - 1
        self._current_line()
        further = self._stream.read(limits.ROW_LENGTH)
        self._has_more = bool(further)
        self._window = self._window[self._at :] + further
        self._at = self._counted_to = 0

    def _current_line(self) -> int:
        self._line += self._window.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    def _column(self, place: int) -> int:
        line_end = self._window.rfind("\n", 0, place)
        return place - line_end + (self._columns_dropped if line_end < 0 else 0)

    def _invalid(self, cause: str, place: int) -> AnnotatorError:
        line = self._current_line() + self._window.count("\n", self._at, place)
        return AnnotatorError(
            f"Row {line} is not valid JSON: {cause.removesuffix(' at')} at column {self._column(place)}."
        )
