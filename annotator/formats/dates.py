"""When a photo was taken, by the Exif data or the XMP packet in its header."""

import contextlib
from datetime import UTC, datetime
from pathlib import Path

from PIL import ExifTags, Image

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.images.decode import explained, opened
from annotator.images.find import RAW_EXTENSIONS, extension

_FIRST_PHOTOGRAPH = datetime(1826, 1, 1, tzinfo=UTC)
_UNSET_CLOCKS = {datetime(year, 1, 1, tzinfo=UTC) for year in (1904, 1970, 1980, 2000)}


def taken(path: Path) -> float | None:
    """The time on the camera's clock, as seconds since 1970 in UTC, or None if the file does not tell.

    A time zone is ignored: few files have one, and the others could not be compared with those.
    """
    if extension(path.name) in RAW_EXTENSIONS:  # most are TIFF files, whose preview may lack the date
        with contextlib.suppress(AnnotatorError), explained(), path.open("rb") as file:
            exif = Image.Exif()
            exif.load_from_fp(file)
            return _date_in(exif, exif.get(ExifTags.Base.XMLPacket))
    with opened(path) as image:
        exif = Image.Image.getexif(image)  # a PNG's own method would decode the whole picture
        return _date_in(exif, image.info.get("xmp"))


def _date_in(exif: Image.Exif, packet: bytes | None) -> float | None:
    original = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")
    seconds = _seconds(str(original).replace(":", "-", 2))
    if seconds is not None or not packet:
        return seconds
    stated = map(_seconds, xmp.dates(packet.strip(b"\0 \r\n")))
    return next((seconds for seconds in stated if seconds is not None), None)


def _seconds(text: str) -> float | None:
    """The seconds of an ISO 8601 date, or None if it is junk."""
    try:
        moment = datetime.fromisoformat(text.strip("\0 ")).replace(tzinfo=UTC)
    except ValueError:
        return None
    return None if moment < _FIRST_PHOTOGRAPH or moment in _UNSET_CLOCKS else moment.timestamp()
