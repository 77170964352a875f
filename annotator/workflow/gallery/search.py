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
from annotator.models.detectors import WIDER
from annotator.models.names import query_scores
from annotator.models.probabilities import Probabilities, in_blocks
from annotator.request_fields import Limit, PhotoId
from annotator.workflow.gallery.filters import Filters, day_numbers, filtered
from annotator.workflow.history import team
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.terms import meant, no_such_keyword, terms_of

_SUREST_GUESS = 0.9999
"""Below 1, so that people's photos come first."""
_LIKELY = 0.5
_SCORED_AT_ONCE = 2000
_RARE = 0.002
_LEAST_LEAD = 0.06
"""How far a description's best photo must lead the median. On the sample, nonsense leads by 0.02 to 0.05."""


class NoFreeText(AnnotatorError):
    """A text names no keyword, and there is no encoder to read it as a description."""


class Order(StrEnum):
    BEST = ""
    """By path where nothing ranks the photos."""
    OLDEST = "oldest"
    NEWEST = "newest"


@dataclass(frozen=True)
class Query(Filters):
    text: str = ""
    like: PhotoId | None = None
    without: str = ""
    """Keywords, as typed, none of which the photo has been given or is likely to have."""
    order: Order = Order.BEST
    limit: Limit = SHORTLIST
    """How many photos a ranking holds at least, if there are that many. A first look scores by it."""
    is_first_look: bool = False
    """Score only enough of a large collection to fill the `limit`, though more photos may have the keywords."""


@dataclass(frozen=True)
class Day:
    date: str | None
    count: int
    """How many results in a row were taken on it."""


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
    days: list[Day]
    """Empty, unless the results are in the order of their dates."""
    left_out: int
    """How many more results there would be, but for `without`."""
    scores: list[float] | None
    terms: list[list[str]] | None
    """If the text named keywords: for each of its terms, those that count as a match. The scores are then chances."""
    description: str | None
    """The text, if it named no keywords and was read as free text."""
    meant: str | None
    """The keywords that such a text may be a slip for."""
    example: str | None
    """The path of the photo that the results resemble."""
    is_partial: bool
    """Whether it was a first look that left photos unscored."""


@dataclass(frozen=True)
class _Scored:
    """The rows worth ranking, with what they were ranked by."""

    rows: Indices
    is_match: Bools
    scores: Floats | None = None
    terms: list[list[str]] | None = None
    description: str | None = None
    example: str | None = None
    is_partial: bool = False


def search(snapshot: Snapshot, query: Query) -> Found:
    collection = snapshot.collection
    scored = _scored(snapshot, filtered(snapshot, query), query)
    is_wanted = ~_are_unwanted(snapshot, scored.rows, query)
    matching = int((scored.is_match & is_wanted).sum())
    ranking = np.flatnonzero(is_wanted)
    if scored.scores is not None:
        ranking = ranking[np.argsort(-scored.scores[ranking], kind="stable")[: max(query.limit, SHORTLIST, matching)]]
    best = ranking[:matching]
    ranking[:matching] = best[_in_order(collection.taken[scored.rows[best]], query.order)]
    results = scored.rows[ranking[:matching]]
    days = [] if query.order == Order.BEST else _days(collection.taken[results])
    return Found(
        photos=collection.photos(scored.rows[ranking]),
        matching=matching,
        version=snapshot.ledger.version,
        stacks=_stacks(snapshot, results, days),
        days=days,
        left_out=int(scored.is_match.sum()) - matching,
        scores=None if scored.scores is None else scored.scores[ranking].astype(float).round(4).tolist(),
        terms=scored.terms,
        description=scored.description,
        meant=scored.description and meant(snapshot.ledger, scored.description),
        example=scored.example,
        is_partial=scored.is_partial,
    )


def nothing_called(snapshot: Snapshot, text: str) -> Found:
    """In place of `NoFreeText`, for a page that can offer what was meant."""
    ledger = snapshot.ledger
    return Found(
        photos=[],
        matching=0,
        version=ledger.version,
        stacks=[],
        days=[],
        left_out=0,
        scores=None,
        terms=None,
        description=text,
        meant=meant(ledger, text),
        example=None,
        is_partial=False,
    )


def count_conflicts(snapshot: Snapshot) -> int:
    """The number of present photos that wait for the owner's word."""
    collection = snapshot.collection
    return len(among(collection.rows(team.disputed(snapshot.ledger)), collection.present))


def _scored(snapshot: Snapshot, rows: Indices, query: Query) -> _Scored:
    text = query.text.strip()
    if query.like is not None:
        return _by_likeness(snapshot, rows, query.like)
    if not text:
        return _Scored(rows, np.ones(len(rows), bool))
    if terms := terms_of(snapshot.ledger, text):
        return _by_keywords(snapshot, rows, terms, query)
    return _by_description(snapshot, rows, text)


def _by_likeness(snapshot: Snapshot, rows: Indices, photo: int) -> _Scored:
    collection = snapshot.collection
    if photo not in collection.row:
        raise AnnotatorError("The photo that these should resemble is not in this project. Search again.")
    features = collection.features
    scores = features.along(features.rows(collection.rows([photo])))[rows, 0]
    return _Scored(rows, _stands_out(scores), scores, example=collection.paths[collection.row[photo]])


def _by_description(snapshot: Snapshot, rows: Indices, text: str) -> _Scored:
    """Some photo fits any text best, so there are results only if it leads clearly."""
    features = snapshot.collection.features.text
    if not features:
        way_out = f"A search by free text needs the encoder {TEXT_KIND}, which the owner can add."
        raise NoFreeText(f"{no_such_keyword(snapshot.ledger, text)} {way_out}")
    [vector] = features.embed([text])
    if not vector.any():
        way_out = "Free text needs the encoder itself, which the owner can download on the Project page."
        raise NoFreeText(f"{no_such_keyword(snapshot.ledger, text)} {way_out}")
    scores = query_scores(features, rows, vector)
    has_results = len(scores) > 0 and scores.max() - np.median(scores) >= _LEAST_LEAD
    return _Scored(rows, _stands_out(scores) & has_results, scores, description=text)


def _are_unwanted(snapshot: Snapshot, rows: Indices, query: Query) -> Bools:
    """Which rows were given a keyword of `without`, or are likely to have one that is not also searched for."""
    if not (text := query.without.strip()):
        return np.zeros(len(rows), bool)
    terms = terms_of(snapshot.ledger, text)
    if not terms:
        raise AnnotatorError(no_such_keyword(snapshot.ledger, text))
    unwanted = list(chain.from_iterable(terms))
    searched = set(chain.from_iterable(terms_of(snapshot.ledger, query.text.strip()) or []))
    guessed = [name for name in unwanted if name in snapshot.column and name not in searched]
    is_unwanted = np.isin(rows, _rows_with(snapshot, unwanted))
    if guessed:
        found = _by_keywords(snapshot, rows, [guessed], Query())
        is_unwanted |= np.isin(rows, found.rows[found.is_match])
    return is_unwanted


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


def _days(taken: Floats) -> list[Day]:
    """The days of photos that are in the order of their dates."""
    numbers, starts, counts = np.unique(day_numbers(taken), return_index=True, return_counts=True)
    dates = [None if np.isnan(number) else str(np.datetime64(int(number), "D")) for number in numbers]
    return [Day(dates[at], int(counts[at])) for at in np.argsort(starts)]


def _stacks(snapshot: Snapshot, rows: Indices, days: list[Day]) -> list[list[int]]:
    """The photos that one tile can stand for. Shots with other answers, or under another day's heading, stay apart."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    stack_of = collection.stacks_at_once()
    if stack_of is None:
        return []
    headings = np.searchsorted(np.cumsum([day.count for day in days]), np.arange(len(rows)), side="right")
    is_stacked = np.bincount(stack_of)[stack_of[rows]] > 1
    stacked = rows[is_stacked]
    places = zip(stack_of[stacked].tolist(), headings[is_stacked].tolist(), strict=True)
    stacks = defaultdict(list)
    for photo, place in zip(collection.photos(stacked), places, strict=True):
        partial_answers = frozenset(ledger.partial.get(photo, {}).items())
        stacks[place, ledger.labels.get(photo), partial_answers].append(photo)
    return [photos for photos in stacks.values() if len(photos) > 1]


def _rows_with(snapshot: Snapshot, keywords: list[str]) -> Indices:
    """The rows of the photos that people or imports gave one of these keywords."""
    ledger = snapshot.ledger
    wanted = set(keywords)
    return snapshot.collection.rows(
        photo for photo in (ledger.photos if wanted else ()) if wanted & ledger.keywords_of(photo)
    )


def _by_keywords(snapshot: Snapshot, rows: Indices, terms: list[list[str]], query: Query) -> _Scored:
    """The rows worth ranking, with the chance that each has every term. People's answers overrule the model.

    A large collection is scored in the order of a rough guess, until matches have become rare.
    """
    model = detectors(snapshot)
    answers = model.answers
    columns = [[snapshot.column[name] for name in names if name in snapshot.column] for names in terms]
    places = [[name for name in names if name not in snapshot.column] for names in terms]
    at_places = [_rows_with(snapshot, names) for names in places]
    for of_term, there in zip(columns, at_places, strict=True):
        rows = rows if of_term else among(rows, there)
    learned = list(filter(None, columns))
    asked = list(chain.from_iterable(learned))

    def chances_of(block: Probabilities) -> Floats:
        of_terms = []
        for of_term, there in zip(columns, at_places, strict=True):
            values = block.values[:, of_term]
            values = np.where(block.is_open[:, of_term], values.clip(0, _SUREST_GUESS), values)
            of_terms.append(np.maximum(values.max(axis=1, initial=0), np.isin(block.photos, there)))
        return np.prod(of_terms, axis=0)

    chances = np.full(len(snapshot.collection.ids), np.nan)

    def score(photos: Indices) -> None:
        for block in in_blocks(model, photos, asked):
            chances[block.photos] = chances_of(block)

    is_quick = query.is_first_look and snapshot.collection.is_large
    least = WIDER * query.limit
    given = np.concatenate([answers.photos[answers.yeses[:, asked].sum(axis=1) > 0], *at_places])
    others = without(rows, given)
    if learned and len(others) > least and snapshot.collection.is_large:
        others = model.by_rough_scores(others, learned)
    else:
        least = len(others)
    score(np.concatenate([among(rows, given), others[:least]]))
    for start in range(least, 0 if is_quick else len(others), _SCORED_AT_ONCE):
        if np.mean(chances[others[max(start - _SCORED_AT_ONCE, 0) : start]] >= _LIKELY) < _RARE:
            break
        score(others[start : start + _SCORED_AT_ONCE])
    rows = rows[~np.isnan(chances[rows])]
    is_partial = is_quick and least < len(others)
    return _Scored(rows, chances[rows] >= _LIKELY, chances[rows], terms=terms, is_partial=is_partial)
