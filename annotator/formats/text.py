"""Bytes to text."""

from bs4 import UnicodeDammit

from annotator.errors import AnnotatorError


def decoded(data: bytes, encoding: str | None = None) -> str:
    """With no `encoding`: by a byte-order mark, else as UTF-8, else as Windows-1252."""
    if not encoding:
        return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise AnnotatorError(f"It cannot be read in the encoding {encoding!r}: {error}.") from error
