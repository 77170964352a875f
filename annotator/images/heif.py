"""HEIF, as phones write it. Its library is GPL, and is loaded only when such a file is met."""

from pathlib import Path

from PIL import Image

_STARTS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")


def is_heif(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12).startswith(_STARTS, 4)


def picture(path: Path) -> Image.Image:
    import pillow_heif

    pillow_heif.register_heif_opener()
    return Image.open(path, formats=["HEIF"])
