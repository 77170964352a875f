"""Whether files still hold the pictures that were indexed. A path may have come to mean another picture."""

import os
from pathlib import Path

from annotator.images.decode import UnreadablePhoto
from annotator.images.find import Stamp
from annotator.project import Project
from annotator.workflow.indexing.encoding import known_content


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
