"""The JSON values in a text: one document, or one a line. A large list or object is read one part at a time."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import ijson

from annotator.errors import AnnotatorError
from annotator.formats import limits

JsonRow = tuple[int, Any]
"""A JSON value, after the number of its row. Its numbers stay as they were written."""
_Event = tuple[str, Any]
_DEEPEST = 200
_STARTS: dict[str, type] = {"start_map": dict, "start_array": list}
_ENDS = {"end_map", "end_array"}
_UP_TO_AN_ODDITY = re.compile(
    rb'((?:"(?:[^"\\]++|\\.)*+"?|[^"NI`\xef\d-]++|-?[\d.]{1,99}+(?![\d.eE]))*+)'
    rb"(?:(-?\d[-+.\deE]*+)|(NaN|-?Infinity)|```\w*|\xef\xbb\xbf)?"
)


class Json:
    """A text of JSON in UTF-8, which may have Python's NaN, and the fences and byte-order marks of pasting."""

    def __init__(self, data: bytes) -> None:
        strict = io.BytesIO()
        for plain, exponential, no_number in map(re.Match.groups, _UP_TO_AN_ODDITY.finditer(data)):
            strict.write(plain)
            # ijson would spell a number with an exponent anew, and it may be a keyword.
            strict.write(b'"%b"' % exponential if exponential else b"null" if no_number else b"")
        self._data = strict.getvalue()

    def documents(self) -> Iterator[JsonRow]:
        """Its values, each with the line that it starts on."""
        parser = _Parser(self._data)
        return ((parser.line, parser.value(event)) for event in parser.events)

    def rows(self) -> Iterator[JsonRow]:
        """The items of a text that is one list, or else its documents."""
        parser = _Parser(self._data)
        if next(parser.events, None) != ("start_array", None):
            yield from self.documents()
            return
        yield from parser.items()
        parser.require_end()

    def members(self, alone: bool = True) -> Iterator[tuple[str, Iterator[tuple[int | str, Any]]]]:
        """Each name in the first object, with the items under it, which are gone once the next name is read.

        If it must be `alone`, a further document is an error.
        """
        parser = _Parser(self._data)
        if next(parser.events, None) != ("start_map", None):
            return
        for _, name in iter(parser.events.__next__, ("end_map", None)):
            kind, _ = next(parser.events)
            items = parser.items() if kind in _STARTS else iter(())
            yield name, items
            for _ in items:  # those that the caller has left
                pass
        if alone:
            parser.require_end()


class _Parser:
    """ijson's events. It is fed a line at a time, so that a fault has its row."""

    def __init__(self, data: bytes) -> None:
        self.line = 0
        self._stream = io.BytesIO(data)
        self._is_at_line_start = True
        self.events = self._events() if data and not data.isspace() else iter(())

    def read(self, size: int) -> bytes:
        if piece := self._stream.readline(size):
            self.line += self._is_at_line_start
            self._is_at_line_start = piece.endswith(b"\n")
        return piece

    def _events(self) -> Iterator[_Event]:
        try:
            yield from ijson.basic_parse(self, multiple_values=True)
        except (ijson.JSONError, ValueError) as error:
            cause = " ".join(str(error).partition("(right here)")[0].split())
            raise AnnotatorError(f"Row {self.line} is not valid JSON: {cause}") from error

    def value(self, first: _Event) -> Any:
        """The value that starts with this event."""
        outermost: list[Any] = []
        nested: list[Any] = [outermost]
        name = ""
        length = 0
        for kind, content in chain([first], self.events):  # ijson's own builder takes twice as long
            if kind == "number":
                content = str(content)
            length += 1 + len(content) if type(content) is str else 1
            if length > limits.ROW_LENGTH:
                raise limits.row_too_long(self.line)
            if kind == "map_key":
                name = content
            elif kind in _ENDS:
                nested.pop()
            else:
                inner = nested[-1]
                if kind in _STARTS:
                    content = _STARTS[kind]()
                    nested.append(content)
                    if len(nested) > _DEEPEST + 1:
                        raise AnnotatorError(f"Row {self.line} is nested too deeply.")
                if type(inner) is list:
                    inner.append(content)
                else:
                    inner[name] = content
            if len(nested) == 1:
                break
        return outermost[0]

    def items(self) -> Iterator[tuple[Any, Any]]:
        """The items of the list or object that has just started, each after its number or its name."""
        for number, (kind, content) in enumerate(self.events, 1):
            if kind in _ENDS:
                return
            limits.require_at_most(limits.ROWS, number, "entries in one list or object")
            yield (
                (content, self.value(next(self.events))) if kind == "map_key" else (number, self.value((kind, content)))
            )

    def require_end(self) -> None:
        if next(self.events, None):
            raise AnnotatorError(f"Row {self.line} is not valid JSON: more follows the end of the document.")


def documents(text: str) -> list[JsonRow]:
    """The JSON values in a short text."""
    return list(Json(text.encode(errors="replace")).documents())
