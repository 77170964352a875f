"""The Exif data and the XMP packet of a photo, read without decoding its picture."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PIL import ExifTags, Image

from annotator.errors import AnnotatorError
from annotator.images.decode import explained, opened
from annotator.images.find import RAW_EXTENSIONS, extension


@contextlib.contextmanager
def header(path: Path) -> Iterator[tuple[Image.Exif, bytes]]:
    """The file stays open meanwhile, since Exif's parts are read when they are asked for."""
    with contextlib.ExitStack() as stack:
        exif = Image.Exif()
        if extension(path.name) in RAW_EXTENSIONS:  # most are TIFF files, whose preview may lack the data
            with contextlib.suppress(AnnotatorError), explained():
                exif.load_from_fp(stack.enter_context(path.open("rb")))
        if exif:
            stack.enter_context(explained())
            packet = exif.get(ExifTags.Base.XMLPacket)
        else:
            image = stack.enter_context(opened(path))
            exif = Image.Image.getexif(image)  # a PNG's own method would decode the whole picture
            packet = image.info.get("xmp")
        yield exif, (packet or b"").strip(b"\0 \r\n")
