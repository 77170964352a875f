"""Where a photo was taken, by its Exif data or an XMP packet."""

import re
from typing import NamedTuple

from PIL import ExifTags, Image

from annotator.formats import xmp

_GPS = ExifTags.GPS
_IN_XMP = ("{http://ns.adobe.com/exif/1.0/}GPSLatitude", "{http://ns.adobe.com/exif/1.0/}GPSLongitude")


class Position(NamedTuple):
    latitude: float
    longitude: float


def in_exif(exif: Image.Exif) -> Position | None:
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
    if gps.get(_GPS.GPSStatus) == "V":  # the receiver had no fix
        return None
    latitude = (gps.get(_GPS.GPSLatitude), gps.get(_GPS.GPSLatitudeRef))
    return _position(latitude, (gps.get(_GPS.GPSLongitude), gps.get(_GPS.GPSLongitudeRef)))


def in_xmp(packet: bytes) -> Position | None:
    """XMP writes 48,51.5N or 48,51,30N."""
    texts = [text for tag in _IN_XMP for text in xmp.stated(packet, [tag])[:1]]
    stated = [re.fullmatch(r"([\d.,]+)([NSEW])", text.strip()) for text in texts]
    angles = [(match[1].split(","), match[2]) for match in stated if match]
    return _position(*angles) if len(angles) == len(_IN_XMP) else None


def _position(*angles: tuple[object, object]) -> Position | None:
    """From two angles, each with its degrees, minutes and seconds, and its side. Cameras with no fix write 0, 0."""
    try:
        latitude, longitude = (_degrees(parts, side) for parts, side in angles)
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    is_real = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude, longitude) != (0, 0)
    return Position(latitude, longitude) if is_real else None


def _degrees(parts: object, side: object) -> float:
    if not isinstance(parts, tuple | list):
        raise TypeError(parts)
    sign = -1 if str(side).startswith(("S", "W")) else 1
    return sign * float(sum(float(part) / 60**place for place, part in enumerate(parts)))
