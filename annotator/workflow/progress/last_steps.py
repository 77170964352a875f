"""What must be done before figures that reach the goal can be believed."""

from collections import Counter
from itertools import chain

from annotator.arrays import Indices
from annotator.project.kinds import EntryKind, Reason
from annotator.project.settings import Checks
from annotator.selection.checks import ENOUGH_TO_AUDIT
from annotator.workflow.labelling import sweep
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import Account, KeywordAccount, KeywordState

FEWEST_TO_AUDIT = 10 * ENOUGH_TO_AUDIT
"""With fewer unlabelled photos than this, an audit would be a large part of labelling them all."""


def keywords_to_check(snapshot: Snapshot, standing: Account) -> list[KeywordAccount]:
    """The rare and the late keywords that have not had a page yet."""
    ledger = snapshot.ledger
    answers = (entry for entry in ledger.entries if entry.reason == Reason.SWEEP and entry.kind != EntryKind.COMPLETE)
    swept = Counter(chain.from_iterable(entry.keywords for entry in answers))
    return [
        line
        for line in standing.lines
        if swept[line.keyword] < sweep.GRID
        and (line.state == KeywordState.NEEDS_EXAMPLES or sweep.is_late(ledger, line.keyword))
        and len(sweep.open_rows(snapshot, line.keyword))
    ]


def checks_lacking(snapshot: Snapshot, free: Indices) -> int:
    """How many more check photos the audit needs."""
    if len(free) < FEWEST_TO_AUDIT or snapshot.settings.checks == Checks.NONE:
        return 0
    return max(0, ENOUGH_TO_AUDIT - len(snapshot.ledger.checks))
