"""Pick the photos that the model is most in doubt of."""

import numpy as np

from annotator.arrays import Floats, Indices
from annotator.selection.costs import expected_label_seconds
from annotator.selection.pool import Pool

MISSING_WEIGHT = 1.25
"""Finding a missing keyword raises an F1 of F by 2 - F, where dropping a wrong one raises it by F. This is for 0.75."""


def worth(chances: Floats) -> Floats:
    """What answering each pair is worth: its expected error, with a missing keyword counting more than a wrong one."""
    return np.where(chances < 0.5, MISSING_WEIGHT * chances, (2 - MISSING_WEIGHT) * (1 - chances))


def most_errors(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The photos whose guesses have the most expected errors, for the time that their labels take."""
    candidates = rng.permutation(pool.candidates)
    chances = pool.probabilities(candidates)
    rates = worth(chances).sum(axis=1) / expected_label_seconds(chances)
    return candidates[np.argsort(-rates, kind="stable")[:count]]
