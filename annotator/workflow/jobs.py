"""Long work on a thread, with its progress."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from annotator.errors import AnnotatorError

Result = TypeVar("Result")
Report = Callable[[int, int], None]
"""Called with how many steps are done, and how many there are."""


def quietly(done: int, total: int) -> None:
    """The Report for callers that show no progress."""


class _Cancelled(Exception):
    pass


class Job(Generic[Result]):
    """Starts at once. A cancelled job ends at its next report."""

    def __init__(self, work: Callable[[Report], Result]) -> None:
        self.done = self.total = 0
        self.result: Result | None = None
        self.error: str | None = None
        self.cancelled = False
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        return (time.monotonic() - self._started) / self.done * (self.total - self.done) if self.done else None

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> Result | None:
        self._thread.join(seconds)
        return self.result

    def _report(self, done: int, total: int) -> None:
        if self.cancelled:
            raise _Cancelled
        if done == 0:
            self._started = time.monotonic()
        self.done, self.total = done, total

    def _run(self, work: Callable[[Report], Result]) -> None:
        try:
            self.result = work(self._report)
        except _Cancelled:
            pass
        except AnnotatorError as error:
            self.error = str(error)
        except Exception as error:  # nobody is above this thread to see it
            logging.getLogger(__name__).exception("Background work failed")
            self.error = f"Something went wrong ({error!r}). The terminal has the details."
