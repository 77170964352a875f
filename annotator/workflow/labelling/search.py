"""Find photos by keywords, by free text or by likeness, among those that pass the filters."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from typing import assert_never

import numpy as np

from annotator.arrays import Floats, Indices, without
from annotator.errors import AnnotatorError
from annotator.keywords import MAX_LENGTH, key
from annotator.models.base import SHORTLIST
from annotator.project.ledger import Ledger
from annotator.workflow.labelling import review, team
from annotator.workflow.labelling.fields import Limit, PhotoId
from annotator.workflow.labelling.naming import Names
from annotator.workflow.learning.learner import Learner
from annotator.workflow.learning.snapshot import Snapshot

_SUREST_GUESS = 0.9999
"""Below 1, so that people's photos come first."""


class PhotoState(StrEnum):
    ANY = ""
    LABELLED = "labelled"
    UNLABELLED = "unlabelled"
    PARTIAL = "partial"
    SKIPPED = "skipped"
    DISPUTED = "disputed"
    DOUBTFUL = "doubtful"


@dataclass(frozen=True)
class Query:
    text: str = ""
    like: PhotoId | None = None
    folder: str = ""
    state: PhotoState = PhotoState.ANY
    who: str = ""
    limit: Limit = SHORTLIST
    """How many photos a ranking holds at least, if there are that many."""


@dataclass(frozen=True)
class Found:
    """The result of a search: best first, or by path where nothing ranks the photos."""

    photos: list[int]
    version: int
    """Of the ledger."""
    scores: list[float] | None = None
    terms: list[list[str]] | None = None
    """If the text named keywords: for each of its terms, those that count as a match."""
    are_chances: bool = False
    """Whether the scores are probabilities."""


def search(snapshot: Snapshot, query: Query) -> Found:
    collection = snapshot.collection
    features = collection.features
    learner = snapshot.learner("detectors" if query.state == PhotoState.DOUBTFUL else None)
    rows = _filtered(learner, snapshot.ledger, query)
    text = query.text.strip()
    terms = None
    if query.like in collection.row:
        scores = (features.vectors @ features.vectors[collection.row[query.like]])[rows]
    elif not text:
        return Found(collection.photos(rows), snapshot.ledger.version)
    elif terms := _terms(snapshot.ledger, text):
        rows, scores = _by_keywords(learner, snapshot.ledger, rows, terms, query.limit)
    elif features.text:
        scores = features.text.text_cosines(slice(None), features.text.embed([text]))[rows, 0]
    else:
        raise _no_such_keyword(snapshot.ledger, text)
    length = max(query.limit, int((scores == 1).sum()))
    order = np.argsort(-scores, kind="stable")[:length]
    rounded = scores[order].astype(float).round(4).tolist()
    are_chances = bool(terms) and learner.calibrated
    return Found(collection.photos(rows[order]), snapshot.ledger.version, rounded, terms, are_chances)


def count_conflicts(snapshot: Snapshot) -> int:
    """The number of present photos that wait for the owner's word."""
    collection = snapshot.collection
    return len(_among(collection.rows(team.disputed(snapshot.ledger)), collection.present))


def _no_such_keyword(ledger: Ledger, text: str) -> AnnotatorError:
    close = difflib.get_close_matches(text, ledger.counts, 1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    return AnnotatorError(
        f"No keyword is called {text!r}. {hint}"
        "Separate several with commas. A search by free text needs the encoder siglip, which the owner can add."
    )


def _filtered(learner: Learner, ledger: Ledger, query: Query) -> Indices:
    collection = learner.collection
    rows = _in_state(learner, ledger, query.state)
    if query.folder:
        rows = _among(rows, collection.in_folder(query.folder))
    if query.who:
        answered = (entry.photo for entry in team.answers(ledger) if entry.who == query.who)
        rows = _among(rows, collection.rows(answered))
    return rows


def _in_state(learner: Learner, ledger: Ledger, state: PhotoState) -> Indices:
    """The rows of the present photos in a state: by path, but the doubtful ones by their doubt."""
    collection = learner.collection

    def by_path(photos: Iterable[int]) -> Indices:
        return _among(collection.by_path, collection.rows(photos))

    match state:
        case PhotoState.ANY:
            return collection.by_path
        case PhotoState.LABELLED:
            return by_path(ledger.labels)
        case PhotoState.UNLABELLED:
            return without(collection.by_path, collection.rows(ledger.labels))
        case PhotoState.PARTIAL:
            return by_path(ledger.partial)
        case PhotoState.SKIPPED:
            return by_path(ledger.skipped)
        case PhotoState.DISPUTED:
            return by_path(team.disputed(ledger))
        case PhotoState.DOUBTFUL:
            return _among(collection.rows(review.doubtful(learner, ledger)), collection.present)
        case unknown:
            assert_never(unknown)


def _among(rows: Indices, others: Indices) -> Indices:
    return rows[np.isin(rows, others)]


def _terms(ledger: Ledger, text: str) -> list[list[str]] | None:
    """The keywords that match each term of a text, or None if some term matches none.

    The terms are the whole text, or else its parts between semicolons, commas or spaces.
    """
    keywords_by_term = _keywords_by_term(ledger)
    names = Names(ledger)

    def matches(term: str) -> list[str]:
        if len(term) > MAX_LENGTH:
            return []
        found = (keywords_by_term.get(key(name), []) for name in (term, names.resolve(term)))
        return list(dict.fromkeys(chain.from_iterable(found)))

    for parts in ([text], text.split(";"), re.split("[;,]", text), re.split(r"[;,\s]", text)):
        terms = [matches(part.strip()) for part in parts if part.strip()]
        if terms and all(terms):
            return terms
    return None


def _keywords_by_term(ledger: Ledger) -> dict[str, list[str]]:
    """What each term finds: `Spain`, `Places` and `Places|Spain` all find `Places|Spain`."""
    found = defaultdict(list)
    for name in ledger.counts:
        levels = key(name).split("|")
        branches = ("|".join(levels[:depth]) for depth in range(1, len(levels) + 1))
        for term in {*levels, *branches}:
            found[term].append(name)
    return found


def _by_keywords(
    learner: Learner, ledger: Ledger, rows: Indices, terms: list[list[str]], limit: int
) -> tuple[Indices, Floats]:
    """The rows worth ranking, and the chance that each has every term. People's answers overrule the model."""
    collection = learner.collection
    with learner.following(ledger) as model:
        columns = [learner.columns(names) for names in terms]
        guessed = model.shortlist(without(rows, collection.rows(ledger.labels)), columns, limit)
        scores = model.scores(guessed).clip(0, _SUREST_GUESS)
    answered = _among(rows, collection.rows([*ledger.labels, *ledger.partial]))
    answered_photos = collection.photos(answered)
    rows = _among(rows, np.concatenate([guessed, answered]))
    total = np.ones(len(rows))
    for names, term_columns in zip(terms, columns, strict=True):
        chances = np.zeros((len(collection.ids), len(names)), np.float32)
        chances[guessed] = scores[:, term_columns]
        for column, name in enumerate(names):
            answers = np.array([ledger.answer(photo, name) for photo in answered_photos], float)  # NaN where open
            is_given = ~np.isnan(answers)
            chances[answered[is_given], column] = answers[is_given]
        total *= chances[rows].max(axis=1)
    return rows, total
