"""Which photos to label next. A live round and a simulated one both come from `choose`."""

from dataclasses import replace

import numpy as np

from annotator.arrays import Indices, at_most, indices, without
from annotator.errors import AnnotatorError
from annotator.selection.covering import coverage, diverse
from annotator.selection.doubts import most_errors
from annotator.selection.geometry import coreset, typiclust
from annotator.selection.paper import at_random, least_confident, least_confident_near_targets
from annotator.selection.pool import Pool, Strategy
from annotator.selection.uncertainty import badge, entropy, margin

STRATEGIES: dict[str, Strategy] = {
    "diverse": diverse,
    "paper": least_confident_near_targets,
    "random": at_random,
    "uncertainty": least_confident,
    "coverage": coverage,
    "errors": most_errors,
    "margin": margin,
    "entropy": entropy,
    "coreset": coreset,
    "badge": badge,
    "typiclust": typiclust,
}
MAX_CANDIDATES = 4500
MAX_TARGETS = 3000
_FEWEST_TARGETS = 100
_SCREENED_TARGETS = 1000
_SCREENING_LABELS = 3000
_MOST_COMPARISONS = 7_500_000
"""Each target is compared with every labelled photo, so thousands of labels make the sample of targets smaller."""


def choose(strategy: Strategy, pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """Up to `count` distinct candidates. Of a large pool, the strategy sees a fresh sample each round."""
    count = min(count, len(pool.candidates))
    if count == 0:
        return indices()
    candidates = at_most(max(MAX_CANDIDATES, count), pool.candidates, rng)
    sample = replace(pool, candidates=candidates, targets=_some_targets(pool, rng))
    picked = indices(strategy(sample, count, rng))
    if len(picked) != count or len(np.intersect1d(picked, candidates)) != count:
        raise AnnotatorError(f"A strategy must return {count} different photos out of pool.candidates.")
    return picked


def pick_round(
    strategy: Strategy, pool: Pool, size: int, check_count: int, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """A round's picks, and its check photos: those are drawn evenly from the targets, to measure the strategy by."""
    checks = at_most(min(check_count, len(pool.candidates) // 2), np.intersect1d(pool.candidates, pool.targets), rng)
    rest = replace(pool, candidates=without(pool.candidates, checks))
    return choose(strategy, rest, size - len(checks), rng), checks


def few_checks(round_size: int) -> int:
    """The check photos of a teaching round, outside a study."""
    return max(1, round_size // 20)


def _some_targets(pool: Pool, rng: np.random.Generator) -> Indices:
    """As many targets as can be compared with every labelled photo.

    Where those are few, they are the ones that a sample of the labels covers least: the others would not be picked for.
    """
    labelled = pool.model.photos
    affordable = max(_FEWEST_TARGETS, _MOST_COMPARISONS // max(len(labelled), 1))
    if affordable >= _SCREENED_TARGETS:
        return at_most(min(MAX_TARGETS, affordable), pool.targets, rng)
    targets = at_most(_SCREENED_TARGETS, pool.targets, rng)
    nearest = pool.model.features.cosines(targets, at_most(_SCREENING_LABELS, labelled, rng)).max(axis=1)
    return targets[np.argsort(nearest)[:affordable]]
