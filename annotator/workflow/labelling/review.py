"""Labels that deserve a second look."""

import numpy as np

from annotator.evaluation.doubt import are_doubtful, doubts
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

MOST_DOUBTFUL = 100


def doubtful(learner: Learner, ledger: Ledger) -> list[int]:
    """The labelled photos that the model clearly disagrees with, out of sample, and that nobody has reviewed."""
    with learner.following(ledger) as model:
        held_out = model.held_out_scores()
        order = np.argsort(-doubts(held_out, model.labels), kind="stable")
        is_doubtful = are_doubtful(held_out, model.labels)
        ranked = model.photos[order[is_doubtful[order]]]
    photos = [photo for photo in learner.collection.photos(ranked) if photo in ledger.answers]
    return [photo for photo in photos if ledger.answers[photo][-1].reason != Reason.REVIEW][:MOST_DOUBTFUL]
