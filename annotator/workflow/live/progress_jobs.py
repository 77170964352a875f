"""When the account is counted and the curves are drawn, and what stands in for them meanwhile."""

from dataclasses import dataclass
from functools import partial

from annotator.people import Person
from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import QUICK_PHOTOS, Account, account
from annotator.workflow.progress.curves import Curves, make_curves
from annotator.workflow.rounds.next_step import NextStep, next_step
from annotator.workflow.workspace import Workspace

PAGE_BURST = 30.0
"""The seconds of work that a page may ask for in a row. One that is left open while others label then slows down."""
CORNER_BURST = 0.5
"""The same for the Label page's corner, which must leave the processor to the suggestions."""


@dataclass(frozen=True)
class Overview:
    """As much of the account and the next step as is ready."""

    account: Latest[Account]
    """Of all photos if that is current, and otherwise from a sample."""
    step: Latest[NextStep]

    @property
    def error(self) -> str | None:
        return self.account.error or self.step.error

    @property
    def is_final(self) -> bool:
        """Whether nothing better is on its way."""
        counted = self.account.result
        is_whole = bool(self.account.error) or (counted is not None and not counted.is_sampled)
        return self.account.is_current and self.step.is_current and is_whole


def overview(workspace: Workspace, snapshot: Snapshot, person: Person, wait: float | None = 0) -> Overview:
    """Begin what is out of date, and give each part `wait` seconds. All photos are counted last, as that is slow."""
    counted = latest_sample(workspace, snapshot, wait)
    step = fresh_step(workspace, snapshot, person, wait)
    if counted.is_current and step.is_current and counted.result and counted.result.is_sampled:
        whole = _latest_whole(workspace, snapshot)
        if whole.is_current:
            counted = Latest(counted.result, True, whole.error) if whole.error else whole
    return Overview(counted, step)


def current_account(workspace: Workspace, snapshot: Snapshot) -> Account:
    """The account as of this snapshot. In a large collection it is from a sample until all photos are counted."""
    quick = snapshot.cached(account, QUICK_PHOTOS)
    if not quick.is_sampled:
        return quick
    whole = _latest_whole(workspace, snapshot)
    return whole.result if whole.result and whole.is_current and not whole.error else quick


def latest_sample(
    workspace: Workspace, snapshot: Snapshot, wait: float | None = 0, burst: float = PAGE_BURST
) -> Latest[Account]:
    """The newest account that is ready; in a large collection, from a sample."""
    work = partial(snapshot.cached, account, QUICK_PHOTOS)
    return workspace.jobs.keep_fresh(JobKind.ACCOUNT, work, _account_inputs(snapshot), "sample", wait, burst)


def fresh_step(
    workspace: Workspace, snapshot: Snapshot, person: Person, wait: float | None = 0, burst: float = PAGE_BURST
) -> Latest[NextStep]:
    """The newest of a person's next steps that is ready."""

    def work() -> NextStep:
        latest_sample(workspace, snapshot, wait=None, burst=burst)  # the step needs it, and should not count it again
        return next_step(snapshot, person)

    inputs = (snapshot.collection, snapshot.ledger.version, snapshot.settings)
    return workspace.jobs.keep_fresh(JobKind.ACCOUNT, work, inputs, f"step of {person.name}", wait, burst)


def latest_curves(
    workspace: Workspace, snapshot: Snapshot, wait: float | None = 0, burst: float = PAGE_BURST
) -> Latest[Curves]:
    """The newest curves. If anything has been answered since they were drawn, new ones are begun."""
    model = snapshot.settings.curves_model
    work = partial(make_curves, snapshot, model)
    inputs = (snapshot.collection, snapshot.ledger.version, snapshot.offers)
    return workspace.jobs.keep_fresh(JobKind.CURVES, work, inputs, model, wait, burst)


def _latest_whole(workspace: Workspace, snapshot: Snapshot) -> Latest[Account]:
    work = partial(account, snapshot)
    return workspace.jobs.keep_fresh(JobKind.ACCOUNT, work, _account_inputs(snapshot), burst=PAGE_BURST)


def _account_inputs(snapshot: Snapshot) -> object:
    return snapshot.collection, snapshot.ledger.version, snapshot.settings.goal
