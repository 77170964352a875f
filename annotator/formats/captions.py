"""Caption files, as image generators are trained with: one text file a photo, with commas between its keywords."""

import re
from collections.abc import Sequence

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.text import decoded
from annotator.keywords import clean, distinct, key

EXTENSIONS = ("txt", "caption", "tags")
"""Earlier ones are preferred: where a photo has several, the others usually hold sentences."""
_PLAIN_BAR = "¦"
"""Stands for a caption's `|` in a keyword, where `|` itself would separate levels."""
_NUMBER = r"[-+]?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?"
_OTHER_DATA = re.compile(
    rf"""^(?:[^\s,]++[ \t,])?{_NUMBER}(?:(?:[ \t]++|,){_NUMBER}){{3}}(?![^\s,])  # boxes: YOLO, KITTI, DOTA
    | \A\s*+(?:\{{\s*+"|\[\s*+[{{\["]|<\?xml)
    | ^Steps:\ \d++,\ Sampler:  # an image generator's settings
    | \d\ -->\ \d  # subtitles""",
    re.MULTILINE | re.VERBOSE,
)


def is_other_data(start: bytes) -> bool:
    """Whether a text file that starts like this is some other program's, and no caption."""
    return bool(_OTHER_DATA.search(start.decode("ascii", "ignore").replace("\0", "")))


def read(data: bytes) -> tuple[str, ...]:
    return from_text(decoded(data))


def from_text(text: str) -> tuple[str, ...]:
    """The keywords between a caption's commas and line breaks."""
    tags = dict.fromkeys(re.split(r"[,\r\n]", text))
    limits.require_at_most(limits.PHOTO_KEYWORDS, len(tags), "keywords for one photo", way_out="")
    return distinct(_keyword(tag.strip()) for tag in tags)


def _keyword(tag: str) -> str:
    """A tag as a keyword. Its bars are characters, as in `:|`, unless it is a path as we write one: `Places|Spain`."""
    top_level, _, _ = tag.partition("|")
    is_path = any(map(str.isalnum, top_level)) and clean(tag) == tag
    return tag if is_path else tag.replace("|", _PLAIN_BAR)


def in_order_of(caption: Sequence[str], keywords: Sequence[str]) -> list[str]:
    """The keywords in the order of an earlier caption, and then the others. Trainers give the first a special role."""
    place = {key(name): at for at, name in enumerate(caption)}
    return sorted(keywords, key=lambda name: place.get(key(name), len(caption)))


def write(keywords: Sequence[str]) -> bytes:
    for keyword in keywords:
        if "," in keyword:
            raise AnnotatorError(f"A caption file cannot hold the keyword {keyword!r}: it would be read as another.")
    return (", ".join(map(_tag, keywords)) + "\n").encode()


def _tag(keyword: str) -> str:
    """Undoes `_keyword`."""
    with_bars = keyword.replace(_PLAIN_BAR, "|")
    return with_bars if _keyword(with_bars) == keyword else keyword
