"""Photos as a browser shows them."""

import contextlib
from pathlib import Path

from PIL import Image

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.images.fingerprint import as_image
from annotator.project import Project
from annotator.project.replacements import Replacement
from annotator.workflow.indexing.as_indexed import file_of

SIDES = {"thumbnail": 360, "screen": 1800, "zoom": 6000}
_END_OF_JPEG = b"\xff\xd9"


def picture(project: Project, photo: int, size: str) -> bytes:
    """The photo as a JPEG of one of the SIDES. Never another picture that has taken its name."""
    if photo >= 2**63:
        raise UnreadablePhoto("There is no such photo.")
    file = file_of(project, photo)
    if size == "thumbnail":
        return _thumbnail(file, _thumbnail_path(project, photo))
    return as_jpeg(file, SIDES[size])


def former_picture(project: Project, replacement: Replacement) -> bytes | Image.Image | None:
    """The best that is left of a replaced photo: the JPEG of a thumbnail, or else its fingerprint, enlarged."""
    with contextlib.suppress(UnreadablePhoto):
        return picture(project, replacement.old, "thumbnail")
    if jpeg := _whole_jpeg(_thumbnail_path(project, replacement.old)):
        return jpeg
    greys = project.catalogue.fingerprint(project.catalogue.content(replacement.old))
    return as_image(greys).resize((240, 180), Image.Resampling.BICUBIC) if greys else None


def _thumbnail_path(project: Project, photo: int) -> Path:
    content = project.catalogue.content(photo)
    return project.cache / "thumbnails" / content[:2] / f"{content}.jpg"


def _whole_jpeg(file: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        jpeg = file.read_bytes()
        if jpeg.endswith(_END_OF_JPEG):
            return jpeg
    return None


def _thumbnail(file: Path, kept: Path) -> bytes:
    """The small JPEG of a file, which is kept in the cache."""
    if jpeg := _whole_jpeg(kept):
        return jpeg
    jpeg = as_jpeg(file, SIDES["thumbnail"])
    with contextlib.suppress(AnnotatorError):  # a full or read-only disk only makes it slower
        write_file(kept, jpeg)
    return jpeg
