"""A photo's file with its pixels, their colour profile and their orientation, and with no other metadata."""

import io
import re
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from annotator.formats import jpeg
from annotator.images.decode import opened

_JPEG_COLOURS = ((0xE0, b"JFIF\0"), (0xE2, b"ICC_PROFILE\0"), (0xEE, b"Adobe"))
_JPEG_METADATA = {*range(0xE0, 0xF0), 0xFE}
_JPEG_END = b"\xff\xd9"
_AFTER_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_PNG_PICTURE = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"sBIT", b"cICP"}
_PNG_SIGNATURE = 8


def bare_copy(path: Path) -> bytes:
    """JPEG and PNG pictures are copied byte for byte. Others are saved again, upright and without loss."""
    with opened(path) as image:
        if image.format in ("JPEG", "MPO"):
            return _jpeg(path.read_bytes(), _orientation_alone(image))
        if image.format == "PNG":
            return _png(path.read_bytes(), _orientation_alone(image))
        upright = ImageOps.exif_transpose(image)
        colours = {name: image.info[name] for name in ("icc_profile", "transparency") if name in image.info}
        upright.info = {}
        buffer = io.BytesIO()
        kind = Image.registered_extensions().get(path.suffix.lower())
        upright.save(buffer, kind, lossless=True, compression="tiff_deflate", **colours)
        return buffer.getvalue()


def _orientation_alone(image: Image.Image) -> bytes:
    """An Exif block; empty if the picture is upright."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation = image.getexif().get(ExifTags.Base.Orientation)
    return exif.tobytes() if orientation in range(2, 9) else b""


def _jpeg(data: bytes, exif: bytes) -> bytes:
    """What follows the picture's end goes too: previews and videos have metadata of their own."""
    segments, scans = jpeg.split(data)
    kept = [
        each
        for each in segments
        if each.marker not in _JPEG_METADATA or any(each.holds(*kind) for kind in _JPEG_COLOURS)
    ]
    if exif:
        kept.insert(kept[0].holds(*_JPEG_COLOURS[0]), jpeg.Segment(0xE1, exif))
    end = 0
    while (marker := _AFTER_SCAN.search(scans, end)) and marker[0] != _JPEG_END:
        end = marker.end() + int.from_bytes(scans[marker.end() : marker.end() + 2])
    return data[:2] + b"".join(map(bytes, kept)) + scans[: marker.start() if marker else None] + _JPEG_END


def _png(data: bytes, exif: bytes) -> bytes:
    copy = io.BytesIO()
    copy.write(data[:_PNG_SIGNATURE])
    at = _PNG_SIGNATURE
    while kind := data[at + 4 : at + 8]:
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if kind in _PNG_PICTURE:
            copy.write(data[at:end])
        if kind == b"IHDR" and exif:
            PngImagePlugin.putchunk(copy, b"eXIf", exif.removeprefix(b"Exif\0\0"))
        at = len(data) if kind == b"IEND" else end
    return copy.getvalue()
