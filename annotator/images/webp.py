"""WebP. Its library claims memory as it opens a file, so the size is first read from the header here."""

from pathlib import Path


def pixels(path: Path) -> int:
    """Width times height by RFC 9649, or 0 for a file of another kind."""
    with path.open("rb") as file:
        header = file.read(30)

    def field(start: int, shift: int, bits: int) -> int:
        return (int.from_bytes(header[start:], "little") >> shift) % (1 << bits)

    match header[8:16]:
        case b"WEBPVP8 ":
            return field(26, 0, 14) * field(28, 0, 14)
        case b"WEBPVP8L":
            return (field(21, 0, 14) + 1) * (field(21, 14, 14) + 1)
        case b"WEBPVP8X":
            return (field(24, 0, 24) + 1) * (field(27, 0, 24) + 1)
    return 0
