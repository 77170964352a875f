"""Background work. This is the only module that starts a thread for it, and it keeps every failure to be shown."""

import logging
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, TypeVar

from annotator.arrays import processor_seconds
from annotator.errors import AnnotatorError
from annotator.features.download import DownloadError

Result = TypeVar("Result")
Report = Callable[[int, int], None]
"""Called with how many steps are done, and how many there are."""
_SHARE = 0.03
"""Of one core: what repeated work may take in the long run, once its burst is spent."""


def quietly(done: int, total: int) -> None:
    """The Report for callers that show no progress."""


class JobKind(Enum):
    """The work that a server does in the background. Each value can start a sentence."""

    INDEXING = "Indexing"
    LOOKING = "Looking for new photos"
    DOWNLOAD = "The download"
    LEARNING = "Learning from the answers"
    REFITTING = "Fitting the model afresh"
    PLANNING = "Choosing the next round"
    CURVES = "Drawing the curves"
    ACCOUNT = "Counting the expected errors"
    STACKING = "Finding near-identical shots"
    EXPERIMENT = "The experiment"


class _Cancelled(Exception):
    pass


class Job(Generic[Result]):
    """One piece of work on a thread of its own. It starts at once, and ends at its next report if it is cancelled."""

    def __init__(self, work: Callable[[Report], Result]) -> None:
        self.done = 0
        self.total = 0
        self.result: Result | None = None
        self.error: str | None = None
        self.cause: AnnotatorError | None = None
        self.cancelled = False
        self.processor_seconds = 0.0
        """What it has used, once it has ended."""
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        if not self.done:
            return None
        seconds_a_step = (time.monotonic() - self._started) / self.done
        return seconds_a_step * (self.total - self.done)

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> Result | None:
        """The result, or None if there is none within that time."""
        self._thread.join(seconds)
        return self.result

    def _report(self, done: int, total: int) -> None:
        if self.cancelled:
            raise _Cancelled
        if done == 0:
            self._started = time.monotonic()
        self.done = done
        self.total = total

    def _run(self, work: Callable[[Report], Result]) -> None:
        try:
            self.result = work(self._report)
        except _Cancelled:
            pass
        except AnnotatorError as error:
            self.error = str(error)
            self.cause = error
            if isinstance(error, DownloadError):  # the terminal has announced it, and shown its progress
                logging.getLogger(__name__).warning("%s %s", error, error.in_terminal)
        except Exception as error:  # nobody is above this thread to see it
            logging.getLogger(__name__).exception("Background work failed")
            self.error = f"Something went wrong ({error!r}). The terminal has the details."
        self.processor_seconds = processor_seconds()


@dataclass(frozen=True)
class Latest(Generic[Result]):
    """The newest result of some work that is repeated whenever its inputs change."""

    result: Result | None
    is_current: bool
    """If not, a newer one is on its way."""
    error: str | None


@dataclass(frozen=True)
class _Slot:
    """The newest job of one kind, and what the job before it ended with."""

    job: Job[Any]
    inputs: object = None
    earlier_result: Any = None
    earlier_error: str | None = None
    earlier_rested_at: float = field(default_factory=time.monotonic)

    @property
    def rested_at(self) -> float:
        """The time at which the jobs so far will have taken no more than their share."""
        return self.earlier_rested_at + self.job.processor_seconds / _SHARE

    def is_due(self, inputs: object, burst: float) -> bool:
        """Whether to do the work again."""
        seconds_over_share = (self.rested_at - time.monotonic()) * _SHARE
        return self.inputs != inputs and not self.job.running and seconds_over_share <= burst

    @property
    def result(self) -> Any:
        return self.earlier_result if self.job.result is None else self.job.result

    @property
    def error(self) -> str | None:
        """A failure stays in view until another try has ended well."""
        return self.earlier_error if self.job.running else self.job.error


class Jobs:
    """The background work of one server: at most one job of each kind and variant at a time."""

    def __init__(self) -> None:
        self._slots: dict[tuple[JobKind, Hashable], _Slot] = {}
        self._lock = threading.Lock()

    def newest(self, kind: JobKind) -> Job[Any] | None:
        slot = self._slots.get((kind, ""))
        return slot.job if slot else None

    def is_running(self, kind: JobKind) -> bool:
        job = self.newest(kind)
        return job is not None and job.running

    def wait_for(self, kind: JobKind, seconds: float | None) -> None:
        """Give each running job of this kind that long to end."""
        for (its_kind, _), slot in self._slots.copy().items():
            if its_kind == kind:
                slot.job.wait(seconds)

    def failure(self, *kinds: JobKind) -> str | None:
        """A sentence about a failed job of these kinds, if there is one."""
        for (kind, _), slot in self._slots.copy().items():
            if kind in kinds and slot.error:
                return f"{kind.value} failed. {slot.error}"
        return None

    def start(self, kind: JobKind, work: Callable[[Report], Result]) -> Job[Result] | None:
        """Start the work and return its job; None if one of its kind is running already."""
        with self._lock:
            return None if self.is_running(kind) else self._begin((kind, ""), work).job

    def restart(self, kind: JobKind, work: Callable[[Report], object]) -> None:
        """Cancel the running job of this kind, and do the work once that has ended."""
        with self._lock:
            earlier = self.newest(kind)

            def after_the_earlier(report: Report) -> None:
                if earlier:
                    earlier.cancel()
                    earlier.wait()
                work(report)

            self._slots[kind, ""] = _Slot(Job(after_the_earlier))

    def keep_fresh(
        self,
        kind: JobKind,
        work: Callable[[], Result],
        inputs: object,
        variant: Hashable = "",
        wait: float | None = 0,
        burst: float = math.inf,
    ) -> Latest[Result]:
        """The latest result. The work starts again if its `inputs` differ from last time, and gets `wait` seconds.

        It rests instead while it has used `burst` seconds of the processor more than its small share.
        """
        with self._lock:
            slot = self._slots.get((kind, variant))
            if slot is None or slot.is_due(inputs, burst):
                slot = self._begin((kind, variant), lambda _: work(), inputs)
        slot.job.wait(wait)
        is_current = not slot.job.running and slot.inputs == inputs
        return Latest(slot.result, is_current, slot.error)

    def forget_failures(self, kind: JobKind) -> None:
        """Let `keep_fresh` try again with the same inputs."""
        with self._lock:
            self._slots = {name: slot for name, slot in self._slots.items() if name[0] != kind or not slot.job.error}

    def stop(self, seconds: float) -> None:
        """Cancel every job, and give each that long to end."""
        jobs = [slot.job for slot in self._slots.copy().values()]
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait(seconds)

    def _begin(self, name: tuple[JobKind, Hashable], work: Callable[[Report], object], inputs: object = None) -> _Slot:
        earlier = self._slots.get(name)
        if earlier:
            slot = _Slot(Job(work), inputs, earlier.result, earlier.error, max(earlier.rested_at, time.monotonic()))
        else:
            slot = _Slot(Job(work), inputs)
        self._slots[name] = slot
        return slot
