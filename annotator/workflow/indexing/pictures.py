"""Photos as a browser shows them."""

import contextlib
import hashlib
from pathlib import Path

from PIL import Image

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.images.fingerprint import as_image
from annotator.project import Project
from annotator.project.replacements import Replacement

SIDES = {"thumbnail": 360, "screen": 1800, "zoom": 6000}
_END_OF_JPEG = b"\xff\xd9"


def picture(project: Project, photo: int, size: str) -> bytes:
    """The photo as a JPEG of one of the SIDES."""
    path = project.catalogue.path(photo) if photo < 2**63 else None
    if not path or not (project.folder / path).is_file():
        raise UnreadablePhoto("The photo's file is missing. If it is on another drive, connect that drive.")
    if size == "thumbnail":
        return _thumbnail(project.folder, path, project.cache)
    return as_jpeg(project.folder / path, SIDES[size])


def former_picture(project: Project, replacement: Replacement) -> bytes | Image.Image | None:
    """The best that is left of a replaced photo: the JPEG of a thumbnail, or else its fingerprint, enlarged."""
    with contextlib.suppress(UnreadablePhoto):
        return picture(project, replacement.old, "thumbnail")
    if jpeg := _whole_jpeg(_thumbnail_path(project.cache, replacement.path, replacement.modified)):
        return jpeg
    greys = project.catalogue.fingerprint(project.catalogue.content(replacement.old))
    return as_image(greys).resize((240, 180), Image.Resampling.BICUBIC) if greys else None


def _thumbnail_path(cache: Path, path: str, modified: int) -> Path:
    name = hashlib.sha256(f"{path}|{modified}".encode()).hexdigest()[:32]
    return cache / "thumbnails" / name[:2] / f"{name}.jpg"


def _whole_jpeg(file: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        jpeg = file.read_bytes()
        if jpeg.endswith(_END_OF_JPEG):
            return jpeg
    return None


def _thumbnail(folder: Path, path: str, cache: Path) -> bytes:
    """The small JPEG of a file, which is kept in the cache until the file changes."""
    file = folder / path
    kept = _thumbnail_path(cache, path, file.stat().st_mtime_ns)
    if jpeg := _whole_jpeg(kept):
        return jpeg
    jpeg = as_jpeg(file, SIDES["thumbnail"])
    with contextlib.suppress(AnnotatorError):  # a full or read-only disk only makes it slower
        write_file(kept, jpeg)
    return jpeg
