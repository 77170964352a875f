"""Photos as a browser shows them."""

import contextlib
import hashlib

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.project import Project

SIDES = {"thumbnail": 360, "screen": 1800, "zoom": 6000}


def picture(project: Project, photo: int, size: str) -> bytes:
    """A JPEG. Thumbnails are kept in the project's cache."""
    path = project.catalogue.path(photo) if photo < 2**63 else None
    if not path or not (file := project.folder / path).is_file():
        raise UnreadablePhoto("The photo's file is missing. If it is on another drive, connect that drive.")
    if size != "thumbnail":
        return as_jpeg(file, SIDES[size])
    name = hashlib.sha256(f"{path}|{file.stat().st_mtime_ns}".encode()).hexdigest()[:32]
    kept = project.cache / "thumbnails" / name[:2] / f"{name}.jpg"
    with contextlib.suppress(OSError):
        if (jpeg := kept.read_bytes()).endswith(b"\xff\xd9"):  # whole
            return jpeg
    jpeg = as_jpeg(file, SIDES[size])
    with contextlib.suppress(AnnotatorError):  # a full or read-only disk only makes it slower
        write_file(kept, jpeg)
    return jpeg
