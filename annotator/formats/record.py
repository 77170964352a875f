"""What every format reads and writes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.keywords import distinct, key
from annotator.sources import Source

SOURCES = {source.value: source for source in Source}


class Split(StrEnum):
    """The part of a reference that a photo belongs to."""

    TRAIN = "train"
    TEST = "test"


_SPLIT_SPELLINGS = {"training": Split.TRAIN, "testing": Split.TEST}


@dataclass(slots=True)  # a frozen one takes five times as long to make, and a file has up to millions
class Record:
    """What a file says about one photo."""

    image: str
    keywords: tuple[str, ...] = ()
    source: Source = Source.HUMAN
    partial: bool = False
    """Says nothing about keywords that are in neither `keywords` nor `absent`."""
    absent: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """The keywords that a whole label says nothing about, though other rows use them."""
    choices: frozenset[str] = field(default=frozenset(), compare=False)
    """The keywords that the file has a place for, such as a column, even if no row has them."""
    channel: str = ""
    """Where its keywords are tags from the photo's own files or folders, the kind of those."""
    guesses: tuple[str, ...] = ()
    """The model's further keywords, where `keywords` are people's. They are written, and never read."""
    probabilities: Mapping[str, float] = field(default_factory=dict)
    split: str = ""
    """As the file has it. Only a reference needs it to be a Split."""
    row: int = 0
    """Its place in the file that it was read from, counted as the user's editor does."""
    lists_all: bool = False
    """Its column is called keywords, so it is about all of them, and not about some classes."""
    is_about_classes: bool = field(default=False, compare=False)
    names_source: bool | None = field(default=None, compare=False)
    """None but in CSV, Excel and JSON Lines. Other tools' formats keep guesses apart, so nobody edits those."""
    is_silent: bool = False
    """The file lists the photo and nothing about it. That is an empty label only for a photo with no keywords here."""

    @property
    def is_plain(self) -> bool:
        """Whether its photo, keywords and source say it all."""
        return not (self.partial or self.unknown or self.guesses)


@dataclass(frozen=True)
class Hints:
    """What the user, or the project, knows that settles an ambiguous file."""

    separator: str | None = None
    encoding: str | None = None
    known_keys: frozenset[str] = frozenset()
    image_column: str | None = None
    keyword_columns: tuple[str, ...] = ()


def parsed(
    row: int,
    image: str,
    keywords: Iterable[str],
    source: str = "",
    split: str = "",
    absent: Iterable[str] | None = None,
    unknown: Iterable[str] = (),
    choices: frozenset[str] = frozenset(),
) -> Record:
    """A record from raw text, checked. With `absent`, it is partial."""
    source = source.strip().lower() or Source.HUMAN
    split = split.strip().lower()
    try:
        if not image.strip():
            raise AnnotatorError("It names no photo.")
        if len(image) > limits.NAME_LENGTH or image.count("/") + image.count("\\") > limits.NAME_DEPTH:
            raise AnnotatorError(f"{image[:60]!r}… is too long to be the name of a photo.")
        if not image.isascii() and image != image.encode(errors="replace").decode():
            raise AnnotatorError(f"The name {image!a} is not valid Unicode.")
        if source not in SOURCES:
            raise AnnotatorError(f"Its source is {source[:60]!r}; it must be one of {', '.join(SOURCES)}.")
        return Record(
            image,
            distinct(keywords),
            SOURCES[source],
            partial=absent is not None,
            absent=distinct(absent) if absent else (),
            unknown=distinct(unknown) if unknown else (),
            choices=choices,
            split=_SPLIT_SPELLINGS.get(split, split),
            row=row,
        )
    except AnnotatorError as error:
        raise AnnotatorError(f"Row {row}: {error}") from error


def within_limits(records: Iterable[Record]) -> Iterator[Record]:
    """The records, which end in an error as soon as they hold more than one import can take."""
    answers = 0
    spellings: set[str] = set()
    for count, record in enumerate(records, 1):
        answers += len(record.keywords) + len(record.absent) + len(record.unknown)
        spellings.update(record.keywords, record.absent, record.unknown)
        if count > limits.ROWS:
            raise limits.too_many(limits.ROWS, "rows")
        if answers > limits.ANSWERS:
            raise limits.too_many(limits.ANSWERS, "keywords in all its rows")
        if len(spellings) > limits.SPELLINGS:
            raise limits.too_many(limits.SPELLINGS, "different keywords", way_out="")
        yield record


def keys(*groups: Iterable[str]) -> set[str]:
    """The keywords of all groups, in the form in which they are compared."""
    return {key(name) for group in groups for name in group}


def keywords_used(records: Iterable[Record]) -> dict[str, str]:
    """The keyword list that some records amount to, in which no keyword has a meaning."""
    return dict.fromkeys(distinct(keyword for record in records for keyword in record.keywords), "")
