"""Photos of many pixels, written without holding them in memory."""

import struct
import zlib

from PIL import PngImagePlugin

_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}


def write_plain_png(path, side, colour, depth=8):
    """A square of one colour, which is given as the bytes of a pixel."""
    packer = zlib.compressobj(1)
    row = b"\0" + bytes(colour) * side
    data = b"".join(packer.compress(row) for _ in range(side)) + packer.flush()
    header = struct.pack(">IIBB3x", side, side, depth, _COLOUR_TYPES[len(colour) * 8 // depth])
    with path.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for kind, content in ((b"IHDR", header), (b"IDAT", data), (b"IEND", b"")):
            PngImagePlugin.putchunk(file, kind, content)
