"""Derive the learning curves from the stored labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import assert_never

import numpy as np

from annotator.arrays import Bools, Indices, keyword_matrix
from annotator.evaluation import live
from annotator.evaluation.live import Labelled, Point, Scorer, Series, TrainingLabels, Verdict, VerdictKind
from annotator.evaluation.retrieval import Quality
from annotator.models import MODELS
from annotator.models.thresholds import annotate
from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger
from annotator.project.offers import Offer
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.labelling.rounds import unanswered
from annotator.workflow.learning.snapshot import Snapshot

_UNCOMPARED = (Reason.TEACH, Reason.DOUBTS)
"""These rounds do not try to teach the model the whole collection, so they count for neither side."""
_VISIBLE_LEAD = 0.005


@dataclass(frozen=True)
class StrategyChange:
    """The photos after this many labels were picked by another strategy than those before."""

    labels: int
    strategy: str


@dataclass(frozen=True)
class Curves:
    """The learning curves of one model, and what they show."""

    has_reference: bool
    quality: list[Point] = field(default_factory=list)
    """With a reference: yours, picks and random. Without: yours, scored on all the check photos."""
    comparison: list[Point] = field(default_factory=list)
    """Without a reference: selected and random, scored on a third of the check photos."""
    verdict: Verdict = field(default_factory=lambda: Verdict(VerdictKind.EARLY))
    test_photos: int = 0
    test_keywords: int = 0
    changes: list[StrategyChange] = field(default_factory=list)

    def sentence(self) -> str:
        """The verdict. It is on the whole curve, so it says if the end tells another story."""
        last_lead = self.verdict.last_lead
        match self.verdict.kind:
            case VerdictKind.BETTER if last_lead < _VISIBLE_LEAD:
                return "Picked photos led at first, but random ones have caught up."
            case VerdictKind.BETTER:
                return "Picked photos teach the model more than random ones."
            case VerdictKind.WORSE if last_lead > -_VISIBLE_LEAD:
                return "Picked photos lagged at first, but have caught up with random ones."
            case VerdictKind.WORSE:
                return "So far, picked photos teach the model less than random ones."
            case VerdictKind.SAME:
                return "So far, the gap between picked and random photos could be chance."
            case VerdictKind.EARLY:
                return "It is too early to tell whether picked photos beat random ones."
            case unknown:
                assert_never(unknown)

    def grounds(self) -> str:
        """The figures behind the verdict, as they can be read off the F1 chart; or what a verdict still needs."""
        if self.verdict.kind != VerdictKind.EARLY:
            return (
                f"In the F1 chart, the picked photos end {_gap(self.verdict.last_lead)}. "
                f"Averaged over all its rounds, they are {_gap(self.verdict.lead)}."
            )
        if self.has_reference or self.test_photos >= live.MIN_CHECKS:
            return "That takes two finished rounds."
        return f"That takes {live.MIN_CHECKS} check photos, and you have labelled {self.test_photos}."


@dataclass(frozen=True)
class CurveRow:
    """One measure at one point: its mean, and the band of one standard deviation of the repeats."""

    series: Series
    round: int
    labels: int
    measure: str
    mean: float
    low: float
    high: float


def table(points: Iterable[Point]) -> list[CurveRow]:
    rows = []
    for point in points:
        means = point.repeats.mean(axis=0).tolist()
        spreads = point.repeats.std(axis=0).tolist()
        for measure, mean, spread in zip(Quality._fields, means, spreads, strict=True):
            low = max(0, mean - spread)
            rows.append(CurveRow(point.series, point.round, point.labels, measure, mean, low, mean + spread))
    return rows


def finished_rounds(ledger: Ledger, offers: Sequence[Offer]) -> set[int]:
    """The rounds that count as done. With several people at work, a few stragglers do not hold one up."""
    waiting = {offer.round for offer in unanswered(offers, ledger)}
    started = {answers[0].round or 0 for answers in ledger.answers.values()} - {0}
    return {number for number in started if number not in waiting or number + 1 in started}


def curve_inputs(snapshot: Snapshot) -> object:
    """All that the curves depend on. The labels of the round under way are not in it, since they are not drawn."""
    ledger = snapshot.ledger
    finished = finished_rounds(ledger, snapshot.offers)
    last = max(finished, default=0)
    drawn = {photo: label for photo, label in ledger.labels.items() if (ledger.answers[photo][0].round or 0) <= last}
    return snapshot.collection, finished, drawn, ledger.reference


def make_curves(snapshot: Snapshot, model: str) -> Curves:
    ledger = snapshot.ledger
    referenced = (keyword for entry in ledger.reference.values() for keyword in entry.keywords)
    keywords = sorted({*ledger.counts, *referenced})
    collection = snapshot.collection
    maker = snapshot.learners.kept((_CurveMaker, model), keywords, lambda: _CurveMaker(collection, model, keywords))
    return maker.curves(ledger, finished_rounds(ledger, snapshot.offers))


class _CurveMaker:
    """Scores the curves of one model on one list of keywords. It keeps its scores, so a new round costs little."""

    def __init__(self, collection: Collection, model: str, keywords: list[str]) -> None:
        self._collection = collection
        self._model = model
        self._keywords = keywords
        self._score = Scorer(self._annotate)

    def curves(self, ledger: Ledger, finished: set[int]) -> Curves:
        round_of = {
            photo: answers[0].round or 0
            for photo, answers in ledger.answers.items()
            if photo in self._collection.row
            and photo not in ledger.test_photos
            and answers[0].reason not in _UNCOMPARED
        }
        given = [photo for photo, number in round_of.items() if not number]
        selected = sorted(round_of.keys() - {*given, *ledger.checks}, key=lambda photo: (round_of[photo], photo))
        rounds = [round_of[photo] for photo in selected]
        ends = {number: int(np.searchsorted(rounds, number, "right")) for number in sorted(finished & set(rounds))}
        labels = TrainingLabels(self._labelled(given, ledger.labels), self._labelled(selected, ledger.labels), ends)
        if ledger.test_photos:
            curves = self._by_reference(ledger, labels, given, selected)
        else:
            checks = [photo for photo in round_of if photo in ledger.checks]
            curves = self._by_checks(labels, self._labelled(checks, ledger.labels))
        strategies = [ledger.answers[photo][0].reason for photo in selected]
        return replace(curves, changes=_changes(strategies))

    def _by_reference(self, ledger: Ledger, labels: TrainingLabels, given: list[int], selected: list[int]) -> Curves:
        reference = {photo: entry.keywords for photo, entry in ledger.reference.items()}
        test = self._labelled(sorted(ledger.test_photos), reference)
        pool = self._labelled(sorted(reference.keys() - ledger.test_photos - set(given)), reference)
        picks = replace(labels, selected=self._labelled(selected, ledger.labels | reference))
        points = [
            *live.quality_by_round(self._score, labels, test),
            *live.quality_by_round(self._score, picks, test, Series.PICKS),
            *live.random_by_round(self._score, labels, pool, test),
        ]
        return Curves(True, points, [], live.verdict(points, Series.PICKS, live.REFERENCE_MARGIN), *_size(test))

    def _by_checks(self, labels: TrainingLabels, checks: Labelled) -> Curves:
        if not checks.labels.any():
            return Curves(False, test_photos=len(checks.photos))
        quality = list(live.quality_by_round(self._score, labels, checks))
        comparison = list(live.against_checks(self._score, labels, checks))
        verdict = Verdict(VerdictKind.EARLY)
        if len(checks.photos) >= live.MIN_CHECKS:
            verdict = live.verdict(comparison, Series.SELECTED, live.CHECK_MARGIN)
        return Curves(False, quality, comparison, verdict, *_size(checks))

    def _labelled(self, photos: Iterable[int], labels: Mapping[int, frozenset[str]]) -> Labelled:
        indexed = [photo for photo in photos if photo in self._collection.row]
        matrix = keyword_matrix([labels[photo] for photo in indexed], self._keywords)
        return Labelled(self._collection.rows(indexed), matrix)

    def _annotate(self, train: Labelled, photos: Indices) -> Bools:
        model = MODELS[self._model](self._collection.features)
        return annotate(model.fit(train.photos, train.labels), photos)  # no names: a curve shows what labels teach


def _changes(strategies: Sequence[str]) -> list[StrategyChange]:
    """Where the strategy changes, given that of each picked photo in order."""
    steps = enumerate(pairwise(strategies), start=1)
    return [StrategyChange(labels, after) for labels, (before, after) in steps if after != before]


def _gap(lead: float) -> str:
    points = round(abs(lead) * 100, 1)
    if not points:
        return "level with random ones"
    return f"{points:g} {'point' if points == 1 else 'points'} {'ahead' if lead > 0 else 'behind'}"


def _size(test: Labelled) -> tuple[int, int]:
    """How many photos and keywords a test has."""
    return len(test.photos), int(test.labels.any(axis=0).sum())
