"""A JPEG file that lacks only its end marker, as some phones write it."""

import io
import zlib

from PIL import Image

_END = b"\xff\xd9"
_NOISE = bytes(range(37, 250, 7))
_MORE_DATA = _NOISE + b"".join(bytes([0xFF, restart]) + _NOISE for restart in range(0xD0, 0xD8))


def completed(data: bytes) -> Image.Image | None:
    """The picture, not yet decoded, if every pixel is there.

    Given an end marker, the decoder fills in what is missing without a word. But only then would further data show.
    """
    if _checksum(data + _END) != _checksum(data + _MORE_DATA + _END):
        return None
    return Image.open(io.BytesIO(data + _END), formats=["JPEG"])


def _checksum(data: bytes) -> int:
    with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
        return zlib.crc32(image.tobytes())
