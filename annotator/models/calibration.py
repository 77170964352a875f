"""From a detector's score to a probability: one logistic regression, pooled over the keywords."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from annotator.arrays import Bools, Floats

# Where the weights start, and are drawn back to while labels are few. `python -m benchmarks.calibration` fits them.
START = np.array([-6.95, 8.13, -0.02, -0.79, 0.0, 1.08, -0.45])
START_WITH_TEXT = np.array([-0.63, 3.72, -0.77, 1.14, -0.29, 0.34, -0.13, 1.37, -0.25])
PULL = 3.0
_PLAUSIBLE_SCORE = 0.03
_THINNING = 10


class Evidence(NamedTuple):
    """What is known about some photos and every keyword. The arrays broadcast to (n_photos, n_keywords)."""

    scores: Floats
    rivalry: Floats
    examples: Floats
    """How many other photos are known to have the keyword."""
    labelled: int
    text: Floats | None

    def terms(self) -> list[Floats | float]:
        """The regression's inputs, in the order of the weights."""
        root = np.sqrt(np.maximum(self.scores, 0)) + np.minimum(self.scores, 0)
        commonness = np.log(self.examples + 0.5)
        size = float(np.log1p(self.labelled))
        terms: list[Floats | float] = [1.0, root, commonness, commonness * root, size, size * root, self.rivalry]
        return terms if self.text is None else [*terms, self.text, commonness * self.text]

    def probabilities(self, weights: Floats) -> Floats:
        odds = sum(weight * term for weight, term in zip(weights.tolist(), self.terms(), strict=True))
        return expit(odds) * (self.examples > 0) if self.text is None else expit(odds)


def rivalry(scores: Floats) -> Floats:
    """How strongly a photo's other keywords score. A label has only so many, so they compete."""
    strength = np.maximum(scores, 0) ** 2
    return np.log(strength.sum(axis=1, keepdims=True) - strength + 0.3)


def calibrate(held_out: Evidence, labels: Bools) -> Floats:
    """The weights that turn held-out evidence into the probabilities of `labels` (n_photos, n_keywords).

    A keyword's only example is left out: keywords come into being by being used, so it would always be a hit.
    """
    usable = held_out.examples > 0
    plausible = labels | (held_out.scores > _PLAUSIBLE_SCORE)
    # In a large table nearly all pairs are plain misses, so one in ten stands for them.
    step = _THINNING if usable.sum() > 50_000 else 1
    photo_count, keyword_count = labels.shape
    is_sampled = np.add.outer(np.arange(photo_count), np.arange(keyword_count)) % step == 0
    kept = usable & (plausible | is_sampled)
    text = None if held_out.text is None else held_out.text[kept]
    pairs = Evidence(held_out.scores[kept], held_out.rivalry[kept], held_out.examples[kept], held_out.labelled, text)
    start = START if text is None else START_WITH_TEXT
    terms = np.column_stack(np.broadcast_arrays(*pairs.terms()))
    counts = np.where(plausible, 1, step)[kept]
    return logistic(terms, labels[kept], counts, start)


def logistic(terms: Floats, outcomes: Bools, counts: Floats, start: Floats, pull: float = PULL) -> Floats:
    """Newton's method with a Gaussian prior around `start`, which scikit-learn's regression cannot express."""

    def loss(weights: Floats) -> float:
        odds = terms @ weights
        return float(counts @ (np.logaddexp(0, odds) - outcomes * odds) + pull / 2 * np.sum((weights - start) ** 2))

    weights = start
    least = loss(start)
    for _ in range(50):
        chances = expit(terms @ weights)
        slope = terms.T @ (counts * (chances - outcomes)) + pull * (weights - start)
        curvature = (terms.T * (counts * chances * (1 - chances))) @ terms + pull * np.eye(len(start))
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-6:
            break
        while (lower := loss(weights - step)) > least:
            step /= 2
        weights = weights - step
        least = lower
    return weights
