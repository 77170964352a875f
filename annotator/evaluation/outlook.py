"""How good a model's keywords are on a small random test, and how far that figure can be trusted."""

from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats

_RESAMPLES = 400


class Estimate(NamedTuple):
    """A value with its 90% interval."""

    value: float
    low: float
    high: float


class Outlook(NamedTuple):
    """Precision, recall and gain over photo-keyword pairs, which a small test does not inflate."""

    right: Estimate
    found: Estimate
    gain: Estimate
    """In the harmonic mean of the two, since the earlier model."""


def outlook(truth: Bools, now: Bools, earlier: Bools, rng: np.random.Generator) -> Outlook:
    """Estimate quality by resampling the test photos, alike for both models. Arrays are (n_photos, n_keywords)."""
    # The first row is the test as it is. The others have half a hit and half a miss more, so that no interval is empty.
    weights = np.vstack([np.ones(len(truth)), rng.dirichlet(np.ones(len(truth)), _RESAMPLES) * len(truth)])
    extra_hit, extra_miss = np.pad(rng.gamma(0.5, size=(2, _RESAMPLES)), ((0, 0), (1, 0)))

    def share(hits: Bools, of: Bools) -> Floats:
        hit_count = weights @ hits.sum(axis=1) + extra_hit
        total = weights @ of.sum(axis=1) + extra_hit + extra_miss
        return hit_count / np.maximum(total, 1e-9)

    def f1(given: Bools) -> Floats:
        return share(np.tile(given & truth, 2), np.hstack([given, truth]))

    return Outlook(
        right=_estimate(share(now & truth, now)),
        found=_estimate(share(now & truth, truth)),
        gain=_estimate(f1(now) - f1(earlier)),
    )


def _estimate(values: Floats) -> Estimate:
    """The first value, which is the test's own, with the interval of all of them."""
    low, high = np.quantile(values, [0.05, 0.95]).tolist()
    return Estimate(float(values[0]), low, high)
