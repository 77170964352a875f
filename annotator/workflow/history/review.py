"""Labels that deserve a second look."""

import numpy as np

from annotator.arrays import Indices
from annotator.evaluation.doubt import are_doubtful, doubts
from annotator.models.answers import NO, YES
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot

MOST_DOUBTFUL = 100
_LABELS_AT_ONCE = 5000


def doubtful(snapshot: Snapshot) -> list[int]:
    """The labelled photos that the model clearly disagrees with, out of sample, and that nobody has reviewed.

    Many labels are looked through a batch at a time, until the list is full.
    """
    ledger = snapshot.ledger
    labelled = np.sort(snapshot.collection.rows(ledger.labels))
    batches = 1 + max(len(labelled) - 1, 0) // _LABELS_AT_ONCE
    found: list[int] = []
    for first in range(batches):
        ranked = _most_doubtful_first(snapshot, labelled[first::batches])
        found += [photo for photo in ranked if not _was_reviewed(ledger, photo)]
        if len(found) >= MOST_DOUBTFUL:
            break
    return found[:MOST_DOUBTFUL]


def _was_reviewed(ledger: Ledger, photo: int) -> bool:
    """Whether a photo's label was given in Review, or given again in the Gallery's editor."""
    *earlier, latest = ledger.answers[photo]
    return latest.reason == Reason.REVIEW or (latest.reason == Reason.GALLERY and bool(earlier))


def _most_doubtful_first(snapshot: Snapshot, rows: Indices) -> list[int]:
    model = detectors(snapshot)
    states = model.answers.states(rows)
    labels = states >= YES
    held_out = model.scores(rows) * (states >= NO)  # a keyword that nobody was asked about is no omission
    order = np.argsort(-doubts(held_out, labels), kind="stable")
    is_doubtful = are_doubtful(held_out, labels)
    return snapshot.collection.photos(rows[order[is_doubtful[order]]])
