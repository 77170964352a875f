"""What the owner can do when an encoder's download has failed: try again, or go on without it."""

from dataclasses import dataclass

from annotator.features.download import DownloadError
from annotator.features.kinds import ENCODERS
from annotator.workflow.jobs import JobKind
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.rounds.offering import change_settings
from annotator.workflow.workspace import Workspace

_FALLBACK = "blobs"


@dataclass(frozen=True)
class FailedDownload:
    text: str
    without: str
    """The title of the button that goes on without it."""


def failed_download(workspace: Workspace) -> FailedDownload | None:
    error = _error(workspace, JobKind.INDEXING) or _error(workspace, JobKind.DOWNLOAD)
    if not error:
        return None
    if _usable_features(workspace):
        return FailedDownload(str(error), "Go on without it")
    title = ENCODERS[_FALLBACK].title
    offer = (
        f"{title}, a simpler way to compare photos, needs no download but suggests much worse. "
        "You can switch back on the Project page, and your labels stay."
    )
    return FailedDownload(f"{error} {offer}", f"Go on with {title}")


def try_again(workspace: Workspace) -> None:
    """An encoder whose vectors are all here is fetched only to read keywords, or when a new photo needs it."""
    in_use = workspace.results.collection.kinds
    encoders = [kind for kind in workspace.project.settings.read().features if kind in ENCODERS]
    start_indexing(workspace, [kind for kind in encoders if kind not in in_use or ENCODERS[kind].reads_text])


def go_on_without(workspace: Workspace) -> None:
    """Switch off the encoders that lack their files. One that needs no download takes the place of the last."""
    if failed_download(workspace):  # or else another tab has dealt with it
        change_settings(workspace.project, features=_usable_features(workspace) or [_FALLBACK])
        start_indexing(workspace)


def _usable_features(workspace: Workspace) -> list[str]:
    """Those of the project's features that need no download: also an encoder in use, if no photo waits for one."""
    usable = set() if _error(workspace, JobKind.INDEXING) else set(workspace.results.collection.kinds)
    features = workspace.project.settings.read().features
    return [kind for kind in features if kind in usable or kind not in ENCODERS or ENCODERS[kind].is_downloaded]


def _error(workspace: Workspace, kind: JobKind) -> DownloadError | None:
    job = workspace.jobs.newest(kind)
    return job.cause if job and isinstance(job.cause, DownloadError) else None
