"""Labels that deserve a second look."""

import numpy as np

from annotator.evaluation.doubt import doubts
from annotator.project.ledger import Entry, Ledger
from annotator.workflow.learning.learner import Learner

MOST_DOUBTFUL = 100


def doubtful(learner: Learner, ledger: Ledger) -> list[int]:
    """Those that the model disagrees with most, out of sample, and that nobody has reviewed."""
    with learner.following(ledger) as model:
        ranked = model.photos[np.argsort(-doubts(model.held_out_scores(), model.labels), kind="stable")]
    photos = [photo for photo in learner.collection.photos(ranked) if photo in ledger.answers]
    return [photo for photo in photos if ledger.answers[photo][-1].reason != "review"][:MOST_DOUBTFUL]


def history(ledger: Ledger, photo: int) -> list[Entry]:
    """Newest first. A reference is nobody's answer."""
    return [entry for entry in reversed(ledger.entries) if entry.photo == photo and entry.kind not in ("train", "test")]
