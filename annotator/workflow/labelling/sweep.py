"""Sweep one keyword: a grid of its likeliest photos at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.arrays import without
from annotator.errors import AnnotatorError
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.workflow.labelling.naming import Names
from annotator.workflow.learning.snapshot import Snapshot

GRID = 24
FEWEST_UNASKED = 10
RECENT_ENTRIES = 10


@dataclass(frozen=True)
class Grid:
    """One page of a sweep."""

    keyword: str
    photos: list[int]
    chances: list[float]
    left: int
    """Photos that have no answer for the keyword, these included."""
    found: int
    unasked: int
    """Photos that were labelled before the keyword existed."""
    version: int
    """Of the ledger."""


class LateKeyword(NamedTuple):
    """A keyword that was made after many photos had been labelled."""

    keyword: str
    photos: int


def next_grid(snapshot: Snapshot, name: str, earlier: bool = False) -> Grid:
    """The likeliest of the photos with no label or, if `earlier`, of those labelled before the keyword existed."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    keyword = Names(ledger).resolve(name)
    if keyword not in ledger.counts:
        raise AnnotatorError(f"There is no keyword called {keyword!r}. Give it to one photo first.")
    missed = ledger.unasked(keyword)
    if earlier:
        rows = np.intersect1d(collection.present, collection.rows(missed))
    else:
        swept = (photo for photo, answers in ledger.partial.items() if keyword in answers)
        rows = without(collection.present, collection.rows([*ledger.labels, *swept, *ledger.test_photos]))
    learner = snapshot.learner("detectors")
    with learner.following(ledger) as model:
        best = learner.likeliest(ledger, keyword, rows, GRID)
        chances = model.fair_scores(best)[:, learner.columns([keyword])].ravel()
    photos = collection.photos(best)
    return Grid(keyword, photos, chances.tolist(), len(rows), ledger.counts[keyword], len(missed), ledger.version)


def late_keyword(ledger: Ledger, who: str) -> LateKeyword | None:
    """The latest keyword that this person has just created, if it missed many photos."""
    for entry in reversed(ledger.entries[-RECENT_ENTRIES:]):
        if entry.who != who or entry.reason == Reason.IMPORT:
            continue
        for keyword in sorted(entry.keywords):
            if entry.moment in map(ledger.vocabulary.made_at, ledger.vocabulary.ids(keyword)):
                missed = len(ledger.unasked(keyword))
                return LateKeyword(keyword, missed) if missed >= FEWEST_UNASKED else None
    return None
