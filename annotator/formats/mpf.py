"""The index of the pictures in a JPEG file (CIPA DC-007). Phones keep an HDR gain map as a second one."""

import struct

from annotator.errors import AnnotatorError

_ENTRIES = 0xB002
_FIELD_BYTES = 12
_ENTRY_BYTES = 16


def moved(index: bytes, growth: int, growth_after_index: int) -> bytes:
    """The index after the first picture has grown by `growth` bytes. Offsets count from the index itself."""
    order = "<" if index.startswith(b"II") else ">"
    result = bytearray(index)
    try:
        for entry in _entries(index, order):
            size, offset = struct.unpack_from(f"{order}II", index, entry + 4)
            if offset:
                offset += growth_after_index
            elif size:
                size += growth
            struct.pack_into(f"{order}II", result, entry + 4, size, offset)
    except struct.error as error:
        raise AnnotatorError("Its index of further pictures is damaged. Use a sidecar for this one.") from error
    return bytes(result)


def _entries(index: bytes, order: str) -> range:
    """Where the entry of each picture starts."""
    [directory] = struct.unpack_from(f"{order}I", index, 4)
    [count] = struct.unpack_from(f"{order}H", index, directory)
    for field in range(count):
        tag, _, length, start = struct.unpack_from(f"{order}HHII", index, directory + 2 + field * _FIELD_BYTES)
        if tag == _ENTRIES:
            return range(start, start + length, _ENTRY_BYTES)
    return range(0)
