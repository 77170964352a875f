"""Learning curves of a person's own labels, against random selection."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.evaluation.retrieval import Quality, quality

RANDOM_SEEDS, CHECK_SPLITS, MIN_CHECKS = 10, 20, 60
MAX_POINTS, MAX_COMPARED_POINTS = 24, 6
# A lead counts when it is this many standard deviations of the repeats. docs/method.md says how each was set.
REFERENCE_MARGIN, CHECK_MARGIN = 2.4, 1.5


class Labelled(NamedTuple):
    photos: Indices
    labels: Bools

    def take(self, rows: Indices | slice) -> "Labelled":
        return Labelled(self.photos[rows], self.labels[rows])

    def plus(self, other: "Labelled") -> "Labelled":
        return Labelled(np.concatenate([self.photos, other.photos]), np.vstack([self.labels, other.labels]))


@dataclass(frozen=True)
class Effort:
    """What the person has labelled. `given` (imports, the gallery) goes to both sides and counts for neither."""

    given: Labelled
    selected: Labelled
    """In the order of their rounds."""
    round_ends: dict[int, int]
    """How many of `selected` there were after each finished round."""


class Point(NamedTuple):
    series: str
    """yours, picks (the same photos with the reference's answers), selected or random."""
    round: int
    labels: int
    repeats: Floats
    """(n_repeats, 4): the fields of Quality for each seed or split."""


class Verdict(NamedTuple):
    kind: Literal["early", "better", "same", "worse"]
    lead: float = 0.0
    """In F1, as a mean over the curve."""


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


def quality_by_round(score: Scorer, effort: Effort, test: Labelled, series: str = "yours") -> Iterator[Point]:
    for number, count in _thinned(effort.round_ends, MAX_POINTS):
        train = effort.given.plus(effort.selected.take(slice(count)))
        yield Point(series, number, count, np.array([score(train, test)]))


def random_by_round(score: Scorer, effort: Effort, pool: Labelled, test: Labelled) -> Iterator[Point]:
    """As many photos as the person labelled, drawn at random from a pool whose answers are known."""
    orders = [np.random.default_rng(seed).permutation(len(pool.photos)) for seed in range(RANDOM_SEEDS)]
    for number, count in _thinned(effort.round_ends, MAX_POINTS):
        if count <= len(pool.photos):
            repeats = [score(effort.given.plus(pool.take(order[:count])), test) for order in orders]
            yield Point("random", number, count, np.array(repeats))


def against_checks(score: Scorer, effort: Effort, checks: Labelled) -> Iterator[Point]:
    """Check photos are a random sample, so a third of them can test and the rest can stand for random selection."""
    orders = [np.random.default_rng(seed).permutation(len(checks.photos)) for seed in range(CHECK_SPLITS)]
    third = len(checks.photos) // 3
    spare, ends = len(checks.photos) - third, {}
    for number, count in effort.round_ends.items() if third else ():
        ends[number] = min(count, spare)
        if count >= spare:
            break
    for number, count in _thinned(ends, MAX_COMPARED_POINTS):
        selected = effort.given.plus(effort.selected.take(slice(count)))
        ours, theirs = [], []
        for order in orders:
            test, rest = checks.take(order[:third]), checks.take(order[third : third + count])
            ours.append(score(selected, test))
            theirs.append(score(effort.given.plus(rest), test))
        yield Point("selected", number, count, np.array(ours))
        yield Point("random", number, count, np.array(theirs))


def verdict(points: list[Point], series: str, margin: float) -> Verdict:
    """Whether `series` differs from random selection by more than the repeats do among themselves."""
    f1 = {(point.series, point.round): point.repeats[:, Quality._fields.index("f1")] for point in points}
    leads = [f1[series, number] - values for (name, number), values in f1.items() if name == "random"]
    if len(leads) < 2:
        return Verdict("early")
    by_repeat = np.mean(leads, axis=0)
    lead = float(by_repeat.mean())
    if abs(lead) <= margin * by_repeat.std(ddof=1):
        return Verdict("same", lead)
    return Verdict("better" if lead > 0 else "worse", lead)


def _thinned(ends: dict[int, int], most: int) -> list[tuple[int, int]]:
    """The last round, and others at a stride that doubles, so that earlier points stay where they were."""
    rounds, stride = list(ends.items()), 1
    while len(rounds) > most * stride:
        stride *= 2
    return rounds[:-1:stride] + rounds[-1:]
