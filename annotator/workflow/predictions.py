"""What the model says: suggestions while labelling, and keywords for the photos that nobody labels."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from annotator.models.thresholds import rule
from annotator.project.ledger import Ledger
from annotator.workflow.learning import Learner

SUGGESTIONS = 9
TRUSTED_SHARE, RECENT_LABELS, MIN_GUESSES = 0.7, 20, 5
_BLOCK = 4000


class Suggestion(NamedTuple):
    keyword: str
    confident: bool


def suggestions(learner: Learner, ledger: Ledger, photos: Sequence[int]) -> list[list[Suggestion]]:
    """The likeliest keywords of each photo, best first."""
    with learner.following(ledger) as model:
        scores, keywords = model.scores(learner.collection.rows(photos)), learner.keywords
        confident = rule(model)(scores)

    def ranked(row: int) -> Iterator[Suggestion]:
        for column in np.argsort(-scores[row], kind="stable"):
            if keywords[column] in ledger.counts:
                yield Suggestion(keywords[column], bool(confident[row, column]))

    return [list(islice(ranked(row), SUGGESTIONS)) for row in range(len(photos))]


def guesses_are_trusted(ledger: Ledger) -> bool:
    """Whether the confident suggestions, ticked or not, have lately been right often enough to tick in advance."""
    guessing = (entry for entry in reversed(ledger.entries) if entry.guessed and entry.kind == "complete")
    recent = list(islice(guessing, RECENT_LABELS))
    guesses = sum(len(entry.guessed) for entry in recent)
    right = sum(len(entry.guessed & ledger.labels[entry.photo]) for entry in recent)
    return guesses >= MIN_GUESSES and right >= TRUSTED_SHARE * guesses


def automatic_keywords(learner: Learner, ledger: Ledger) -> dict[int, dict[str, float]]:
    """For every photo without a complete label: the model's keywords with their scores, best first."""
    collection, found = learner.collection, {}
    rows = np.setdiff1d(collection.present, collection.rows(ledger.labels))
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        with learner.following(ledger) as model:
            scores, keywords = model.scores(block), learner.keywords
            chosen = rule(model)(scores)
        for photo, row, ticks in zip(collection.photos(block), scores, chosen, strict=True):
            best = sorted(((float(row[column]), keywords[column]) for column in np.flatnonzero(ticks)), reverse=True)
            found[photo] = {
                name: score for score, name in best if name in ledger.counts and ledger.answer(photo, name) is None
            }
    return found
