"""When a photo was taken, by its sidecar, its header, or the file that Google Takeout puts beside it."""

import contextlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from PIL import ExifTags

from annotator.errors import AnnotatorError
from annotator.formats import takeout, xmp
from annotator.formats.headers import header
from annotator.formats.reading import load
from annotator.formats.text import decoded

_FIRST_PHOTOGRAPH = datetime(1826, 1, 1, tzinfo=UTC)
_UNSET_CLOCKS = {datetime(year, 1, 1, tzinfo=UTC) for year in (1904, 1970, 1980, 2000)}


def taken(path: Path, sidecars: Iterable[Path] = (), takeout_file: Path | None = None) -> float | None:
    """The time on the camera's clock, as seconds since 1970 in UTC, or None if nothing tells.

    A sidecar's original date comes first, since that is where photo programs put a correction. A time zone is ignored:
    few files have one, and the others could not be compared with those.
    """
    corrected: list[str] = []
    others: list[str] = []
    for sidecar in sidecars:
        with contextlib.suppress(AnnotatorError):  # an import reports a damaged one
            packet = load(sidecar)
            corrected += xmp.stated(packet, [xmp.ORIGINAL_DATE])
            others += xmp.dates(packet)
    with header(path) as (exif, packet):
        if date := original(exif.get_ifd(ExifTags.IFD.Exif)):
            corrected.append(date)
        elif packet:
            corrected += xmp.dates(packet)
    stated = [seconds for seconds in map(_seconds, corrected + others) if seconds is not None]
    if not stated and takeout_file:
        with contextlib.suppress(AnnotatorError):
            return takeout.taken(decoded(load(takeout_file)), path.name)
    return stated[0] if stated else None


def original(exif: Mapping[int, object]) -> str | None:
    """Exif's DateTimeOriginal in the form of XMP, with its fraction and its offset."""
    tags = (ExifTags.Base.DateTimeOriginal, ExifTags.Base.SubsecTimeOriginal, ExifTags.Base.OffsetTimeOriginal)
    date, fraction, offset = (str(exif.get(tag, "")).strip("\0 ") for tag in tags)
    date = date.replace(":", "-", 2).replace(" ", "T")
    whole = date + (f".{fraction}" if fraction.isdecimal() else "") + offset
    return next((text for text in (whole, date) if _seconds(text) is not None), None)


def _seconds(text: str) -> float | None:
    """The seconds of an ISO 8601 date, or None if it is junk."""
    try:
        moment = datetime.fromisoformat(text.strip("\0 ")).replace(microsecond=0, tzinfo=UTC)
    except ValueError:
        return None
    return None if moment < _FIRST_PHOTOGRAPH or moment in _UNSET_CLOCKS else moment.timestamp()
