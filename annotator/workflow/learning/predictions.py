"""What the model says: suggestions while labelling, and keywords for the photos that nobody labels."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from annotator.errors import AnnotatorError
from annotator.evaluation.keystrokes import SUGGESTIONS, TRUSTED_SHARE
from annotator.models.coherence import given_ticks
from annotator.models.thresholds import confident
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

Automatic = dict[int, dict[str, float | None]]
"""By photo, its keywords from the best down, with their probabilities if the model has honest ones."""

RECENT_LABELS, MIN_GUESSES = 20, 5
_BLOCK = 2000


class Suggestion(NamedTuple):
    keyword: str
    confident: bool
    probability: float | None


def suggestions(
    learner: Learner, ledger: Ledger, photos: Sequence[int], ticked: Sequence[str] = ()
) -> list[list[Suggestion]]:
    """The likeliest keywords of each photo, best first, given that it has those `ticked`."""
    rows = learner.collection.rows(photos)
    with learner.following(ledger) as model:
        scores, keywords, known = model.fair_scores(rows), learner.keywords, model.known_keywords()
        sure = confident(model, scores)
        for at, row in enumerate(rows):
            scores[at] = given_ticks(model, row, scores[at], learner.columns(ticked))

    def ranked(at: int) -> Iterator[Suggestion]:
        for column in np.argsort(-scores[at], kind="stable"):
            if keywords[column] in ledger.counts and ledger.partial.get(photos[at], {}).get(keywords[column], True):
                honest = model.calibrated and known[column]
                yield Suggestion(
                    keywords[column], bool(sure[at, column]), float(scores[at, column]) if honest else None
                )

    return [list(islice(ranked(at), SUGGESTIONS + len(ticked))) for at in range(len(rows))]


def guesses_are_trusted(ledger: Ledger) -> bool:
    """Whether the confident suggestions, ticked or not, have lately been right often enough to tick in advance."""
    guessing = (entry for entry in reversed(ledger.entries) if entry.guessed and entry.kind == "complete")
    recent = list(islice(guessing, RECENT_LABELS))
    guesses = sum(len(entry.guessed) for entry in recent)
    right = sum(len(entry.guessed & ledger.labels[entry.photo]) for entry in recent)
    return guesses >= MIN_GUESSES and right >= TRUSTED_SHARE * guesses


def automatic_keywords(
    learner: Learner, ledger: Ledger, min_probability: float | None = None, photos: Sequence[int] | None = None
) -> Automatic:
    """For the photos without a complete label, by default all. With no `min_probability`, the model's thresholds."""
    if min_probability is not None and not learner.calibrated:
        raise AnnotatorError(
            f"The scores of {learner.name} are not probabilities. Choose the model detectors on the Project page."
        )
    collection, found = learner.collection, {}
    wanted = collection.present if photos is None else collection.rows(photos)
    rows = np.setdiff1d(wanted, collection.rows(ledger.labels))
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        with learner.following(ledger) as model:
            scores, keywords = model.scores(block), learner.keywords
            chosen = learner.rule()(scores) if min_probability is None else scores >= max(min_probability, 1e-9)
        for photo, row, ticks in zip(collection.photos(block), scores, chosen, strict=True):
            best = sorted(((float(row[column]), keywords[column]) for column in np.flatnonzero(ticks)), reverse=True)
            found[photo] = {
                name: round(score, 4) if learner.calibrated else None
                for score, name in best
                if name in ledger.counts and ledger.answer(photo, name) is None
            }
    return found


def coverage(automatic: Automatic) -> str:
    given = [name for keywords in automatic.values() for name in keywords]
    return (
        f"The model gives {len(given):,} keywords ({len(set(given)):,} different ones) to "
        f"{sum(map(bool, automatic.values())):,} of the {len(automatic):,} unlabelled photos."
    )
