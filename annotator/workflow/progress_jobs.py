"""When the account is counted and the curves are drawn, and what stands in for them meanwhile."""

from functools import partial

from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import QUICK_PHOTOS, Account, account
from annotator.workflow.progress.curves import Curves, curve_inputs, make_curves
from annotator.workflow.workspace import Workspace

_ANSWERS_BETWEEN_COUNTS = 10
"""In a large collection, a count after every answer would hold up the suggestions."""


def current_account(workspace: Workspace, snapshot: Snapshot) -> Account:
    """The account as of this snapshot. In a large collection it is from a sample until all photos are counted."""
    quick = snapshot.cached(account, QUICK_PHOTOS)
    if not quick.is_sampled:
        return quick
    inputs = (snapshot.collection, snapshot.ledger.version, snapshot.settings.goal)
    whole = workspace.jobs.keep_fresh(JobKind.ACCOUNT, partial(account, snapshot), inputs)
    return whole.result if whole.result and whole.is_current and not whole.error else quick


def recent_account(workspace: Workspace, snapshot: Snapshot, wait: float | None = 0) -> Account | None:
    """The newest account that is ready, for a person who is labelling and must not wait for it."""
    ledger = snapshot.ledger
    is_large = len(snapshot.collection.present) > QUICK_PHOTOS
    moment = len(ledger.entries) // _ANSWERS_BETWEEN_COUNTS if is_large else ledger.version
    inputs = (snapshot.collection, moment, snapshot.settings.goal)
    work = partial(snapshot.cached, account, QUICK_PHOTOS)
    return workspace.jobs.keep_fresh(JobKind.ACCOUNT, work, inputs, "recent", wait).result


def latest_curves(workspace: Workspace, snapshot: Snapshot, wait: float | None = 0) -> Latest[Curves]:
    """The newest curves. If a round has ended since they were drawn, new ones are begun."""
    model = snapshot.settings.curves_model
    work = partial(make_curves, snapshot, model)
    return workspace.jobs.keep_fresh(JobKind.CURVES, work, curve_inputs(snapshot), model, wait)
