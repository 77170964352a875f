"""Labels that deserve a second look."""

import numpy as np

from annotator.evaluation.doubt import doubts
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

MOST_DOUBTFUL = 100


def doubtful(learner: Learner, ledger: Ledger) -> list[int]:
    """The labelled photos that the model disagrees with most, out of sample, and that nobody has reviewed."""
    with learner.following(ledger) as model:
        doubt = doubts(model.held_out_scores(), model.labels)
        ranked = model.photos[np.argsort(-doubt, kind="stable")]
    photos = [photo for photo in learner.collection.photos(ranked) if photo in ledger.answers]
    return [photo for photo in photos if ledger.answers[photo][-1].reason != Reason.REVIEW][:MOST_DOUBTFUL]
