"""Note when the photos were taken."""

import contextlib
from collections.abc import Callable
from functools import cache

from annotator.formats import takeout
from annotator.formats.belongings import Belongings
from annotator.formats.dates import taken
from annotator.images.decode import UnreadablePhoto
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.workflow.jobs import Report

_BATCH = 500


def date_reader(project: Project) -> Callable[[str], float | None]:
    """A function that tells when the photo at a known path was taken, by its file and those that belong to it."""
    files = Belongings(project.folder, project.catalogue.paths(missing_too=False))
    json_files = cache(takeout.files_in)

    def read(path: str) -> float | None:
        file = project.folder / path
        sidecars = [project.folder / name for name in files.sidecars(path)]
        return taken(file, sidecars, takeout.file_of(file.name, files.owns_stem(path), json_files(file.parent)))

    return read


def add_missing_dates(project: Project, report: Report) -> None:
    """Read the header of each photo that is new or edited, or was indexed before dates were."""
    unread = project.catalogue.with_date_unread()
    if not unread:
        return
    date_of = date_reader(project)
    with contextlib.suppress(ProjectError):  # it may be read-only
        for start in range(0, len(unread), _BATCH):
            if start:
                report(start, len(unread))
            dates: dict[int, float | None] = {}
            for photo, path in unread[start : start + _BATCH]:
                with contextlib.suppress(UnreadablePhoto):  # it is tried again the next time
                    dates[photo] = date_of(path)
            project.catalogue.keep_dates(dates)
