"""When the guesses of the Export page are worked out, and what stands in for them meanwhile."""

from dataclasses import dataclass
from functools import partial

from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.progress_jobs import PAGE_BURST, current_account
from annotator.workflow.progress.account import QUICK_PHOTOS, Account, account
from annotator.workflow.transfer.guesses import Guesses, all_likely, likely_in_sample
from annotator.workflow.workspace import Workspace


@dataclass(frozen=True)
class Outlook:
    """The guesses that an export can choose from, and the account by which they are judged."""

    likely: Guesses
    account: Account


def latest_outlook(workspace: Workspace, snapshot: Snapshot, wait: float | None = 0) -> Latest[Outlook]:
    """The newest outlook that is ready. In a large collection, one from a sample stands in, and is not current."""
    inputs = (snapshot.collection, snapshot.ledger.version, snapshot.settings)
    keep_fresh = partial(workspace.jobs.keep_fresh, JobKind.ACCOUNT, inputs=inputs, wait=wait, burst=PAGE_BURST)
    if len(snapshot.collection.present) <= QUICK_PHOTOS:
        return keep_fresh(partial(_of_all, snapshot), variant="export")
    sampled = keep_fresh(partial(_of_sample, snapshot), variant="sample of export")
    if not sampled.is_current or sampled.error:
        return sampled
    whole = keep_fresh(partial(_of_all, snapshot), variant="export")
    if whole.result is None or whole.error or not whole.is_current:
        return Latest(sampled.result, whole.is_current, whole.error)
    return Latest(Outlook(whole.result.likely, current_account(workspace, snapshot)), is_current=True, error=None)


def _of_sample(snapshot: Snapshot) -> Outlook:
    return Outlook(likely_in_sample(snapshot, QUICK_PHOTOS), snapshot.cached(account, QUICK_PHOTOS))


def _of_all(snapshot: Snapshot) -> Outlook:
    return Outlook(all_likely(snapshot), snapshot.cached(account, QUICK_PHOTOS))
