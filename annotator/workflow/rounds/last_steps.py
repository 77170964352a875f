"""What must be done before figures that reach the goal can be believed."""

import numpy as np

from annotator.arrays import Indices, at_most, fixed_rng, without
from annotator.project.kinds import EntryKind, Reason
from annotator.project.settings import Checks
from annotator.selection.checks import ENOUGH_TO_AUDIT
from annotator.workflow.learning.chances import in_blocks
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import QUICK_PHOTOS, Account, KeywordAccount, KeywordState
from annotator.workflow.rounds import sweep

FEWEST_TO_AUDIT = 10 * ENOUGH_TO_AUDIT
"""With fewer unlabelled photos than this, an audit would be a large part of labelling them all."""


def keywords_to_check(snapshot: Snapshot, standing: Account) -> list[KeywordAccount]:
    """The rare and the late keywords that have not had a page yet."""
    ledger = snapshot.ledger
    swept = ledger.entries.where("reason", Reason.SWEEP).where_not("kind", EntryKind.COMPLETE).keyword_counts()
    late = _late_keywords(snapshot)
    askable = _askable_photos(snapshot)
    return [
        line
        for line in standing.lines
        if swept[line.keyword] < sweep.GRID
        and (line.state == KeywordState.NEEDS_EXAMPLES or line.keyword in late)
        and any(ledger.answer(photo, line.keyword) is None for photo in askable)
    ]


def checks_lacking(snapshot: Snapshot, free: Indices) -> int:
    """How many more check photos the audit needs."""
    if len(free) < FEWEST_TO_AUDIT or snapshot.settings.checks == Checks.NONE:
        return 0
    return max(0, ENOUGH_TO_AUDIT - len(snapshot.ledger.checks))


def _late_keywords(snapshot: Snapshot) -> set[str]:
    """The keywords that most labels say nothing about. Of many labels, a sample tells."""
    ledger = snapshot.ledger
    labelled = snapshot.collection.rows(sorted(ledger.labels))
    sample = at_most(QUICK_PHOTOS, labelled, fixed_rng())
    unasked = np.zeros(len(ledger.counts))
    for block in in_blocks(snapshot, sample):
        unasked += block.is_open.sum(axis=0) * len(labelled) / len(sample)
    counted = zip(sorted(ledger.counts), unasked.tolist(), strict=True)
    return {keyword for keyword, count in counted if sweep.is_late(ledger, count)}


def _askable_photos(snapshot: Snapshot) -> list[int]:
    """The photos that a page may show. They are shuffled, so that a search for an open pair among them ends soon."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    rows = without(collection.present, collection.rows([*ledger.skipped, *ledger.test_photos]))
    return collection.photos(fixed_rng().permutation(rows))
