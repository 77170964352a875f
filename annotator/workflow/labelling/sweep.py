"""Sweep one keyword: a grid of its likeliest photos at a time."""

from typing import NamedTuple

import numpy as np

from annotator.arrays import without
from annotator.errors import AnnotatorError
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

GRID = 24
FEWEST_UNASKED, RECENT_ENTRIES = 10, 10


class Grid(NamedTuple):
    photos: list[int]
    chances: list[float]
    left: int
    """Photos that have no answer for the keyword, these included."""


def next_grid(learner: Learner, ledger: Ledger, keyword: str, earlier: bool = False) -> Grid:
    """Of the photos with no label or, if `earlier`, of those that were labelled before the keyword existed."""
    if keyword not in ledger.counts:
        raise AnnotatorError(f"There is no keyword called {keyword!r}. Give it to one photo first.")
    collection = learner.collection
    if earlier:
        rows = np.intersect1d(collection.present, collection.rows(unasked(ledger, keyword)))
    else:
        answered = [*ledger.labels, *(photo for photo, said in ledger.partial.items() if keyword in said)]
        rows = without(collection.present, collection.rows([*answered, *ledger.test_photos]))
    with learner.following(ledger) as model:
        best = learner.likeliest(ledger, keyword, rows, GRID)
        chances = model.fair_scores(best)[:, learner.columns([keyword])].ravel()
    return Grid(collection.photos(best), chances.tolist(), len(rows))


def unasked(ledger: Ledger, keyword: str) -> set[int]:
    """Their labels count against the keyword, though nobody had it in mind."""
    created = ledger.vocabulary.created_at(keyword)
    older = {photo for photo, answers in ledger.answers.items() if answers[-1].at < created}
    return older - {
        entry.photo for entry in ledger.entries if entry.kind in ("yes", "no") and keyword in entry.keywords
    }


def late_keyword(ledger: Ledger, who: str) -> tuple[str, int] | None:
    """The latest keyword that this person has just created, if it missed many photos, and how many."""
    for entry in reversed(ledger.entries[-RECENT_ENTRIES:]):
        for keyword in sorted(entry.keywords) if entry.who == who and entry.reason != "import" else ():
            if ledger.vocabulary.created_at(keyword) == entry.at:
                count = len(unasked(ledger, keyword))
                return (keyword, count) if count >= FEWEST_UNASKED else None
    return None
