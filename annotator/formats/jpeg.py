"""A JPEG file with other keywords. Only its metadata segments change: the picture is copied byte for byte."""

import io
import re
from collections.abc import Collection, Iterator, Sequence

from PIL import Image

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.formats.embedded import IPTC_KEYWORDS, windows_keywords
from annotator.formats.text import decoded
from annotator.images.decode import explained
from annotator.keywords import key

_APP0, _APP1, _APP13, _START_OF_SCAN = 0xE0, 0xE1, 0xED, 0xDA
_XMP, _EXIF, _PHOTOSHOP = b"http://ns.adobe.com/xap/1.0/\0", b"Exif\0", b"Photoshop 3.0\0"
_IPTC, _IPTC_DIGEST = b"8BIM\x04\x04", b"8BIM\x04\x25"
_MARKER = re.compile(rb"\xff+(.)(..)", re.DOTALL)
_LONGEST_SEGMENT = 65533


def split(data: bytes) -> tuple[list[tuple[int, bytes]], bytes]:
    """The segments before the picture as (marker, content), and the rest of the file."""
    if not data.startswith(b"\xff\xd8"):
        raise AnnotatorError("Only JPEG files take embedded keywords. Use a sidecar for this one.")
    segments: list[tuple[int, bytes]] = []
    at = 2
    while (found := _MARKER.match(data, at)) and (length := int.from_bytes(found[2])) >= 2:
        if found[1][0] == _START_OF_SCAN:
            return segments, data[at:]
        at = found.start(2) + length
        segments.append((found[1][0], data[found.end() : at]))
    raise AnnotatorError("Its JPEG header is damaged.")


def with_keywords(data: bytes, keywords: Sequence[str], from_model: Sequence[str], removed: Collection[str]) -> bytes:
    """They go into XMP. Those `removed` also leave IPTC and Windows keywords, which programs merge with it."""
    segments, picture = split(data)
    old = next((content for marker, content in segments if marker == _APP1 and content.startswith(_XMP)), None)
    packet = _XMP + xmp.updated(old and old[len(_XMP) :].strip(b"\0 \r\n"), keywords, from_model, removed)
    if len(packet) > _LONGEST_SEGMENT:
        raise AnnotatorError("Its XMP would pass the 64 KB that a JPEG file can hold. Use a sidecar for this one.")
    gone = {level for name in removed for level in key(name).split("|")}
    gone -= {level for name in (*keywords, *from_model) for level in key(name).split("|")}
    kept = []
    for marker, content in segments:
        if marker == _APP13 and content.startswith(_PHOTOSHOP):
            content = _PHOTOSHOP + b"".join(_resources_without(content[len(_PHOTOSHOP) :], gone))
        elif marker == _APP1 and content.startswith(_EXIF) and gone:
            content = _exif_without(content, data, gone)
        if content is not old:
            kept.append((marker, content))
    # JFIF and Exif must stay first.
    place = next((at for at, (marker, _) in enumerate(kept) if marker not in (_APP0, _APP1)), len(kept))
    kept.insert(place, (_APP1, packet))
    header = b"".join(bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2) + content for marker, content in kept)
    return data[:2] + header + picture


def _resources_without(block: bytes, gone: set[str]) -> Iterator[bytes]:
    """Photoshop's resources. Without IPTC's digest, a reader trusts XMP where the two differ."""
    while block.startswith(b"8BIM") and len(block) >= 12:
        start = 6 + (block[6] + 2) // 2 * 2 + 4  # the name is padded to an even length
        end = start + int.from_bytes(block[start - 4 : start])
        if end > len(block):
            break  # it goes on in another segment
        head, content, block = block[: start - 4], block[start:end], block[end + end % 2 :]
        if head.startswith(_IPTC):
            content = b"".join(_datasets_without(content, gone))
        if not head.startswith(_IPTC_DIGEST):
            yield head + len(content).to_bytes(4) + content + b"\0" * (len(content) % 2)
    yield block


def _datasets_without(iptc: bytes, gone: set[str]) -> Iterator[bytes]:
    while iptc.startswith(b"\x1c") and (length := int.from_bytes(iptc[3:5])) < 0x8000:
        dataset, iptc = iptc[: 5 + length], iptc[5 + length :]
        if tuple(dataset[1:3]) != IPTC_KEYWORDS or key(decoded(dataset[5:].rstrip(b"\0"))) not in gone:
            yield dataset
    yield iptc


def _exif_without(exif: bytes, data: bytes, gone: set[str]) -> bytes:
    """Padded to the same length, so that no offset in the Exif block moves."""
    with explained():
        old = windows_keywords(Image.open(io.BytesIO(data)))
    names = old.decode("utf-16-le", "ignore").partition("\0")[0].split(";")
    new = ";".join(name for name in names if key(name) not in gone).encode("utf-16-le")
    return exif.replace(old, new.ljust(len(old), b"\0")) if any(key(name) in gone for name in names) else exif
