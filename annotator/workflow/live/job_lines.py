"""Background jobs in a line of words."""

from dataclasses import dataclass
from typing import Any

from annotator.wording import duration
from annotator.workflow.jobs import Job, JobKind, Jobs


@dataclass(frozen=True)
class JobLine:
    text: str
    share: float | None
    """How much is done; None after a failure."""


def time_left(job: Job[Any]) -> str:
    """To be put after a count. It is empty until there is a pace to go by."""
    seconds = job.seconds_left
    return "" if seconds is None else f", about {duration(seconds)} left"


def indexing_line(jobs: Jobs) -> JobLine | None:
    """How far indexing has come, while it runs or waits for a download."""
    job = jobs.newest(JobKind.INDEXING)
    if job is None or not job.running:
        return JobLine("Downloading and preparing the encoder", 0) if jobs.is_running(JobKind.DOWNLOAD) else None
    if not job.total:
        return JobLine("Finding photos and preparing the encoder (a download, the first time)", 0)
    return JobLine(f"Indexing: {job.done:,} of {job.total:,} photos{time_left(job)}", job.done / job.total)


def background_line(jobs: Jobs) -> JobLine | None:
    """What a person who is labelling should know: a failure, or else how far indexing has come."""
    failure = jobs.failure(*set(JobKind) - {JobKind.LEARNING, JobKind.EXPERIMENT})  # those two report for themselves
    return JobLine(failure, None) if failure else indexing_line(jobs)
