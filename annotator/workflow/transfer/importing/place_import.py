"""Places as keywords, from the photos' GPS positions."""

import contextlib
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import positions
from annotator.formats.headers import header
from annotator.formats.positions import Position
from annotator.formats.reading import load
from annotator.keywords import clean
from annotator.workflow.transfer.importing.gazetteer import gazetteer
from annotator.workflow.transfer.photo_files import FileKeywords, PhotoFiles


def place_of(files: PhotoFiles, photo: int) -> FileKeywords | None:
    position = position_of(files, photo)
    place = gazetteer().place(position) if position else None
    return FileKeywords((clean(place),)) if place else None


def position_of(files: PhotoFiles, photo: int) -> Position | None:
    """A sidecar's comes first, since that is where photo programs put a correction."""
    path = files.paths[photo][0]
    for name in files.sidecars(path):
        with contextlib.suppress(AnnotatorError):  # an import of keywords reports it
            if position := positions.in_xmp(load(files.root / name)):
                return position
    return position_inside(files.folder / path)


def position_inside(path: Path) -> Position | None:
    with contextlib.suppress(AnnotatorError), header(path) as (exif, packet):
        return positions.in_exif(exif) or (positions.in_xmp(packet) if packet else None)
    return None
