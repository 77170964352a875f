"""Note when the photos were taken."""

import contextlib
from functools import cache

from annotator.formats import takeout
from annotator.formats.dates import taken
from annotator.images.decode import UnreadablePhoto
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.workflow.jobs import Report

_BATCH = 500


def add_missing_dates(project: Project, report: Report) -> None:
    """Read the header of each photo that is new or edited, or was indexed before dates were."""
    unread = project.catalogue.with_date_unread()
    json_files = cache(takeout.files_in)
    with contextlib.suppress(ProjectError):  # it may be read-only
        for start in range(0, len(unread), _BATCH):
            if start:
                report(start, len(unread))
            dates: dict[int, float | None] = {}
            for photo, path in unread[start : start + _BATCH]:
                with contextlib.suppress(UnreadablePhoto):  # it is tried again the next time
                    file = project.folder / path
                    dates[photo] = taken(file, takeout.file_of(file.name, True, json_files(file.parent)))
            project.catalogue.keep_dates(dates)
