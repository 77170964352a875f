"""Find photos by keywords, by free text or by likeness, among those that pass the filters."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.arrays import Floats, Indices, indices, without
from annotator.errors import AnnotatorError, member
from annotator.keywords import MAX_LENGTH, key
from annotator.models.base import SHORTLIST
from annotator.project.ledger import Ledger
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.labelling import review, team
from annotator.workflow.learning.learner import Learner

STATES: dict[str, Callable[[Learner, Ledger], Iterable[int]]] = {
    "labelled": lambda learner, ledger: ledger.labels,
    "unlabelled": lambda learner, ledger: (photo for photo in learner.collection.row if photo not in ledger.labels),
    "partial": lambda learner, ledger: ledger.partial,
    "skipped": lambda learner, ledger: ledger.skipped,
    "disputed": lambda learner, ledger: team.disputed(ledger),
    "doubtful": review.doubtful,
}


@dataclass(frozen=True)
class Query:
    text: str = ""
    like: int | None = None
    folder: str = ""
    state: str = ""
    who: str = ""
    limit: int = SHORTLIST
    """How many photos a ranking holds at least, if there are that many."""


class Found(NamedTuple):
    """Best first; by path where nothing ranks them."""

    photos: list[int]
    scores: list[float] | None = None
    terms: list[list[str]] | None = None
    """If the text named keywords: for each of its terms, those that count as a match."""


def search(learner: Learner, ledger: Ledger, query: Query) -> Found:
    collection, rows = learner.collection, _filtered(learner, ledger, query)
    features, terms = collection.features, None
    if query.like in collection.row:
        scores = (features.vectors @ features.vectors[collection.row[query.like]])[rows]
    elif not query.text.strip():
        return Found(collection.photos(rows))
    elif terms := _terms(ledger, query.text):
        rows, scores = _by_keywords(learner, ledger, rows, terms, query.limit)
    elif features.text:
        scores = features.text.text_cosines(slice(None), features.text.embed([query.text.strip()]))[rows, 0]
    else:
        close = difflib.get_close_matches(query.text.strip(), ledger.counts, 1)
        raise AnnotatorError(
            f"No keyword is called {query.text.strip()!r}. {f'Did you mean {close[0]!r}? ' if close else ''}"
            "Separate several with commas. A search by free text needs the encoder siglip (Project › Encoders)."
        )
    order = np.argsort(-scores, kind="stable")[: max(query.limit, int((scores == 1).sum()))]
    return Found(collection.photos(rows[order]), scores[order].astype(float).round(4).tolist(), terms)


def _filtered(learner: Learner, ledger: Ledger, query: Query) -> Indices:
    collection = learner.collection
    rows = collection.by_path
    if query.state:
        having = collection.rows(member(STATES, query.state, "state")(learner, ledger))
        rows = _among(having, rows) if query.state == "doubtful" else _among(rows, having)
    if query.folder:
        rows = _among(rows, collection.in_folder(query.folder))
    if query.who:
        rows = _among(rows, collection.rows(entry.photo for entry in team.answers(ledger) if entry.who == query.who))
    return rows


def _among(rows: Indices, others: Indices) -> Indices:
    return rows[np.isin(rows, others)]


def _terms(ledger: Ledger, text: str) -> list[list[str]] | None:
    """The whole text, or else its parts between semicolons, commas or spaces. `Spain` and `Places` both find
    `Places|Spain`."""
    below = defaultdict(list)
    for name in ledger.counts:
        levels = key(name).split("|")
        for term in {*levels, *("|".join(levels[: end + 1]) for end in range(len(levels)))}:
            below[term].append(name)

    def matches(term: str) -> list[str]:
        if len(term) > MAX_LENGTH:
            return []
        renamed = ledger.vocabulary.find(term, former_too=True)
        return below.get(key(term)) or below.get(key(renamed or ""), [])

    for parts in ([text], text.split(";"), re.split("[;,]", text), re.split(r"[;,\s]", text)):
        if (terms := [matches(part.strip()) for part in parts if part.strip()]) and all(terms):
            return terms
    return None


def _by_keywords(
    learner: Learner, ledger: Ledger, rows: Indices, terms: list[list[str]], limit: int
) -> tuple[Indices, Floats]:
    """The chance that a photo has every term. What a person has said overrules the model."""
    collection = learner.collection
    labelled = collection.rows(ledger.labels)
    with learner.following(ledger) as model:
        columns = [learner.columns(names) for names in terms]
        guessed = model.shortlist(without(rows, labelled), columns, limit)
        scores = model.scores(guessed).clip(0, 0.9999)
    answered = _among(rows, collection.rows([*ledger.labels, *ledger.partial]))
    rows = _among(rows, np.concatenate([guessed, answered]))
    total = np.ones(len(rows))
    for names, term_columns in zip(terms, columns, strict=True):
        chances = np.zeros((len(collection.ids), len(names)), np.float32)
        chances[guessed] = scores[:, term_columns]
        _overrule(chances, collection, ledger, answered, names)
        total *= chances[rows].max(axis=1)
    return rows, total


def _overrule(chances: Floats, collection: Collection, ledger: Ledger, answered: Indices, names: list[str]) -> None:
    photos = collection.photos(answered)
    for column, name in enumerate(names):
        said = indices(-1 if (answer := ledger.answer(photo, name)) is None else answer for photo in photos)
        chances[answered[said >= 0], column] = said[said >= 0]
