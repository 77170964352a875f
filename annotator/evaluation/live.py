"""Learning curves of a person's own labels, against random selection."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.evaluation.retrieval import Quality, quality

RANDOM_SEEDS = 10
CHECK_SPLITS = 20
MIN_CHECKS = 60
MAX_POINTS = 24
MAX_COMPARED_POINTS = 6
# A lead counts when it is this many standard deviations of the repeats. docs/method.md says how each was set.
REFERENCE_MARGIN = 2.4
CHECK_MARGIN = 1.5


class Series(StrEnum):
    """Whose labels a learning curve was trained on."""

    YOURS = "yours"
    """The person's own labels."""
    PICKS = "picks"
    """The same photos, with the reference's answers."""
    SELECTED = "selected"
    """The person's own labels, scored on a third of the check photos."""
    RANDOM = "random"
    """As many photos, drawn at random."""


class VerdictKind(StrEnum):
    """How the selected photos compare with random ones."""

    EARLY = "early"
    BETTER = "better"
    SAME = "same"
    WORSE = "worse"


class Labelled(NamedTuple):
    """Photos (n_photos,) with their labels (n_photos, n_keywords)."""

    photos: Indices
    labels: Bools

    def take(self, rows: Indices | slice) -> "Labelled":
        return Labelled(self.photos[rows], self.labels[rows])

    def plus(self, other: "Labelled") -> "Labelled":
        return Labelled(np.concatenate([self.photos, other.photos]), np.vstack([self.labels, other.labels]))


@dataclass(frozen=True)
class TrainingLabels:
    """What the person has labelled. `given` (imports, the gallery) goes to both sides and counts for neither."""

    given: Labelled
    selected: Labelled
    """In the order of their rounds."""
    round_ends: dict[int, int]
    """How many of `selected` there were after each finished round."""

    def first(self, count: int) -> Labelled:
        """The given labels and the first `count` selected ones."""
        return self.given.plus(self.selected.take(slice(count)))


class Point(NamedTuple):
    """One series' quality after one round."""

    series: Series
    round: int
    labels: int
    repeats: Floats
    """(n_repeats, 4): the fields of Quality for each seed or split."""


class Verdict(NamedTuple):
    """The outcome of the comparison with random selection."""

    kind: VerdictKind
    lead: float = 0.0
    """In F1, as a mean over the curve."""
    last_lead: float = 0.0
    """At the curve's end."""


class Scorer:
    """Trains and scores, and remembers: after a new round, most points of a curve are the ones it had before."""

    def __init__(self, annotate: Callable[[Labelled, Indices], Bools]) -> None:
        self.annotate = annotate
        self._known: dict[bytes, Quality] = {}

    def __call__(self, train: Labelled, test: Labelled) -> Quality:
        parts = (train.photos, np.packbits(train.labels), test.photos, np.packbits(test.labels))
        digest = hashlib.sha256(b"|".join(part.tobytes() for part in parts)).digest()
        if digest not in self._known:
            self._known[digest] = quality(test.labels, self.annotate(train, test.photos))
        return self._known[digest]


def quality_by_round(
    score: Scorer, training: TrainingLabels, test: Labelled, series: Series = Series.YOURS
) -> Iterator[Point]:
    """The learning curve of the person's labels."""
    for number, count in _thinned(training.round_ends, MAX_POINTS):
        result = score(training.first(count), test)
        yield Point(series, number, count, np.array([result]))


def random_by_round(score: Scorer, training: TrainingLabels, pool: Labelled, test: Labelled) -> Iterator[Point]:
    """The learning curve of as many photos, drawn at random from a pool whose answers are known."""
    orders = _shuffles(pool, RANDOM_SEEDS)
    for number, count in _thinned(training.round_ends, MAX_POINTS):
        if count <= len(pool.photos):
            draws = [pool.take(order[:count]) for order in orders]
            repeats = [score(training.given.plus(draw), test) for draw in draws]
            yield Point(Series.RANDOM, number, count, np.array(repeats))


def against_checks(score: Scorer, training: TrainingLabels, checks: Labelled) -> Iterator[Point]:
    """The curves of selected and of random photos, where there is no reference.

    Check photos are a random sample, so a third of them can test and the rest can stand for random selection.
    """
    third = len(checks.photos) // 3
    if not third:
        return
    orders = _shuffles(checks, CHECK_SPLITS)
    ends = _capped(training.round_ends, len(checks.photos) - third)
    for number, count in _thinned(ends, MAX_COMPARED_POINTS):
        selected = training.first(count)
        of_selected = []
        of_random = []
        for order in orders:
            test = checks.take(order[:third])
            drawn = checks.take(order[third : third + count])
            of_selected.append(score(selected, test))
            of_random.append(score(training.given.plus(drawn), test))
        yield Point(Series.SELECTED, number, count, np.array(of_selected))
        yield Point(Series.RANDOM, number, count, np.array(of_random))


def verdict(points: list[Point], series: Series, margin: float) -> Verdict:
    """Whether `series` differs from random selection by more than the repeats do among themselves."""
    ours = _f1_by_round(points, series)
    baseline = _f1_by_round(points, Series.RANDOM)
    leads = [ours[number] - f1 for number, f1 in baseline.items()]
    if len(leads) < 2:
        return Verdict(VerdictKind.EARLY)
    by_repeat = np.mean(leads, axis=0)
    lead = float(by_repeat.mean())
    last_lead = float(leads[-1].mean())
    if abs(lead) <= margin * by_repeat.std(ddof=1):
        return Verdict(VerdictKind.SAME, lead, last_lead)
    return Verdict(VerdictKind.BETTER if lead > 0 else VerdictKind.WORSE, lead, last_lead)


def _f1_by_round(points: list[Point], series: Series) -> dict[int, Floats]:
    """One series' F1 in each repeat, (n_repeats,), by round."""
    column = Quality._fields.index("f1")
    return {point.round: point.repeats[:, column] for point in points if point.series == series}


def _shuffles(labelled: Labelled, count: int) -> list[Indices]:
    """Random orders of the rows, from the seeds 0 to count - 1."""
    return [np.random.default_rng(seed).permutation(len(labelled.photos)) for seed in range(count)]


def _capped(ends: dict[int, int], most: int) -> dict[int, int]:
    """The ends of the rounds up to the first that reaches `most` labels, which is cut there."""
    capped = {}
    for number, count in ends.items():
        capped[number] = min(count, most)
        if count >= most:
            break
    return capped


def _thinned(ends: dict[int, int], most: int) -> list[tuple[int, int]]:
    """The last round, and others at a stride that doubles, so that earlier points stay where they were."""
    rounds = list(ends.items())
    stride = 1
    while len(rounds) > most * stride:
        stride *= 2
    return rounds[:-1:stride] + rounds[-1:]
