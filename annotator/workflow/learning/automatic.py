"""The model's guesses for the photos that nobody labels."""

from collections.abc import Sequence

import numpy as np

from annotator.errors import AnnotatorError
from annotator.models.one_of import at_most_one
from annotator.workflow.learning.snapshot import Snapshot

Automatic = dict[int, dict[str, float | None]]
"""By photo, its guesses from the best down, with their probabilities if the model has honest ones."""

_BLOCK_PAIRS = 2_000_000
"""Scored at a time. Of each block, only the guesses are kept."""


def automatic_keywords(
    snapshot: Snapshot, min_probability: float | None = None, photos: Sequence[int] | None = None
) -> Automatic:
    """The guesses for the photos without a label, by default all. With no `min_probability`, by the model's rule."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    learner = snapshot.learner()
    if min_probability is not None and not learner.calibrated:
        raise AnnotatorError(
            f"The scores of {learner.name} are not probabilities. The project's owner can choose the model detectors."
        )
    asked = collection.present if photos is None else collection.rows(photos)
    rows = np.setdiff1d(asked, collection.rows(ledger.labels))
    guessable = ledger.counts.keys() - snapshot.never_guessed()
    guesses = {}
    size = max(1, _BLOCK_PAIRS // max(len(ledger.counts), 1))
    for start in range(0, len(rows), size):
        block = rows[start : start + size]
        with learner.following(ledger) as model:
            keywords = learner.keywords
            scores = model.scores(block)
            chosen = learner.rule()(scores) if min_probability is None else scores >= max(min_probability, 1e-9)
            chosen = at_most_one(chosen, scores, model.groups)
        for photo, own_scores, is_chosen in zip(collection.photos(block), scores, chosen, strict=True):
            scored = [(float(own_scores[column]), keywords[column]) for column in np.flatnonzero(is_chosen)]
            guesses[photo] = {
                name: round(score, 4) if learner.calibrated else None
                for score, name in sorted(scored, reverse=True)
                if name in guessable and ledger.answer(photo, name) is None
            }
    return guesses
