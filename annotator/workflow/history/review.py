"""Labels that deserve a second look."""

import numpy as np

from annotator.arrays import Indices, keyword_matrix
from annotator.evaluation.doubt import are_doubtful, doubts
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

MOST_DOUBTFUL = 100
_LABELS_AT_ONCE = 5000


def doubtful(learner: Learner, ledger: Ledger) -> list[int]:
    """The labelled photos that the model clearly disagrees with, out of sample, and that nobody has reviewed.

    Many labels are looked through a batch at a time, until the list is full.
    """
    labelled = np.sort(learner.collection.rows(ledger.labels))
    batches = 1 + max(len(labelled) - 1, 0) // _LABELS_AT_ONCE
    found: list[int] = []
    for first in range(batches):
        ranked = _most_doubtful_first(learner, ledger, labelled[first::batches])
        found += [photo for photo in ranked if ledger.answers[photo][-1].reason != Reason.REVIEW]
        if len(found) >= MOST_DOUBTFUL:
            break
    return found[:MOST_DOUBTFUL]


def _most_doubtful_first(learner: Learner, ledger: Ledger, rows: Indices) -> list[int]:
    collection = learner.collection
    with learner.following(ledger) as model:
        held_out = model.fair_scores(rows)
        labels = keyword_matrix([ledger.labels[photo] for photo in collection.photos(rows)], learner.keywords)
    order = np.argsort(-doubts(held_out, labels), kind="stable")
    is_doubtful = are_doubtful(held_out, labels)
    return collection.photos(rows[order[is_doubtful[order]]])
