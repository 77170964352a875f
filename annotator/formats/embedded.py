"""Keywords inside a photo file: XMP, IPTC and Windows keywords."""

from pathlib import Path

from PIL import ExifTags, Image, IptcImagePlugin

from annotator.formats import xmp
from annotator.formats.text import decoded
from annotator.images.decode import explained, opened
from annotator.images.find import extension

IPTC_KEYWORDS = (2, 25)


def read(path: Path) -> xmp.Tags:
    """The keywords inside a photo."""
    if extension(path.name) == "dng":  # a TIFF file, whose preview lacks the keywords
        with explained(), path.open("rb") as file:
            exif = Image.Exif()
            exif.load_from_fp(file)
            return _from_packet(exif.get(ExifTags.Base.XMLPacket))
    with opened(path) as image:
        flat = (*_iptc_keywords(image), *windows_keywords(windows_field(image)))
        return _from_packet(image.info.get("xmp")).plus(xmp.Tags(flat))


def windows_field(image: Image.Image) -> bytes:
    """The Exif field in which Windows keeps keywords."""
    return bytes(image.getexif().get(ExifTags.Base.XPKeywords, b""))


def windows_keywords(field: bytes) -> list[str]:
    text, _, _ = field.decode("utf-16-le", "ignore").partition("\0")
    return text.split(";")


def _iptc_keywords(image: Image.Image) -> list[str]:
    datasets = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
    listed = datasets.get(IPTC_KEYWORDS) or []
    if isinstance(listed, bytes):
        listed = [listed]
    return [decoded(name.rstrip(b"\0")) for name in listed if name]


def _from_packet(packet: bytes | None) -> xmp.Tags:
    trimmed = (packet or b"").strip(b"\0 \r\n")
    return xmp.read(trimmed) if trimmed else xmp.Tags()
