"""Bytes to text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from bs4.dammit import EncodingDetector, UnicodeDammit

from annotator.errors import AnnotatorError
from annotator.formats import limits

_USUAL_ENCODINGS = ("utf-8", "windows-1252")
_PIECE = 2**20


@dataclass(frozen=True)
class Text:
    """The text of a file. It is decoded piece by piece, since a whole one can take four times the file's size."""

    data: bytes
    encoding: str
    assumed_encoding: str | None = None
    """What it is read as, if it is not Unicode and nobody named its encoding. Its letters may then be wrong."""

    def open(self) -> io.TextIOWrapper:
        """The text from its start, without a byte-order mark, and with its line ends as they are."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors="replace", newline="")
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    def whole(self) -> str:
        """All of a text that should be short."""
        text = self.open().read(limits.ROW_LENGTH + 1)
        limits.require_at_most(limits.ROW_LENGTH, len(text), "characters", way_out="")
        return text

    def pieces(self) -> Iterator[str]:
        return iter(partial(self.open().read, _PIECE), "")

    def lines(self) -> Iterator[str]:
        """Its lines, with their ends."""
        for number, line in enumerate(iter(partial(self.open().readline, limits.ROW_LENGTH + 1), ""), 1):
            if len(line) > limits.ROW_LENGTH:
                raise limits.row_too_long(number)
            if number > limits.ROWS:
                raise limits.too_many(limits.ROWS, "rows")
            yield line


def decoded(data: bytes) -> str:
    """A short text, for a reader that has no encoding to offer."""
    return decode(data).whole() if data else ""


def decode(data: bytes, encoding: str | None = None) -> Text:
    """The text in `encoding`. With none: by a byte-order mark, else as UTF-8, else as Windows-1252."""
    if encoding:
        if fault := _fault(data, encoding):
            raise AnnotatorError(f"It cannot be read in the encoding {encoding!r}: {fault}.")
        return Text(data, encoding)
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    for usual in filter(None, (marked, *_USUAL_ENCODINGS)):
        if not _fault(data, usual):
            return _assumed(data, usual)
    guessed = UnicodeDammit(data[:_PIECE], user_encodings=_USUAL_ENCODINGS).original_encoding or "utf-8"
    return Text(data, guessed, f"{guessed.upper()} with gaps") if _fault(data, guessed) else _assumed(data, guessed)


def _assumed(data: bytes, encoding: str) -> Text:
    return Text(data, encoding, None if encoding.startswith("utf") else encoding.capitalize())


def _fault(data: bytes, encoding: str) -> str | None:
    """Why the bytes are no text in this encoding; None if they are."""
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        while stream.read(_PIECE):
            pass
    except UnicodeDecodeError as error:
        return f"{error.reason} (the byte {error.object[error.start]:#04x})"
    except (LookupError, ValueError) as error:
        return str(error)
    return None
