"""When a photo was taken, by the Exif data or the XMP packet in its header."""

from datetime import UTC, datetime
from pathlib import Path

from PIL import ExifTags, Image

from annotator.formats import xmp
from annotator.formats.headers import header

_FIRST_PHOTOGRAPH = datetime(1826, 1, 1, tzinfo=UTC)
_UNSET_CLOCKS = {datetime(year, 1, 1, tzinfo=UTC) for year in (1904, 1970, 1980, 2000)}


def taken(path: Path) -> float | None:
    """The time on the camera's clock, as seconds since 1970 in UTC, or None if the file does not tell.

    A time zone is ignored: few files have one, and the others could not be compared with those.
    """
    with header(path) as (exif, packet):
        return _date_in(exif, packet)


def _date_in(exif: Image.Exif, packet: bytes) -> float | None:
    original = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")
    seconds = _seconds(str(original).replace(":", "-", 2))
    if seconds is not None or not packet:
        return seconds
    stated = map(_seconds, xmp.dates(packet))
    return next((seconds for seconds in stated if seconds is not None), None)


def _seconds(text: str) -> float | None:
    """The seconds of an ISO 8601 date, or None if it is junk."""
    try:
        moment = datetime.fromisoformat(text.strip("\0 ")).replace(tzinfo=UTC)
    except ValueError:
        return None
    return None if moment < _FIRST_PHOTOGRAPH or moment in _UNSET_CLOCKS else moment.timestamp()
