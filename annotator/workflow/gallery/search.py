"""Find photos by keywords, by free text or by likeness, among those that pass the filters."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from typing import assert_never

import numpy as np

from annotator.arrays import Bools, Floats, Indices, among, without
from annotator.errors import AnnotatorError
from annotator.features.kinds import TEXT_KIND
from annotator.models.base import SHORTLIST
from annotator.models.names import query_scores
from annotator.models.probabilities import in_blocks
from annotator.request_fields import Limit, PhotoId
from annotator.workflow.gallery.filters import Filters, filtered
from annotator.workflow.history import team
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.terms import no_such_keyword, terms_of

_SUREST_GUESS = 0.9999
"""Below 1, so that people's photos come first."""
_LIKELY = 0.5


class Order(StrEnum):
    BEST = ""
    """By path where nothing ranks the photos."""
    OLDEST = "oldest"
    NEWEST = "newest"


@dataclass(frozen=True)
class Query(Filters):
    text: str = ""
    like: PhotoId | None = None
    order: Order = Order.BEST
    limit: Limit = SHORTLIST
    """How many photos a ranking holds at least, if there are that many."""


@dataclass(frozen=True)
class Found:
    """The results of a search, in the order that was asked for. A ranking goes on with the next best."""

    photos: list[int]
    matching: int
    """How many of the photos are results. The rest are known or thought not to match."""
    version: int
    """Of the ledger."""
    stacks: list[list[int]]
    """The results that are near-identical shots with the same answers."""
    scores: list[float] | None = None
    terms: list[list[str]] | None = None
    """If the text named keywords: for each of its terms, those that count as a match."""
    are_chances: bool = False
    """Whether the scores are probabilities."""
    example: str | None = None
    """The path of the photo that the results resemble."""
    left_out: int = 0
    """How many photos are left out because they are guessed to have an unwanted keyword."""


def search(snapshot: Snapshot, query: Query) -> Found:
    collection = snapshot.collection
    ledger = snapshot.ledger
    features = collection.features
    rows = filtered(snapshot, query)
    guessed = _guessed_unwanted(snapshot, rows, query)
    rows = without(rows, guessed)
    text = query.text.strip()
    terms = None
    example = None
    if query.like is not None:
        if query.like not in collection.row:
            raise AnnotatorError("The photo that these should resemble is not in this project. Search again.")
        example = collection.paths[collection.row[query.like]]
        scores = (features.vectors @ features.vectors[collection.row[query.like]])[rows]
    elif not text:
        rows = rows[_in_order(collection.taken[rows], query.order)]
        return Found(collection.photos(rows), len(rows), ledger.version, _stacks(snapshot, rows), left_out=len(guessed))
    elif terms := terms_of(ledger, text):
        rows, scores = _by_keywords(snapshot, rows, terms, query.limit)
    elif features.text:
        vectors = features.text.embed([text])
        if not vectors.any():
            way_out = "Free text needs the encoder itself, which the owner can download on the Project page."
            raise AnnotatorError(f"{no_such_keyword(ledger, text)} {way_out}")
        scores = query_scores(features.text, rows, vectors[0])
    else:
        way_out = f"A search by free text needs the encoder {TEXT_KIND}, which the owner can add."
        raise AnnotatorError(f"{no_such_keyword(ledger, text)} {way_out}")
    are_chances = bool(terms)
    is_match = scores >= _LIKELY if are_chances else _stands_out(scores)
    matching = int(is_match.sum())
    ranking = np.argsort(-scores, kind="stable")[: max(query.limit, matching)]
    results = ranking[:matching]
    ranking[:matching] = results[_in_order(collection.taken[rows[results]], query.order)]
    return Found(
        photos=collection.photos(rows[ranking]),
        matching=matching,
        version=ledger.version,
        stacks=_stacks(snapshot, rows[ranking[:matching]]),
        scores=scores[ranking].astype(float).round(4).tolist(),
        terms=terms,
        are_chances=are_chances,
        example=example,
        left_out=len(guessed),
    )


def count_conflicts(snapshot: Snapshot) -> int:
    """The number of present photos that wait for the owner's word."""
    collection = snapshot.collection
    return len(among(collection.rows(team.disputed(snapshot.ledger)), collection.present))


def _guessed_unwanted(snapshot: Snapshot, rows: Indices, query: Query) -> Indices:
    """The rows with a likely keyword of those in `without`, unless that is also searched for."""

    def named(text: str) -> set[str]:
        return set(chain.from_iterable(terms_of(snapshot.ledger, text.strip()) or [])) if text.strip() else set()

    unwanted = named(query.without) - named(query.text)
    columns = [snapshot.column[keyword] for keyword in unwanted if keyword in snapshot.column]
    blocks = in_blocks(detectors(snapshot), rows) if columns else ()
    return np.concatenate(
        [rows[:0], *(block.photos[(block.values[:, columns] > _LIKELY).any(axis=1)] for block in blocks)]
    )


def _stands_out(scores: Floats) -> Bools:
    """Which scores, that are no probabilities, are nearer to the best than to the median.

    A perfect score is a person's answer or the example itself. It counts, but does not set the bar.
    """
    is_perfect = scores > _SUREST_GUESS
    others = scores[~is_perfect]
    if not len(others):
        return is_perfect
    return scores > (others.max() + np.median(others)) / 2


def _in_order(taken: Floats, order: Order) -> Indices:
    """The places of some photos, in this order. Those with no date come last."""
    match order:
        case Order.BEST:
            return np.arange(len(taken))
        case Order.OLDEST:
            return np.argsort(taken, kind="stable")
        case Order.NEWEST:
            return np.argsort(-taken, kind="stable")
        case unknown:
            assert_never(unknown)


def _stacks(snapshot: Snapshot, rows: Indices) -> list[list[int]]:
    """The photos that one tile can stand for. Shots with other answers stay apart, or its keywords would mislead."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    stack_of = collection.stacks_at_once()
    if stack_of is None:
        return []
    stacked = rows[np.bincount(stack_of)[stack_of[rows]] > 1]
    stacks = defaultdict(list)
    for photo, stack in zip(collection.photos(stacked), stack_of[stacked].tolist(), strict=True):
        partial_answers = frozenset(ledger.partial.get(photo, {}).items())
        stacks[stack, ledger.labels.get(photo), partial_answers].append(photo)
    return [photos for photos in stacks.values() if len(photos) > 1]


def _rows_with(snapshot: Snapshot, keywords: list[str]) -> Indices:
    """The rows of the photos that people or imports gave one of these keywords."""
    ledger = snapshot.ledger
    wanted = set(keywords)
    return snapshot.collection.rows(
        photo for photo in (ledger.photos if wanted else ()) if wanted & ledger.keywords_of(photo)
    )


def _by_keywords(snapshot: Snapshot, rows: Indices, terms: list[list[str]], limit: int) -> tuple[Indices, Floats]:
    """The rows worth ranking, and the chance that each has every term. People's answers overrule the model."""
    model = detectors(snapshot)
    answers = model.answers
    columns = [[snapshot.column[name] for name in names if name in snapshot.column] for names in terms]
    places = [[name for name in names if name not in snapshot.column] for names in terms]
    at_places = [_rows_with(snapshot, names) for names in places]
    for of_term, there in zip(columns, at_places, strict=True):
        rows = rows if of_term else among(rows, there)
    if learned := list(filter(None, columns)):
        given = answers.photos[answers.yeses[:, list(chain.from_iterable(learned))].sum(axis=1) > 0]
        rows = among(rows, np.concatenate([model.shortlist(without(rows, given), learned, limit), given, *at_places]))
    chances = [np.zeros(0)]
    for block in in_blocks(model, rows):
        values = np.where(block.is_open, block.values.clip(0, _SUREST_GUESS), block.values)
        of_terms = [
            np.maximum(values[:, of_term].max(axis=1, initial=0), np.isin(block.photos, there))
            for of_term, there in zip(columns, at_places, strict=True)
        ]
        chances.append(np.prod(of_terms, axis=0))
    return rows, np.concatenate(chances)
