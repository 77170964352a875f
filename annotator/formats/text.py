"""Bytes to text."""

from bs4 import UnicodeDammit


def decoded(data: bytes, encoding: str | None = None) -> str:
    """By `encoding`, else by a byte-order mark, else as UTF-8, else as Windows-1252."""
    known = [encoding] if encoding else []
    return UnicodeDammit(data, known, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""
