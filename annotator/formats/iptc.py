"""IPTC's keywords, in a block of its own or among Photoshop's resources."""

from collections.abc import Iterator

from annotator.formats.text import decoded
from annotator.keywords import key

PHOTOSHOP = b"Photoshop 3.0\0"
_RESOURCE = b"8BIM"
_IPTC = b"8BIM\x04\x04"
_IPTC_DIGEST = b"8BIM\x04\x25"
_KEYWORD = b"\x1c\x02\x19"


def keywords(block: bytes) -> list[str]:
    return texts(block, _KEYWORD[-1])


def texts(block: bytes, number: int) -> list[str]:
    """What the datasets with this number in the application record hold."""
    block = block.removeprefix(PHOTOSHOP)
    if block.startswith(_RESOURCE):
        resources, _ = _resources(block)
        block = b"".join(content for head, content in resources if head.startswith(_IPTC))
    start = _KEYWORD[:-1] + bytes([number])
    found = (decoded(dataset[5:].rstrip(b"\0")) for dataset in _datasets(block) if dataset.startswith(start))
    return list(filter(None, found))


def resources_without(block: bytes, gone: set[str]) -> Iterator[bytes]:
    """Photoshop's resources, less those keywords and IPTC's digest. A reader then trusts XMP where the two differ."""
    resources, rest = _resources(block)
    for head, content in resources:
        if head.startswith(_IPTC):
            content = b"".join(dataset for dataset in _datasets(content) if not _is_among(dataset, gone))
        if not head.startswith(_IPTC_DIGEST):
            yield head + len(content).to_bytes(4) + content + b"\0" * (len(content) % 2)
    yield rest


def _resources(block: bytes) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """The head and content of each whole resource, and what follows them."""
    resources = []
    while block.startswith(_RESOURCE) and len(block) >= 12:
        start = 6 + (block[6] + 2) // 2 * 2 + 4  # the name is padded to an even length
        end = start + int.from_bytes(block[start - 4 : start])
        if end > len(block):
            break  # it goes on in another segment
        resources.append((block[: start - 4], block[start:end]))
        block = block[end + end % 2 :]
    return resources, block


def _datasets(block: bytes) -> Iterator[bytes]:
    """Each dataset, and last whatever follows them."""
    while block.startswith(b"\x1c"):
        length = int.from_bytes(block[3:5])
        if length >= 0x8000:
            break  # an extended dataset, which stays with the rest
        yield block[: 5 + length]
        block = block[5 + length :]
    yield block


def _keyword(dataset: bytes) -> str:
    """The keyword in a dataset; empty for another kind."""
    return decoded(dataset[5:].rstrip(b"\0")) if dataset.startswith(_KEYWORD) else ""


def _is_among(dataset: bytes, keys: set[str]) -> bool:
    keyword = _keyword(dataset)
    return bool(keyword) and key(keyword) in keys
