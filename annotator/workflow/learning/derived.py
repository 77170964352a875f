"""Results that follow from a snapshot. Each is worked out once, and in the background where nobody should wait."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot

Result = TypeVar("Result")

PAGE_BURST = 30.0
"""The seconds of work that a page may ask for in a row. One that is left open while others label then slows down."""
CORNER_BURST = 0.5
"""The same for the Label page's corner, which must leave the processor to the suggestions."""
NO_REST = math.inf


def _answers_and_settings(snapshot: Snapshot) -> object:
    return snapshot.ledger.version, snapshot.settings, len(snapshot.draws), snapshot.refits


@dataclass(frozen=True, eq=False)
class Derived(Generic[Result]):
    """`work(snapshot, *arguments)`, kept for as long as its `inputs` stay the same."""

    work: Callable[..., Result]
    inputs: Callable[[Snapshot], object] = _answers_and_settings
    kind: JobKind = JobKind.ACCOUNT

    def __call__(self, snapshot: Snapshot, *arguments: Hashable) -> Result:
        """The result as of this snapshot, however long it takes."""
        work = partial(self.work, snapshot, *arguments)
        return snapshot.results.kept((self, arguments), self.inputs(snapshot), work)

    def known(self, snapshot: Snapshot, *arguments: Hashable) -> Result | None:
        """The same if it has been worked out already."""
        return snapshot.results.known((self, arguments), self.inputs(snapshot))

    def stale(self, snapshot: Snapshot, *arguments: Hashable) -> Result | None:
        """The one that was last worked out, as of whatever snapshot."""
        return snapshot.results.newest((self, arguments))

    def latest(
        self, snapshot: Snapshot, *arguments: Hashable, wait: float | None = 0, burst: float = PAGE_BURST
    ) -> Latest[Result]:
        """The newest that is ready. If that is stale, a job works out the next, and is given `wait` seconds."""
        if (result := self.known(snapshot, *arguments)) is not None:
            return Latest(result, is_current=True, error=None)
        inputs = (snapshot.results, self.inputs(snapshot))
        work = partial(self, snapshot, *arguments)
        latest = snapshot.jobs.keep_fresh(self.kind, work, inputs, (self, arguments), wait, burst)
        newest = self.stale(snapshot, *arguments)  # somebody may have waited for one since the job's
        return latest if latest.is_current or newest is None else Latest(newest, False, latest.error)
