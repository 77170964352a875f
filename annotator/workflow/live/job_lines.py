"""Background jobs in a line of words."""

from dataclasses import dataclass
from typing import Any

from annotator.features.kinds import ENCODERS, text_kind
from annotator.wording import duration
from annotator.workflow.jobs import Job, JobKind
from annotator.workflow.workspace import Workspace


@dataclass(frozen=True)
class JobLine:
    text: str
    share: float | None
    """How much is done; None after a failure."""


def time_left(job: Job[Any]) -> str:
    """To be put after a count. It is empty until there is a pace to go by."""
    seconds = job.seconds_left
    return "" if seconds is None else f", about {duration(seconds)} left"


def indexing_line(workspace: Workspace) -> JobLine | None:
    """How far indexing has come, while it runs or waits for a download."""
    jobs = workspace.jobs
    name, outlook = _pass_in_words(workspace)
    job = jobs.newest(JobKind.INDEXING)
    if job is None or not job.running:
        is_downloading = jobs.is_running(JobKind.DOWNLOAD)
        return JobLine(f"Downloading and preparing the encoder{outlook}", 0) if is_downloading else None
    if not job.total:
        return JobLine(f"Finding photos and preparing the encoder (a download, the first time){outlook}", 0)
    return JobLine(f"{name}: {job.done:,} of {job.total:,} photos{time_left(job)}{outlook}", job.done / job.total)


def _pass_in_words(workspace: Workspace) -> tuple[str, str]:
    """What the pass is called, and what to add while a text encoder is still to come."""
    kind = text_kind(workspace.project.settings.read().features)
    if kind is None or kind in workspace.results.collection.kinds:
        return "Indexing", ""
    title = ENCODERS[kind].title
    if kind in workspace.indexing_with:
        return f"Indexing, second pass ({title})", ". Suggestions by name come when it is done."
    return "Indexing, first pass", f". Suggestions by name come after a second pass, with {title}."


def background_line(workspace: Workspace) -> JobLine | None:
    """What a person who is labelling should know: a failure, or else how far indexing has come."""
    kinds = set(JobKind) - {JobKind.LEARNING, JobKind.EXPERIMENT}  # those two report for themselves
    failure = workspace.jobs.failure(*kinds)
    return JobLine(failure, None) if failure else indexing_line(workspace)
