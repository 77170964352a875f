"""The one rule by which open pairs become guesses."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.models.probabilities import Probabilities

LOWEST_CUT = 0.5


@dataclass(frozen=True)
class Guesses:
    """The open pairs above a cut, but for the keywords that only people give."""

    cut: float
    is_guessable: Bools
    """(n_keywords,)"""

    @classmethod
    def at_precision(cls, sample: Probabilities, precision: float, is_guessable: Bools) -> "Guesses":
        """As many as are expected to be right at this rate, in the collection that the sample stands for."""
        likely = sample.values[cls(LOWEST_CUT, is_guessable).among(sample)]
        return cls(cuts_for(likely, np.array([precision])).item(), is_guessable)

    def among(self, pairs: Probabilities) -> Bools:
        """Which pairs are guesses, (n_photos, n_keywords)."""
        return pairs.is_open & self.is_guessable & (pairs.values > self.cut)

    def errors(self, pairs: Probabilities) -> Floats:
        """Each pair's chance of being a wrong guess or a missing keyword, (n_photos, n_keywords)."""
        return np.where(self.among(pairs), 1 - pairs.values, pairs.values * pairs.is_open)


def cuts_for(likely: Floats, precisions: Floats) -> Floats:
    """For each precision, the cut that takes these probabilities from the top while their mean stays at it.

    A cut lies midway between the last that is taken and the next, so that rounding moves no pair across it.
    """
    values, counts = np.unique(likely.astype(float), return_counts=True)
    values = values[::-1]
    counts = counts[::-1]
    means = np.cumsum(values * counts) / np.cumsum(counts)
    taken = np.searchsorted(-means, -precisions, side="right")
    bounds = np.hstack([1, values, LOWEST_CUT])
    midway = (bounds[taken] + bounds[taken + 1]) / 2
    return np.where(taken == len(values), LOWEST_CUT, midway)
