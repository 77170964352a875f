"""What every format reads and writes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from annotator.errors import AnnotatorError
from annotator.keywords import distinct

SOURCES = ("human", "model", "simulated")
_SPLITS = {"training": "train", "testing": "test"}


@dataclass(frozen=True, slots=True)
class Record:
    """What a file says about one photo."""

    image: str
    keywords: tuple[str, ...] = ()
    source: str = "human"
    partial: bool = False
    """Says nothing about keywords that are in neither `keywords` nor `absent`."""
    absent: tuple[str, ...] = ()
    probabilities: Mapping[str, float] = field(default_factory=dict)
    split: str = ""
    row: int = 0
    """Its place in the file that it was read from, counted as the user's editor does."""


@dataclass(frozen=True)
class Hints:
    """What the user, or the project, knows that settles an ambiguous file."""

    separator: str | None = None
    encoding: str | None = None
    known_keys: frozenset[str] = frozenset()


def parsed(
    row: int,
    image: str,
    keywords: Iterable[str],
    source: str = "",
    split: str = "",
    absent: Iterable[str] | None = None,
) -> Record:
    """A record from raw text, checked. With `absent`, it is partial."""
    source, split = source.strip().lower() or "human", split.strip().lower()
    try:
        if not image.strip():
            raise AnnotatorError("It names no photo.")
        if image != image.encode(errors="replace").decode():
            raise AnnotatorError(f"The name {image!a} is not valid Unicode.")
        if source not in SOURCES:
            raise AnnotatorError(f"Its source is {source!r}; it must be one of {', '.join(SOURCES)}.")
        partial, absent = absent is not None, distinct(absent or ())
        return Record(image, distinct(keywords), source, partial, absent, split=_SPLITS.get(split, split), row=row)
    except AnnotatorError as error:
        raise AnnotatorError(f"Row {row}: {error}") from error
