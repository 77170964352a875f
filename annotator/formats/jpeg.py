"""A JPEG file with other keywords. Only its metadata segments change: the picture is copied byte for byte."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from PIL import Image

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.formats.embedded import IPTC_KEYWORDS, windows_field, windows_keywords
from annotator.formats.text import decoded
from annotator.images.decode import explained
from annotator.keywords import key

_APP0 = 0xE0
_APP1 = 0xE1
_APP13 = 0xED
_START_OF_SCAN = 0xDA
_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_EXIF = b"Exif\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_IPTC = b"8BIM\x04\x04"
_IPTC_DIGEST = b"8BIM\x04\x25"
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


def with_keywords(data: bytes, keywords: Sequence[str], from_model: Sequence[str], removed: Collection[str]) -> bytes:
    """The file with these keywords in its XMP.

    Those `removed` also leave IPTC and Windows keywords, which programs merge with it.
    """
    segments, picture = split(data)
    old = next((segment for segment in segments if segment.holds(_APP1, _XMP)), None)
    old_packet = old.content.removeprefix(_XMP).strip(b"\0 \r\n") if old else None
    packet = _XMP + xmp.updated(old_packet, keywords, from_model, removed)
    if len(packet) > _LONGEST_SEGMENT:
        raise AnnotatorError("Its XMP would pass the 64 KB that a JPEG file can hold. Use a sidecar for this one.")
    gone = xmp.levels(removed) - xmp.levels([*keywords, *from_model])
    kept = [_segment_without(segment, data, gone) for segment in segments if segment is not old]
    # JFIF and Exif must stay first.
    place = next((at for at, segment in enumerate(kept) if segment.marker not in (_APP0, _APP1)), len(kept))
    kept.insert(place, Segment(_APP1, packet))
    return data[:2] + b"".join(map(bytes, kept)) + picture


def _segment_without(segment: Segment, data: bytes, gone: set[str]) -> Segment:
    """The segment without the IPTC and Windows keywords whose keys are `gone`."""
    if segment.holds(_APP13, _PHOTOSHOP):
        resources = _resources_without(segment.content.removeprefix(_PHOTOSHOP), gone)
        return Segment(_APP13, _PHOTOSHOP + b"".join(resources))
    if segment.holds(_APP1, _EXIF) and gone:
        return Segment(_APP1, _exif_without(segment.content, data, gone))
    return segment


def _resources_without(block: bytes, gone: set[str]) -> Iterator[bytes]:
    """Photoshop's resources, less those keywords and IPTC's digest. A reader then trusts XMP where the two differ."""
    while block.startswith(b"8BIM") and len(block) >= 12:
        start = 6 + (block[6] + 2) // 2 * 2 + 4  # the name is padded to an even length
        end = start + int.from_bytes(block[start - 4 : start])
        if end > len(block):
            break  # it goes on in another segment
        head = block[: start - 4]
        content = block[start:end]
        block = block[end + end % 2 :]
        if head.startswith(_IPTC):
            content = b"".join(_datasets_without(content, gone))
        if not head.startswith(_IPTC_DIGEST):
            yield head + len(content).to_bytes(4) + content + b"\0" * (len(content) % 2)
    yield block


def _datasets_without(iptc: bytes, gone: set[str]) -> Iterator[bytes]:
    """IPTC's datasets, less those keywords."""
    while iptc.startswith(b"\x1c"):
        length = int.from_bytes(iptc[3:5])
        if length >= 0x8000:
            break  # an extended dataset, which is copied with the rest
        dataset = iptc[: 5 + length]
        iptc = iptc[5 + length :]
        is_keyword = tuple(dataset[1:3]) == IPTC_KEYWORDS
        if not is_keyword or key(decoded(dataset[5:].rstrip(b"\0"))) not in gone:
            yield dataset
    yield iptc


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
