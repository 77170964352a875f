"""Sweep one keyword: a grid of its likeliest, or its most doubtful, photos at a time."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple, assert_never

import numpy as np

from annotator.arrays import Floats, Indices, at_most, fixed_rng, without
from annotator.errors import AnnotatorError
from annotator.models.base import SHORTLIST, Model
from annotator.models.detectors import Detectors
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.selection.next_step import page_of
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.naming import Names

GRID = 24
FEWEST_UNASKED = 10
RECENT_ENTRIES = 10
_MOST_EXAMPLES = 500
"""Of each answer, for a late keyword's own detector."""


class PageKind(StrEnum):
    DOUBTS = "doubts"
    """The open pairs that are most in doubt."""
    EXAMPLES = "examples"
    """The likeliest open pairs."""


@dataclass(frozen=True)
class Page:
    """A grid that the next step asks for."""

    keyword: str
    kind: PageKind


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
    test_photos: int
    """How many photos are left out, since they are kept for scoring."""


class LateKeyword(NamedTuple):
    """A keyword that was made after many photos had been labelled."""

    keyword: str
    photos: int


def next_grid(snapshot: Snapshot, name: str, earlier: bool = False) -> Grid:
    """The likeliest of the photos with no label or, if `earlier`, of those labelled before the keyword existed."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    keyword = _known(ledger, name)
    unasked = ledger.unasked(keyword)
    if earlier:
        rows = np.intersect1d(collection.present, collection.rows(unasked))
    else:
        swept = (photo for photo, answers in ledger.partial.items() if keyword in answers)
        rows = without(collection.present, collection.rows([*ledger.labels, *swept, *ledger.test_photos]))
    scored, chances = _scored(snapshot, keyword, rows, is_apart=earlier or is_late(ledger, len(unasked)))
    best = _likeliest(chances)
    return _grid(snapshot, keyword, scored[best], chances[best], len(rows), len(unasked))


def guided_grid(snapshot: Snapshot, page: Page) -> Grid:
    """A page out of all the keyword's open pairs, those of labelled photos included. It shows the likeliest first."""
    keyword = _known(snapshot.ledger, page.keyword)
    rows = _open_rows(snapshot, keyword)
    unasked = snapshot.ledger.unasked(keyword)
    scored, chances = _scored(snapshot, keyword, rows, is_apart=is_late(snapshot.ledger, len(unasked)))
    match page.kind:
        case PageKind.DOUBTS:
            doubtful = page_of(chances)
            best = doubtful[_likeliest(chances[doubtful])]
        case PageKind.EXAMPLES:
            best = _likeliest(chances)
        case unknown:
            assert_never(unknown)
    return _grid(snapshot, keyword, scored[best], chances[best], len(rows), len(unasked))


def is_late(ledger: Ledger, unasked: float) -> bool:
    """Whether a keyword that is open for this many labelled photos came after most labels."""
    return unasked >= max(FEWEST_UNASKED, len(ledger.labels) / 2)


def late_keyword(ledger: Ledger, who: str) -> LateKeyword | None:
    """The latest keyword that this person has just created, if it missed many photos."""
    for entry in reversed(ledger.entries[-RECENT_ENTRIES:]):
        if entry.who != who or entry.reason == Reason.IMPORT:
            continue
        for keyword in sorted(entry.keywords):
            if entry.moment in map(ledger.vocabulary.made_at, ledger.vocabulary.ids(keyword)):
                missed = _count_missed(ledger, keyword, entry.moment)
                return LateKeyword(keyword, missed) if missed >= FEWEST_UNASKED else None
    return None


def _count_missed(ledger: Ledger, keyword: str, made_at: int) -> int:
    """The number of labels that say nothing about a new keyword. As a rule, only the entries since it need a look."""
    if ledger.groups.of(keyword) or len(ledger.vocabulary.members(keyword)) > 1:  # older answers may then count for it
        return len(ledger.unasked(keyword))
    since = {entry.photo for entry in takewhile(lambda entry: entry.moment >= made_at, reversed(ledger.entries))}
    asked = [photo for photo in since if photo in ledger.labels and ledger.answer(photo, keyword) is not None]
    return len(ledger.labels) - len(asked)


def _open_rows(snapshot: Snapshot, keyword: str) -> Indices:
    """The photos that a page may ask about."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    closed = [*_answers(ledger, keyword), *ledger.skipped, *ledger.test_photos]
    return without(collection.present, collection.rows(closed))


def _known(ledger: Ledger, name: str) -> str:
    keyword = Names(ledger).resolve(name)
    if keyword not in ledger.counts:
        raise AnnotatorError(f"There is no keyword called {keyword!r}. Give it to one photo first.")
    return keyword


def _answers(ledger: Ledger, keyword: str) -> dict[int, bool]:
    """Every yes and no for a keyword, by photo."""
    answers = {photo: ledger.answer(photo, keyword) for photo in [*ledger.labels, *ledger.partial]}
    return {photo: answer for photo, answer in answers.items() if answer is not None}


def _scored(snapshot: Snapshot, keyword: str, rows: Indices, is_apart: bool) -> tuple[Indices, Floats]:
    """Some of the rows, with their probabilities: the likeliest, and a sample for the doubts of a common keyword."""

    def score(model: Model, column: int) -> tuple[Indices, Floats]:
        scored = np.union1d(model.shortlist(rows, [[column]]), at_most(SHORTLIST, rows, fixed_rng()))
        return scored, model.fair_scores(scored)[:, column]

    if is_apart:
        keywords = sorted(snapshot.ledger.counts)
        return score(_detector_apart(snapshot, keywords, keyword), keywords.index(keyword))
    learner = snapshot.learner("detectors")
    with learner.following(snapshot.ledger) as model:
        columns = learner.columns([keyword])  # none, if the keyword has gone since this snapshot
        return score(model, columns[0]) if columns else (rows[:0], np.zeros(0))


def _detector_apart(snapshot: Snapshot, keywords: list[str], keyword: str) -> Detectors:
    """A detector that knows only real answers for one keyword.

    The project's own takes each earlier label for a no, so the true photos among those would teach against each other.
    """
    collection = snapshot.collection
    answers = _answers(snapshot.ledger, keyword)
    examples: dict[int, bool] = {}
    for wanted in (True, False):
        rows = collection.rows(photo for photo, answer in answers.items() if answer == wanted)
        examples |= dict.fromkeys(at_most(_MOST_EXAMPLES, rows, fixed_rng()).tolist(), wanted)
    model = Detectors(collection.features).fit([], np.zeros((0, len(keywords)), dtype=bool), keywords)
    model.learn_partial({keywords.index(keyword): examples})
    return model


def _likeliest(chances: Floats) -> Indices:
    return np.argsort(-chances, kind="stable")[:GRID]


def _grid(snapshot: Snapshot, keyword: str, rows: Indices, chances: Floats, left: int, unasked: int) -> Grid:
    ledger = snapshot.ledger
    return Grid(
        keyword=keyword,
        photos=snapshot.collection.photos(rows),
        chances=chances.tolist(),
        left=left,
        found=ledger.counts[keyword],
        unasked=unasked,
        version=ledger.version,
        test_photos=len(ledger.test_photos),
    )
