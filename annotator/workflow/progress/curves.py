"""Derive the learning curves from the stored labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotator.arrays import Bools, Indices, keyword_matrix
from annotator.evaluation import live
from annotator.evaluation.live import Labelled, Point, Scorer, TrainingLabels, Verdict
from annotator.evaluation.retrieval import Quality
from annotator.models import MODELS
from annotator.models.thresholds import annotate
from annotator.project.ledger import Ledger
from annotator.project.offers import Offer
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.labelling.rounds import unanswered


@dataclass(frozen=True)
class Curves:
    has_reference: bool
    quality: list[Point] = field(default_factory=list)
    """With a reference: yours, picks and random. Without: yours, scored on all the check photos."""
    comparison: list[Point] = field(default_factory=list)
    """Without a reference: selected and random, scored on a third of the check photos."""
    verdict: Verdict = field(default_factory=lambda: Verdict(live.VerdictKind.EARLY))
    test_photos: int = 0
    test_keywords: int = 0

    def sentence(self) -> str:
        lead = f"{abs(self.verdict.lead) * 100:.1f} points of F1"
        if self.verdict.kind == "better":
            return f"The picked photos teach the model more than random ones: {lead} ahead, for the same work."
        if self.verdict.kind == "worse":
            return f"So far the picked photos teach the model less than random ones: {lead} behind."
        if self.verdict.kind == "same":
            return f"So far the picks do no better than random ones: the gap of {lead} could be chance."
        if self.has_reference or self.test_photos >= live.MIN_CHECKS:
            return "It is too early to tell whether the picks beat random ones: that takes two finished rounds."
        return (
            "It is too early to tell whether the picks beat random ones: "
            f"that takes {live.MIN_CHECKS} check photos, and there are {self.test_photos}."
        )


def table(points: Iterable[Point]) -> list[dict[str, object]]:
    """Each measure's mean, and the band of one standard deviation of the repeats around it."""
    return [
        {"series": point.series, "round": point.round, "labels": point.labels, "measure": measure}
        | {"mean": mean, "low": max(0, mean - spread), "high": mean + spread}
        for point in points
        for measure, mean, spread in zip(
            Quality._fields, point.repeats.mean(axis=0).tolist(), point.repeats.std(axis=0).tolist(), strict=True
        )
    ]


def finished_rounds(ledger: Ledger, offers: Sequence[Offer]) -> set[int]:
    """With several people at work, a round can end before an earlier one; a few stragglers do not hold it up."""
    waiting = [offer.round for offer in unanswered(offers, ledger)]
    started = {answers[0].round or 0 for answers in ledger.answers.values()} - {0}
    return {number for number in started if number not in waiting or number + 1 in started}


class CurveMaker:
    """For one collection and model. It remembers what it has scored, so a new round costs little."""

    def __init__(self, collection: Collection, model: str) -> None:
        self.collection, self.model = collection, model
        self._keywords: list[str] = []
        self._score = Scorer(self._annotate)

    def curves(self, ledger: Ledger, finished: set[int]) -> Curves:
        reference = {photo: entry.keywords for photo, entry in ledger.reference.items()}
        if (keywords := sorted(set(ledger.counts).union(*reference.values()))) != self._keywords:
            self._keywords, self._score = keywords, Scorer(self._annotate)
        round_of = {
            photo: answers[0].round or 0
            for photo, answers in ledger.answers.items()
            if photo in self.collection.row and photo not in ledger.test_photos and answers[0].reason != "teach"
        }
        checks = [] if ledger.test_photos else [photo for photo in round_of if photo in ledger.checks]
        given = [photo for photo, number in round_of.items() if not number]
        selected = sorted(round_of.keys() - {*given, *ledger.checks}, key=lambda photo: (round_of[photo], photo))
        rounds = [round_of[photo] for photo in selected]
        ends = {number: int(np.searchsorted(rounds, number, "right")) for number in sorted(finished & set(rounds))}
        training = TrainingLabels(self._labelled(given, ledger.labels), self._labelled(selected, ledger.labels), ends)
        if not ledger.test_photos:
            return self._by_checks(training, self._labelled(checks, ledger.labels))
        test = self._labelled(sorted(ledger.test_photos), reference)
        pool = self._labelled(sorted(reference.keys() - ledger.test_photos - set(given)), reference)
        picks = replace(training, selected=self._labelled(selected, ledger.labels | reference))
        points = [
            *live.quality_by_round(self._score, training, test),
            *live.quality_by_round(self._score, picks, test, live.Series.PICKS),
            *live.random_by_round(self._score, training, pool, test),
        ]
        return Curves(True, points, [], live.verdict(points, live.Series.PICKS, live.REFERENCE_MARGIN), *_size(test))

    def _by_checks(self, training: TrainingLabels, checks: Labelled) -> Curves:
        if not checks.labels.any():
            return Curves(False, test_photos=len(checks.photos))
        comparison = list(live.against_checks(self._score, training, checks))
        enough = len(checks.photos) >= live.MIN_CHECKS
        verdict = (
            live.verdict(comparison, live.Series.SELECTED, live.CHECK_MARGIN)
            if enough
            else Verdict(live.VerdictKind.EARLY)
        )
        return Curves(
            False, list(live.quality_by_round(self._score, training, checks)), comparison, verdict, *_size(checks)
        )

    def _labelled(self, photos: Iterable[int], labels: Mapping[int, frozenset[str]]) -> Labelled:
        indexed = [photo for photo in photos if photo in self.collection.row]
        return Labelled(self.collection.rows(indexed), keyword_matrix([labels[p] for p in indexed], self._keywords))

    def _annotate(self, train: Labelled, photos: Indices) -> Bools:
        return annotate(MODELS[self.model](self.collection.features).fit(*train, self._keywords), photos)


def _size(test: Labelled) -> tuple[int, int]:
    return len(test.photos), int(test.labels.any(axis=0).sum())
