"""A JPEG file with other keywords. Only its metadata segments change: the picture is copied byte for byte."""

import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PIL import Image

from annotator.errors import AnnotatorError
from annotator.formats import iptc, mpf, xmp
from annotator.formats.embedded import XMP_IN_JPEG, windows_field, windows_keywords
from annotator.images.decode import explained
from annotator.keywords import key

_APP0 = 0xE0
_APP1 = 0xE1
_APP2 = 0xE2
_APP13 = 0xED
_START_OF_SCAN = 0xDA
_EXIF = b"Exif\0"
_MPF = b"MPF\0"
_MARKER = re.compile(rb"\xff+(.)(..)", re.DOTALL)
_LONGEST_SEGMENT = 65533


@dataclass(frozen=True)
class Segment:
    """One block of a JPEG file's header."""

    marker: int
    content: bytes

    def holds(self, marker: int, signature: bytes) -> bool:
        return self.marker == marker and self.content.startswith(signature)

    def __bytes__(self) -> bytes:
        return bytes([0xFF, self.marker]) + (len(self.content) + 2).to_bytes(2) + self.content


def split(data: bytes) -> tuple[list[Segment], bytes]:
    """The segments before the picture, and the rest of the file."""
    if not data.startswith(b"\xff\xd8"):
        raise AnnotatorError("Only JPEG files take embedded keywords. Use a sidecar for this one.")
    segments: list[Segment] = []
    at = 2
    while found := _MARKER.match(data, at):
        marker = found[1][0]
        length = int.from_bytes(found[2])
        if length < 2:
            break
        if marker == _START_OF_SCAN:
            return segments, data[at:]
        at = found.start(2) + length
        segments.append(Segment(marker, data[found.end() : at]))
    raise AnnotatorError("Its JPEG header is damaged.")


def with_keywords(
    data: bytes,
    keywords: Sequence[str],
    from_model: Sequence[str],
    removed: Collection[str],
    synonyms: Collection[str] = (),
) -> bytes:
    """The file with these keywords in its XMP.

    Those `removed` also leave IPTC and Windows keywords, which programs merge with it.
    """
    segments, picture = split(data)
    old = next((segment for segment in segments if segment.holds(_APP1, XMP_IN_JPEG)), None)
    old_packet = old.content.removeprefix(XMP_IN_JPEG).strip(b"\0 \r\n") if old else None
    packet = XMP_IN_JPEG + xmp.updated(old_packet, keywords, from_model, removed, synonyms=synonyms)
    if len(packet) > _LONGEST_SEGMENT:
        raise AnnotatorError("Its XMP would pass the 64 KB that a JPEG file can hold. Use a sidecar for this one.")
    gone = xmp.levels(removed) - xmp.levels([*keywords, *from_model])
    gone |= {key(name).replace("|", "/") for name in removed if "|" in name}  # as Windows writes a path
    kept = [_segment_without(segment, data, gone) for segment in segments if segment is not old]
    # JFIF and Exif must stay first.
    place = next((at for at, segment in enumerate(kept) if segment.marker not in (_APP0, _APP1)), len(kept))
    kept.insert(place, Segment(_APP1, packet))
    return _with_pictures_in_place(data, data[:2] + b"".join(map(bytes, kept)) + picture, kept)


def _with_pictures_in_place(old: bytes, new: bytes, segments: Sequence[Segment]) -> bytes:
    """The `new` file, in which the index of further pictures (MPF) leads to them as it did in the `old` one."""
    index = next((segment.content for segment in segments if segment.holds(_APP2, _MPF)), None)
    if index is None:
        return new
    growth = len(new) - len(old)
    start = new.index(index)
    growth_after_index = growth - (start - old.index(index))
    moved = _MPF + mpf.moved(index.removeprefix(_MPF), growth, growth_after_index)
    return new[:start] + moved + new[start + len(moved) :]


def _segment_without(segment: Segment, data: bytes, gone: set[str]) -> Segment:
    """The segment without the IPTC and Windows keywords whose keys are `gone`."""
    if segment.holds(_APP13, iptc.PHOTOSHOP):
        resources = iptc.resources_without(segment.content.removeprefix(iptc.PHOTOSHOP), gone)
        return Segment(_APP13, iptc.PHOTOSHOP + b"".join(resources))
    if segment.holds(_APP1, _EXIF) and gone:
        return Segment(_APP1, _exif_without(segment.content, data, gone))
    return segment


def _exif_without(exif: bytes, data: bytes, gone: set[str]) -> bytes:
    """The Exif block, less those Windows keywords. The field keeps its length, so that no offset moves."""
    with explained():
        old = windows_field(Image.open(io.BytesIO(data)))
    names = windows_keywords(old)
    kept = [name for name in names if key(name) not in gone]
    if kept == names:
        return exif
    new = ";".join(kept).encode("utf-16-le")
    return exif.replace(old, new.ljust(len(old), b"\0"))
