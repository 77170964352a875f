"""Keywords inside a photo file: XMP, IPTC and Windows keywords."""

from pathlib import Path

from PIL import ExifTags, Image, IptcImagePlugin

from annotator.formats import xmp
from annotator.formats.text import decoded
from annotator.images.decode import explained, opened
from annotator.images.find import extension

IPTC_KEYWORDS = (2, 25)


def read(path: Path) -> xmp.Tags:
    if extension(path.name) == "dng":  # a TIFF file, whose preview lacks the keywords
        with explained(), path.open("rb") as file:
            (exif := Image.Exif()).load_from_fp(file)
            return _from_packet(exif.get(ExifTags.Base.XMLPacket))
    with opened(path) as image:
        listed = (IptcImagePlugin.getiptcinfo(image) or {}).get(IPTC_KEYWORDS) or []  # type: ignore[arg-type]
        iptc = [decoded(name.rstrip(b"\0")) for name in ([listed] if isinstance(listed, bytes) else listed) if name]
        windows = windows_keywords(image).decode("utf-16-le", "ignore").partition("\0")[0].split(";")
        return _from_packet(image.info.get("xmp")).plus(xmp.Tags((*iptc, *windows)))


def windows_keywords(image: Image.Image) -> bytes:
    return bytes(image.getexif().get(ExifTags.Base.XPKeywords, b""))


def _from_packet(packet: bytes | None) -> xmp.Tags:
    return xmp.read(trimmed) if (trimmed := (packet or b"").strip(b"\0 \r\n")) else xmp.Tags()
