"""JPEG XL. Its library decodes a file as it opens it, so the size is first read from the header here."""

import io
from collections.abc import Iterator
from pathlib import Path

import brotli
from PIL import ExifTags, Image

from annotator.images.budget import Reservation

_CODESTREAM = b"\xff\x0a"
_CONTAINER = b"\0\0\0\x0cJXL \r\n\x87\n"
_RATIOS = {1: 1, 2: 12 / 10, 3: 4 / 3, 4: 3 / 2, 5: 16 / 9, 6: 5 / 4, 7: 2}
_LONGEST_BOX = 64 * 10**6
_BYTES_A_PIXEL = 24
_SIDE_BITS = (9, 13, 18, 30)


def is_jpeg_xl(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_CONTAINER)).startswith((_CODESTREAM, _CONTAINER))


def picture(path: Path, max_pixels: int, memory: Reservation) -> Image.Image:
    """The first picture, with its colour profile, Exif data and XMP packet."""
    import pillow_jxl  # it is GPL, so it is loaded only when such a file is met

    data = path.read_bytes()
    pixels = _pixels(_codestream_start(data))
    if pixels > max_pixels:
        raise Image.DecompressionBombError
    memory.take(_BYTES_A_PIXEL * pixels)
    try:
        was_jpeg, header, content, profile, boxes = pillow_jxl.Decoder(num_threads=1)(data)
    except RuntimeError as error:  # its messages are for its own developers
        raise ValueError("its JPEG XL data cannot be decoded") from error
    if was_jpeg:  # the content is that JPEG file again
        return Image.open(io.BytesIO(content), formats=["JPEG"])
    image = Image.frombytes(header.mode.replace("F;16", "F"), (header.width, header.height), bytes(content))
    metadata = dict(_unpacked(bytes(box.box_type), bytes(box.data)) for box in boxes)
    image.info["icc_profile"] = bytes(profile)
    image.info["xmp"] = metadata.get(b"xml ", b"")
    if exif := metadata.get(b"Exif"):
        image.info["exif"] = exif[4 + int.from_bytes(exif[:4]) :]
    image.getexif()[ExifTags.Base.Orientation] = 1  # the decoder has turned it upright
    return image


def _unpacked(kind: bytes, content: bytes) -> tuple[bytes, bytes]:
    """A box's real kind and content. Encoders compress metadata by default."""
    if kind != b"brob":
        return kind, content
    return content[:4], brotli.Decompressor().process(content[4:], output_buffer_limit=_LONGEST_BOX)


def _codestream_start(data: bytes) -> bytes:
    """The first bytes of the picture, after its signature."""
    if data.startswith(_CODESTREAM):
        return data[2:16]
    for kind, start in _boxes(data):
        if kind in (b"jxlc", b"jxlp"):
            start += 6 if kind == b"jxlp" else 2  # a part begins with its number
            return data[start : start + 14]
    raise ValueError("it holds no picture")


def _boxes(data: bytes) -> Iterator[tuple[bytes, int]]:
    """The kind of each box in a container, and where its content starts."""
    at = 0
    while at < len(data):
        length = int.from_bytes(data[at : at + 4])
        is_long = length == 1
        yield data[at + 4 : at + 8], at + (16 if is_long else 8)
        at += (int.from_bytes(data[at + 8 : at + 16]) if is_long else length) or len(data)


def _pixels(header: bytes) -> float:
    """Width times height, from the SizeHeader of ISO/IEC 18181-1."""
    bits = int.from_bytes(header, "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    is_small = take(1)

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take(_SIDE_BITS[take(2)]) + 1

    height = side()
    ratio = take(3)
    return height * (height * _RATIOS[ratio] if ratio else side())
