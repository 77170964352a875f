"""What a new sidecar starts from. Programs prefer a sidecar to its photo, so it must say all that the photo says."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

from annotator.errors import AnnotatorError
from annotator.formats import dates, embedded, iptc
from annotator.formats.headers import header
from annotator.formats.text import decoded
from annotator.formats.xmp_fields import DUBLIN_CORE, EMPTY, Field, parse, serialized
from annotator.images.decode import explained

_PHOTOSHOP = "http://ns.adobe.com/photoshop/1.0/"
_TITLE = Field("dc", DUBLIN_CORE, "title", "Alt")
_CAPTION = Field("dc", DUBLIN_CORE, "description", "Alt")
_CREATOR = Field("dc", DUBLIN_CORE, "creator", "Seq")
_RIGHTS = Field("dc", DUBLIN_CORE, "rights", "Alt")
_EXTENSION = Field("xmpNote", "http://ns.adobe.com/xmp/note/", "HasExtendedXMP", None)
_ORIENTATION = Field("tiff", "http://ns.adobe.com/tiff/1.0/", "Orientation", None)
_TAKEN = Field("exif", "http://ns.adobe.com/exif/1.0/", "DateTimeOriginal", None)
_FROM_IPTC = {
    5: _TITLE,
    120: _CAPTION,
    80: _CREATOR,
    116: _RIGHTS,
    105: Field("photoshop", _PHOTOSHOP, "Headline", None),
    90: Field("photoshop", _PHOTOSHOP, "City", None),
    95: Field("photoshop", _PHOTOSHOP, "State", None),
    101: Field("photoshop", _PHOTOSHOP, "Country", None),
    110: Field("photoshop", _PHOTOSHOP, "Credit", None),
}
_FROM_EXIF = {
    ExifTags.Base.Rating: Field("xmp", "http://ns.adobe.com/xap/1.0/", "Rating", None),
    ExifTags.Base.ImageDescription: _CAPTION,
    ExifTags.Base.Artist: _CREATOR,
    ExifTags.Base.Copyright: _RIGHTS,
}
_FROM_WINDOWS = {ExifTags.Base.XPTitle: _TITLE, ExifTags.Base.XPComment: _CAPTION, ExifTags.Base.XPAuthor: _CREATOR}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def seed(path: Path) -> bytes:
    """The photo's own XMP, with what it says only in IPTC or Exif. What cannot be read is left out."""
    try:
        blocks = embedded.blocks(path)
    except AnnotatorError:
        return EMPTY
    try:
        rdf = parse(blocks.packet or EMPTY)
    except AnnotatorError:
        rdf = parse(EMPTY)
    _EXTENSION.write(rdf, None)  # it points into the JPEG file
    exif = _exif(path, blocks.exif)
    # Exif has the last word on these two, and Immich would take a sidecar's stale copy for a correction.
    if ExifTags.Base.Orientation in exif:
        _ORIENTATION.write(rdf, None)
    if taken := dates.original(exif):
        _TAKEN.write(rdf, [taken])
    for field, texts in _older_fields(blocks.iptc, exif):
        stated = [text for each in texts if (text := _NOT_XML.sub("", each).strip())]
        if stated and not field.texts(rdf):
            field.write(rdf, stated)
    return serialized(rdf)


def _exif(path: Path, at_hand: Image.Exif | None) -> dict[int, Any]:
    with contextlib.suppress(AnnotatorError), explained(), contextlib.ExitStack() as stack:
        exif = stack.enter_context(header(path))[0] if at_hand is None else at_hand
        return exif.get_ifd(ExifTags.IFD.Exif) | dict(exif)
    return {}


def _older_fields(iptc_block: bytes, exif: dict[int, Any]) -> Iterator[tuple[Field, list[str]]]:
    """What IPTC and Exif say, the most reliable first, each with its field in XMP."""
    for dataset, field in _FROM_IPTC.items() if iptc_block else ():
        yield field, iptc.texts(iptc_block, dataset)
    for tag, field in _FROM_EXIF.items():
        if (value := exif.get(tag)) is not None:  # Pillow reads Exif's texts as Latin-1, though they are often UTF-8
            yield field, [decoded(value if isinstance(value, bytes) else str(value).encode("latin-1", "replace"))]
    for tag, field in _FROM_WINDOWS.items():
        if tag in exif:
            yield field, [bytes(exif[tag]).decode("utf-16-le", "ignore")]
