"""Sum up a learning curve, and compare two strategies over the same seeds."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads its slow parts only when they are used
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimate:
    """A mean over seeds with its 95% interval, which one seed does not give."""

    mean: float
    interval: tuple[float, float] | None


def mean_over_seeds(values: ArrayLike) -> Estimate:
    """The mean of `values` (n_seeds,), with Student's t interval."""
    values = np.asarray(values, float)
    mean = float(values.mean())
    if len(values) < 2:
        return Estimate(mean, None)
    margin = float(scipy.stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values)))
    return Estimate(mean, (mean - margin, mean + margin))


def paired_difference(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """How far `ours` is above `theirs`. Both are (n_seeds,), with the same seeds in the same order."""
    return mean_over_seeds(np.subtract(ours, theirs))


def curve_area(labels: ArrayLike, values: ArrayLike) -> float:
    """The area under a learning curve over its width: its mean height. That of a single point is its value."""
    labels = np.asarray(labels, float)
    values = np.asarray(values, float)
    width = labels[-1] - labels[0]
    return float(np.trapezoid(values, labels) / width if width else values[0])


def labels_to_reach(labels: ArrayLike, values: ArrayLike, level: float) -> float | None:
    """The labels at which a learning curve, straight between its points, first reaches `level`; None if never."""
    labels = np.asarray(labels, float)
    values = np.asarray(values, float)
    reached = np.flatnonzero(values >= level)
    if not len(reached):
        return None
    crossing = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.interp(level, values[crossing], labels[crossing]))
