"""Which work removes the most expected errors a second. The app and `effort` both ask here."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng
from annotator.features.vectors import Features
from annotator.selection.costs import LOOK_SECONDS, TILE_SECONDS, Pace, expected_label_seconds
from annotator.selection.doubts import expected_errors, worth

FEWEST_TILES = 8
MOST_TILES = 24
FIRST_LABELS = 40
"""Before this many, the probabilities are too rough to choose by."""
LEARNING = 0.07
"""The expected errors fall as labels ** -LEARNING, which gives what one more label teaches."""
DOUBTS_TEACH = 0.9
"""What a photo that was picked for its errors teaches, as a share of what one picked to teach does."""
MOST_UNCOVERED = 0.15
_COVER_SAMPLE = 500
_NEIGHBOURHOOD = 0.02


class WorkKind(StrEnum):
    TEACH = "teach"
    """A round from the project's strategy."""
    DOUBTS = "doubts"
    """A round from the strategy `errors`."""
    PAGE = "page"
    """One keyword's most doubtful photos."""


@dataclass(frozen=True)
class Situation:
    """What the choice rests on. In a large collection, its rows may be a sample of the photos."""

    chances: Floats
    """(n_photos, n_keywords), with each answered pair at 0 or 1."""
    is_offerable: Bools
    """(n_photos,): whether a round could have the photo."""
    labelled: int
    uncovered: float = 0.0
    """See `uncovered_share`."""
    scale: float = 1.0
    """How many photos each row stands for."""


@dataclass(frozen=True)
class Step:
    """A round or a page, with what it is expected to bring and to take."""

    kind: WorkKind
    errors: float
    """Those that it removes, by its answers and by what the model learns from them."""
    seconds: float
    keyword: int | None = None
    """A page's column."""

    @property
    def rate(self) -> float:
        return self.errors / self.seconds


def next_step(situation: Situation, round_size: int, pace: Pace) -> Step | None:
    """The best work to do next. None once there is no photo to label and no pair in doubt."""
    steps = _rounds(situation, round_size, pace)
    if steps and (situation.labelled < FIRST_LABELS or situation.uncovered > MOST_UNCOVERED):
        return steps[0]
    if situation.chances.size and (page := _best_page(situation, pace)).errors > 0:
        steps.append(page)
    return max(steps, key=lambda step: step.rate, default=None)


def page_of(chances: Floats) -> Indices:
    """Which of one keyword's open pairs (n_pairs,) make its page, most doubtful first.

    A page ends early where its further tiles would not be worth their time.
    """
    worths = worth(chances)
    order = np.argsort(-worths, kind="stable")[:MOST_TILES]
    return order[: _page_sizes(worths[order, None])[0]] if len(order) else order


def uncovered_share(features: Features, unlabelled: Indices, labelled: Indices) -> float:
    """The share of unlabelled photos that are far less like any labelled photo than like their own neighbours."""
    sample = at_most(_COVER_SAMPLE, unlabelled, fixed_rng())
    if len(sample) * _NEIGHBOURHOOD < 2 or not len(labelled):
        return 0.0
    neighbours = np.quantile(features.cosines(sample, sample), 1 - _NEIGHBOURHOOD, axis=1)
    nearest_label = features.cosines(sample, labelled).max(axis=1)
    return float(np.mean(nearest_label < neighbours / 2))


def _rounds(situation: Situation, round_size: int, pace: Pace) -> list[Step]:
    """A teaching round and a round of doubts; neither if no photo is left for one."""
    chances = situation.chances[situation.is_offerable]
    if not len(chances):
        return []
    size = min(round_size, len(chances))
    errors = worth(chances).sum(axis=1)
    seconds = pace.labels * expected_label_seconds(chances)
    all_errors = situation.scale * float(expected_errors(situation.chances).sum())
    taught = LEARNING * all_errors / (situation.labelled + round_size)
    doubtful = np.argsort(-errors / seconds)[:size]
    return [
        Step(WorkKind.TEACH, size * float(errors.mean() + taught), size * float(seconds.mean())),
        Step(
            WorkKind.DOUBTS,
            float(errors[doubtful].sum() + size * DOUBTS_TEACH * taught),
            float(seconds[doubtful].sum()),
        ),
    ]


def _best_page(situation: Situation, pace: Pace) -> Step:
    tiles = -np.sort(-worth(situation.chances), axis=0)[:MOST_TILES]
    sizes = _page_sizes(tiles)
    errors = tiles.cumsum(axis=0)[sizes - 1, np.arange(len(sizes))]
    seconds = pace.pages * (LOOK_SECONDS + TILE_SECONDS * sizes)
    best = int(np.argmax(errors / seconds))
    return Step(WorkKind.PAGE, float(errors[best]), float(seconds[best]), best)


def _page_sizes(tiles: Floats) -> Indices:
    """From each keyword's best tiles (n_tiles, n_keywords), how many of them give the most worth a second."""
    sizes = np.arange(1, len(tiles) + 1)
    rates = tiles.cumsum(axis=0) / (LOOK_SECONDS + TILE_SECONDS * sizes[:, None])
    fewest = min(FEWEST_TILES, len(tiles))
    return fewest + rates[fewest - 1 :].argmax(axis=0)
