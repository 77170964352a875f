"""Notice the photos that are put into the folder while the app runs."""

import contextlib
import time
from functools import partial

from annotator.errors import AnnotatorError
from annotator.workflow.indexing.as_indexed import has_the_same_files
from annotator.workflow.indexing.excluding import listing_of
from annotator.workflow.jobs import JobKind
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.workspace import Workspace

_BETWEEN_LOOKS_SECONDS = 5
_BURST_SECONDS = 0.2
"""A large folder takes longer than this to list, and is then looked at more rarely."""
_SETTLING_SECONDS = 2
"""A file that has changed as lately as this may still be being copied."""


def look_for_new_photos(workspace: Workspace) -> None:
    """List the folder in the background, unless that was done a moment ago, and index if it has new files."""
    jobs = workspace.jobs
    if workspace.is_demo or jobs.is_running(JobKind.INDEXING) or jobs.failure(JobKind.INDEXING):
        return
    moment = time.monotonic() // _BETWEEN_LOOKS_SECONDS
    jobs.keep_fresh(JobKind.LOOKING, partial(_index_if_new, workspace), moment, burst=_BURST_SECONDS)


def _index_if_new(workspace: Workspace) -> None:
    project = workspace.project
    with contextlib.suppress(AnnotatorError):  # a drive that is not connected has no new photos
        if has_the_same_files(project):
            return
        files = listing_of(project).files
        new = files.keys() - project.catalogue.stamps().keys() - project.catalogue.unreadable().keys()
        ages = [time.time() - files[path][1] / 1e9 for path in new]
        is_settled = all(abs(age) > _SETTLING_SECONDS for age in ages)
        if new and is_settled and not workspace.jobs.is_running(JobKind.INDEXING):
            start_indexing(workspace)
