"""How good a model's keywords are on a small random test, and how far that figure can be trusted."""

from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats

_RESAMPLES = 400


class Estimate(NamedTuple):
    """With a 90% interval."""

    value: float
    low: float
    high: float


class Outlook(NamedTuple):
    """Over photo-keyword pairs: unlike a mean over keywords, that is not inflated by a small test."""

    right: Estimate
    found: Estimate
    gain: Estimate
    """In the harmonic mean of the two, since the earlier model."""


def outlook(truth: Bools, now: Bools, earlier: Bools, rng: np.random.Generator) -> Outlook:
    """By resampling the test photos, the same for both models. All three are (n_photos, n_keywords)."""
    # The first row is the test as it is. The others have half a hit and half a miss more, so that no interval is empty.
    weights = np.vstack([np.ones(len(truth)), rng.dirichlet(np.ones(len(truth)), _RESAMPLES) * len(truth)])
    extra_hit, extra_miss = np.pad(rng.gamma(0.5, size=(2, _RESAMPLES)), ((0, 0), (1, 0)))

    def share(hits: Bools, of: Bools) -> Floats:
        return (weights @ hits.sum(axis=1) + extra_hit) / np.maximum(
            weights @ of.sum(axis=1) + extra_hit + extra_miss, 1e-9
        )

    def f1(given: Bools) -> Floats:
        return share(np.tile(given & truth, 2), np.hstack([given, truth]))

    measures = (share(now & truth, now), share(now & truth, truth), f1(now) - f1(earlier))
    return Outlook(*(Estimate(float(values[0]), *np.quantile(values, [0.05, 0.95]).tolist()) for values in measures))
