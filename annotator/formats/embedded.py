"""Keywords inside a photo file: XMP, IPTC and Windows keywords."""

import re
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, PngImagePlugin

from annotator.formats import iptc, xmp
from annotator.images import tiff
from annotator.images.decode import explained, opened
from annotator.images.find import RAW_EXTENSIONS, extension

_XMP_IN_GIF = re.compile(rb"!\xff\x0bXMP DataXMP(.*?)\x01\xff\xfe", re.DOTALL)
XMP_IN_JPEG = b"http://ns.adobe.com/xap/1.0/\0"
_RAW_PROFILE = re.compile(r"\n?.*\n *\d+\n([\s0-9a-fA-F]*)")
_IPTC_RESOURCE = 0x0404
_PADDING = b"\0 \r\n"
_TAG = ExifTags.Base


@dataclass(frozen=True)
class Blocks:
    """The parts of a file that may hold keywords. A missing one is empty."""

    xmp: bytes = b""
    iptc: bytes = b""
    windows: bytes = b""
    exif: Image.Exif | None = None
    """That of a JPEG file, which has been read along with the rest."""

    @property
    def packet(self) -> bytes:
        """The XMP packet without its padding."""
        return self.xmp.strip(_PADDING)


def read(path: Path) -> xmp.Tags:
    """The keywords inside a photo."""
    found = blocks(path)
    from_xmp = xmp.read(found.packet) if found.packet else xmp.Tags()
    flat = (*iptc.keywords(found.iptc), *windows_keywords(found.windows))
    return from_xmp.with_older(flat)


def packet(path: Path) -> bytes:
    """The XMP packet inside a photo; empty if it has none."""
    return blocks(path).xmp.strip(_PADDING)


def blocks(path: Path) -> Blocks:
    with explained():
        if tiff.is_tiff(path):  # as are DNG and most other RAW files, whose previews lack the keywords
            return _in_tiff(path)
    with opened(path) as image:
        if isinstance(image, PngImagePlugin.PngImageFile):
            return _in_png(image)
        if image.format == "GIF":
            found = _XMP_IN_GIF.search(path.read_bytes())
            return Blocks(xmp=found[1] if found else b"")
        iptc_block = image.info.get("photoshop", {}).get(_IPTC_RESOURCE, b"")
        exif = image.getexif() if image.format == "JPEG" and extension(path.name) not in RAW_EXTENSIONS else None
        return Blocks(image.info.get("xmp") or b"", iptc_block, windows_field(image), exif)


def _in_tiff(path: Path) -> Blocks:
    fields = tiff.fields(path, {_TAG.XMLPacket, _TAG.IPTCNAA, _TAG.ImageResources, _TAG.XPKeywords})
    iptc_block = fields.get(_TAG.IPTCNAA) or fields.get(_TAG.ImageResources, b"")
    return Blocks(fields.get(_TAG.XMLPacket, b""), iptc_block, fields.get(_TAG.XPKeywords, b""))


def _in_png(image: PngImagePlugin.PngImageFile) -> Blocks:
    texts = {name.lower(): text for name, text in image.text.items()}  # also those that follow the pixels

    def profile(kind: str) -> bytes:
        """A block as ImageMagick and Exiv2 keep it: a name, a length, and then hexadecimal digits."""
        found = _RAW_PROFILE.match(texts.get(f"raw profile type {kind}", ""))
        return bytes.fromhex(found[1]) if found else b""

    in_app1 = profile("app1").partition(XMP_IN_JPEG)[2]
    standard = image.info.get("xmp") or texts.get("xml:com.adobe.xmp", "").encode("latin-1", "replace")
    return Blocks(standard or profile("xmp") or in_app1, profile("iptc") or profile("8bim"), windows_field(image))


def windows_field(image: Image.Image) -> bytes:
    """The Exif field in which Windows keeps keywords."""
    return bytes(image.getexif().get(_TAG.XPKeywords, b""))


def windows_keywords(field: bytes) -> list[str]:
    text, _, _ = field.decode("utf-16-le", "ignore").partition("\0")
    return text.split(";")
