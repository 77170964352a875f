"""Tell from the times of the folders alone that no photo has come, gone or moved since the last scan."""

import contextlib
import json
from collections.abc import Mapping

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.images.find import Listing
from annotator.project import Project

_NOTE = "last-scan.json"
_COARSEST_CLOCK_NS = 2 * 10**9
"""FAT's. A folder that changes twice within this span may keep its time."""


def remember_scan(project: Project, listing: Listing) -> None:
    """Note the folders of a listing that the project now agrees with, unless one had only just changed."""
    is_settled = max(listing.folders.values()) < listing.began - _COARSEST_CLOCK_NS
    if is_settled and not seems_unchanged(project):
        with contextlib.suppress(AnnotatorError):  # a full or read-only disk only costs the next scan
            write_file(project.cache / _NOTE, json.dumps(_state(project, listing.folders)).encode())


def seems_unchanged(project: Project) -> bool:
    """Whether every folder still has the time that it had at the last scan. No photo's file is looked at.

    It misses a file that was written over in place, and all changes on a drive that keeps no times for folders.
    """
    try:
        noted = json.loads((project.cache / _NOTE).read_bytes())
        folders = {path: (project.folder / path).stat().st_mtime_ns for path in noted["folders"]}
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return noted == _state(project, folders)


def _state(project: Project, folders: Mapping[str, int]) -> dict[str, object]:
    """The folders' times, and what else decides a scan. The catalogue may have been restored from a backup since."""
    return {
        "top": str(project.folder),
        "folders": folders,
        "exclude": project.settings.read().exclude,
        "catalogue": project.catalogue.totals(),
    }
