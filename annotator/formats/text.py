"""Bytes to text."""

from dataclasses import dataclass

from bs4 import UnicodeDammit

from annotator.errors import AnnotatorError


@dataclass(frozen=True)
class Decoded:
    """The text of a file."""

    text: str
    assumed_encoding: str | None = None
    """What it was read as, if it is not Unicode and nobody named its encoding. Its letters may then be wrong."""


def decoded(data: bytes) -> str:
    """Just the text, for a reader that has no encoding to offer."""
    return decode(data).text


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text in `encoding`. With none: by a byte-order mark, else as UTF-8, else as Windows-1252."""
    if encoding:
        return Decoded(_in_named_encoding(data, encoding))
    if not data:
        return Decoded("")
    result = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = result.unicode_markup or ""
    used = result.original_encoding or ""
    if result.contains_replacement_characters:
        return Decoded(text, f"{used.upper()} with gaps")
    if text.isascii() or used.startswith("utf"):
        return Decoded(text)
    return Decoded(text, used.capitalize())


def _in_named_encoding(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise AnnotatorError(f"It cannot be read in the encoding {encoding!r}: {error}.") from error
