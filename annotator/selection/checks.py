"""Draw photos at random, with known chances, to check the guesses by."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Bools, Floats, Indices, at_most
from annotator.models.calibration import SURE
from annotator.models.guesses import Guesses
from annotator.models.probabilities import Survey, block_size, probabilities_of

EVEN_SHARE = 0.4
"""This share of the chances is spread evenly, since the errors that matter most are those the model is sure of."""


@dataclass(frozen=True)
class Draw:
    """Some photos that were drawn together, with what was claimed for them just then."""

    photos: Indices
    weights: Floats
    """One over each photo's chance of being drawn."""
    heaviest: float
    """The largest weight that any open photo had, drawn or not."""
    claimed: Bools
    """People's keywords and the guesses, (n_photos, n_keywords)."""
    is_sure: Bools
    """The guesses that only a slip could make wrong, (n_photos, n_keywords)."""
    believed: float
    """The errors that the model expected in the photos which were not drawn."""


def draw_checks(survey: Survey, guesses: Guesses, count: int, rng: np.random.Generator) -> Draw:
    """`count` open photos, with more of the chances where errors are expected (Fogliato et al., 2024).

    The survey's sample is always the same, so in a large collection a fresh one is drawn first.
    """
    pairs = survey.sample
    if survey.scale > 1:
        pairs = probabilities_of(survey.model, at_most(block_size(survey.model), survey.open_photos, rng))
    errors = guesses.errors(pairs).sum(axis=1, dtype=float) + 1e-9
    chances = _capped(EVEN_SHARE + (1 - EVEN_SHARE) * errors / errors.mean(), min(count, len(errors)))
    drawn = _systematic(chances, rng)
    claimed = guesses.among(pairs) | (~pairs.is_open & (pairs.values == 1))
    believed = survey.scale * errors.sum() - errors[drawn].sum()
    weights = survey.scale / chances
    is_sure = guesses.among(pairs) & (pairs.values > SURE * (1 - survey.model.fitted.calibrator.slip))
    return Draw(
        pairs.photos[drawn], weights[drawn], float(weights.max()), claimed[drawn], is_sure[drawn], float(believed)
    )


def _capped(sizes: Floats, count: int) -> Floats:
    """Chances that add up to `count`, in proportion to the sizes where that stays below 1."""
    chances = np.zeros(len(sizes))
    is_certain = np.zeros(len(sizes), bool)
    while not is_certain.all():
        chances = np.where(is_certain, 1, sizes * (count - is_certain.sum()) / sizes[~is_certain].sum())
        if (chances <= 1).all():
            return chances
        is_certain = chances >= 1
    return np.ones(len(sizes))


def _systematic(chances: Floats, rng: np.random.Generator) -> Indices:
    """Madow's draw without replacement, in a random order: each place is drawn with just its chance."""
    order = rng.permutation(len(chances))
    steps = np.floor(np.cumsum(chances[order]) + rng.random())
    return order[np.diff(steps, prepend=0) > 0]
