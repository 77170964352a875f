"""Learning curves of a person's own labels, against random selection."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from annotator.arrays import Floats, Indices
from annotator.evaluation.learning_curves import labels_to_reach
from annotator.evaluation.scorer import MEASURES, Labelled, Scorer

RANDOM_SEEDS = 10
CHECK_SPLITS = 20
MIN_CHECKS = 60
CHECK_STEPS = (120, 180, 270, 400)
"""From the first of these on, more check photos are taken in only at the next: a new test means scoring all again."""
MAX_POINTS = 24
MAX_COMPARED_POINTS = 6
# A lead counts when it is this many standard deviations of the repeats. docs/reference/method.md says how each was set.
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
    """(n_repeats, n_measures): the MEASURES for each seed or split."""


class Race(NamedTuple):
    """How many labels the picked and the random photos took to first reach the same F1."""

    level: float = 0.0
    picked: int = 0
    random: int = 0


class Verdict(NamedTuple):
    """The outcome of the comparison with random selection."""

    kind: VerdictKind
    lead: float = 0.0
    """In F1, as a mean over the stretch that both curves cover."""
    last_lead: float = 0.0
    """At that stretch's end."""
    labels: int = 0
    """Where it ends."""
    race: Race = Race()


def quality_by_round(
    score: Scorer, training: TrainingLabels, test: Labelled, series: Series = Series.YOURS
) -> Iterator[Point]:
    """The learning curve of the person's labels."""
    for number, count in _thinned(training.round_ends, MAX_POINTS):
        yield Point(series, number, count, score(training.first(count), test))


def random_by_round(score: Scorer, training: TrainingLabels, pool: Labelled, test: Labelled) -> Iterator[Point]:
    """The learning curve of as many photos, drawn at random from a pool whose answers are known."""
    orders = _shuffles(pool, RANDOM_SEEDS)
    for number, count in _thinned(training.round_ends, MAX_POINTS):
        if count <= len(pool.photos):
            draws = [pool.take(order[:count]) for order in orders]
            repeats = [score(training.given.plus(draw), test) for draw in draws]
            yield Point(Series.RANDOM, number, count, np.vstack(repeats))


def against_checks(score: Scorer, training: TrainingLabels, checks: Labelled) -> Iterator[Point]:
    """The curves where there is no reference: yours, selected and random.

    Check photos are a random sample, so a third of them can test and the rest can stand for random selection. The
    random curve ends where those run out, and the others go on to the last round.
    """
    third = len(checks.photos) // 3
    orders = _shuffles(checks, CHECK_SPLITS) if third else []
    tests = [checks.take(order[:third]) for order in orders]
    drawn = _ladder(training.round_ends)
    compared = _thinned(_capped(training.round_ends, len(checks.photos) - third), MAX_COMPARED_POINTS) if tests else []
    for number, count in sorted({*drawn, *compared}):
        scores = score(training.first(count), checks, *tests)
        if (number, count) in drawn:
            yield Point(Series.YOURS, number, count, scores[:1])
        if tests:
            yield Point(Series.SELECTED, number, count, scores[1:])
    for number, count in compared:
        draws = [checks.take(order[third : third + count]) for order in orders]
        repeats = [score(training.given.plus(draw), test) for draw, test in zip(draws, tests, strict=True)]
        yield Point(Series.RANDOM, number, count, np.vstack(repeats))


def checks_to_use(labelled: int) -> int:
    """How many of this many check photos, the earliest first, the curves rest on."""
    return max((step for step in CHECK_STEPS if step <= labelled), default=labelled)


def verdict(points: list[Point], series: Series, margin: float) -> Verdict:
    """Whether `series` differs from random selection by more than the repeats do among themselves."""
    ours = _f1_by_labels(points, series)
    baseline = _f1_by_labels(points, Series.RANDOM)
    leads = [ours[labels] - f1 for labels, f1 in baseline.items()]
    if len(leads) < 2:
        return Verdict(VerdictKind.EARLY)
    by_repeat = np.mean(leads, axis=0)
    lead = float(by_repeat.mean())
    kind = VerdictKind.BETTER if lead > 0 else VerdictKind.WORSE
    if abs(lead) <= margin * by_repeat.std(ddof=1):
        kind = VerdictKind.SAME
    return Verdict(kind, lead, float(leads[-1].mean()), max(baseline), _race(ours, baseline))


def _race(picked: dict[int, Floats], random: dict[int, Floats]) -> Race:
    """The race to where the lower of the two curves ends, which both have reached: nothing is extrapolated."""
    level = float(min(curve[max(curve)].mean() for curve in (picked, random)))

    def labels_taken(curve: dict[int, Floats]) -> int:
        return round(labels_to_reach(list(curve), [f1.mean() for f1 in curve.values()], level) or 0)

    return Race(level, labels_taken(picked), labels_taken(random))


def _f1_by_labels(points: list[Point], series: Series) -> dict[int, Floats]:
    """One series' F1 in each repeat, (n_repeats,), by the number of labels."""
    column = MEASURES.index("f1")
    return {point.labels: point.repeats[:, column] for point in points if point.series == series}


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


def _ladder(ends: dict[int, int]) -> list[tuple[int, int]]:
    """The first 16 rounds, then the 24th, 32nd, 48th, 64th and so on, and the last."""
    rounds = list(ends.items())
    rungs = set(range(1, 17))
    for doublings in range(len(rounds).bit_length()):
        rungs |= {24 << doublings, 32 << doublings}
    return [end for place, end in enumerate(rounds, start=1) if place in rungs or place == len(rounds)]
