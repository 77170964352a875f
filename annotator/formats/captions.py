"""Caption files, as image generators are trained with: one text file a photo, with commas between its keywords."""

import re
from collections.abc import Sequence

from annotator.errors import AnnotatorError
from annotator.formats.text import decoded
from annotator.keywords import distinct


def read(data: bytes) -> tuple[str, ...]:
    return from_text(decoded(data))


def from_text(text: str) -> tuple[str, ...]:
    """The keywords between a caption's commas and line breaks."""
    return distinct(re.split(r"[,\r\n]", text))


def write(keywords: Sequence[str]) -> bytes:
    for keyword in keywords:
        if "," in keyword:
            raise AnnotatorError(f"A caption file cannot hold the keyword {keyword!r}: it would be read as another.")
    return (", ".join(keywords) + "\n").encode()
