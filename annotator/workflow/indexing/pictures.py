"""Photos as a browser shows them."""

import contextlib
import hashlib
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.project import Project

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


def _thumbnail(folder: Path, path: str, cache: Path) -> bytes:
    """The small JPEG of a file, which is kept in the cache until the file changes."""
    file = folder / path
    name = hashlib.sha256(f"{path}|{file.stat().st_mtime_ns}".encode()).hexdigest()[:32]
    kept = cache / "thumbnails" / name[:2] / f"{name}.jpg"
    with contextlib.suppress(OSError):
        jpeg = kept.read_bytes()
        if jpeg.endswith(_END_OF_JPEG):
            return jpeg
    jpeg = as_jpeg(file, SIDES["thumbnail"])
    with contextlib.suppress(AnnotatorError):  # a full or read-only disk only makes it slower
        write_file(kept, jpeg)
    return jpeg
