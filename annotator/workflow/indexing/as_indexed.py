"""Whether files still hold the pictures that were indexed. A path may have come to mean another picture."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from annotator.features.checkpoints import Checkpoint
from annotator.images.decode import UnreadablePhoto, known_content
from annotator.images.find import Listing, Stamp
from annotator.project import Project
from annotator.workflow.indexing.vector_table import LARGE


class ChangedPhoto(UnreadablePhoto):
    """The folder no longer agrees with the catalogue about a photo. Indexing tells what has become of it."""


def file_of(project: Project, photo: int) -> Path:
    """A file that holds this photo's picture now."""
    files = project.catalogue.files_of(photo)
    if not files:
        raise UnreadablePhoto("The photo's file is missing or replaced. If it is on another drive, connect that drive.")
    for file in files:
        path = project.folder / file.path
        if _stamp(path) == (file.size, file.modified) or known_content(path) == file.content:
            return path
    raise ChangedPhoto(
        f"{files[0].path} is missing, or has changed since it was indexed. If it is on another drive, connect that "
        "drive. Otherwise look for new photos."
    )


def are_as_indexed(project: Project, photos: Iterable[int]) -> bool:
    """Whether all files of these photos have the stamps that they had. None is read."""
    files = (file for photo in photos for file in project.catalogue.files_of(photo))
    return all(_stamp(project.folder / file.path) == (file.size, file.modified) for file in files)


def note_folders(project: Project, listing: Listing) -> None:
    """Remember the folders of a large project as they were when all their photos had been found."""
    if len(listing.files) >= LARGE:
        _folders(project).store(
            {"paths": np.array(list(listing.folders)), "times": np.array([*listing.folders.values()])}
        )


def has_the_same_files(project: Project) -> bool:
    """Whether it is known, without a listing, that no file has come or gone."""
    stored = _folders(project).load()
    if not stored:
        return False
    stamps = (_stamp(project.folder / path) for path in stored["paths"].tolist())
    return [stamp and stamp[1] for stamp in stamps] == stored["times"].tolist()


def _folders(project: Project) -> Checkpoint:
    key = (project.settings.read().exclude, project.catalogue.count_fingerprints())  # a restore may lose photos
    return Checkpoint(project.cache / "folders.checkpoint", repr(key))


def changed_paths(project: Project) -> set[str]:
    """The indexed files that are gone, or have another stamp. None is read."""
    top = os.fspath(project.folder)
    return {path for path, stamp in project.catalogue.stamps().items() if _stamp(f"{top}/{path}") != stamp}


def _stamp(path: Path | str) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116  (a Path takes longer to make than this call)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
