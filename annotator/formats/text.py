"""Bytes to text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from annotator.errors import AnnotatorError
from annotator.formats import limits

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

    def as_utf8(self) -> bytes:
        return (
            self.data
            if self.encoding == "utf-8"
            else b"".join(piece.encode(errors="replace") for piece in self.pieces())
        )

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
        try:
            data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise AnnotatorError(f"It cannot be read in the encoding {encoding!r}: {error}.") from error
        return Text(data, encoding)
    from bs4.dammit import UnicodeDammit  # it takes long to import, and most commands decode nothing

    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    name = found.original_encoding or "utf-8"
    if found.contains_replacement_characters:
        return Text(data, name, f"{name.upper()} with gaps")
    return Text(data, name, None if name.startswith("utf") else name.capitalize())
