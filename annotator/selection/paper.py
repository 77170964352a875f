"""The strategies of Jin, Chai & Si (2004), section 3.3, and their baseline."""

import numpy as np
from scipy.special import logsumexp

from annotator.arrays import Indices
from annotator.selection.pool import Pool


def at_random(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """Photos drawn at random: the baseline."""
    return rng.choice(pool.candidates, count, replace=False)


def least_confident(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The photos that the model is least sure of. Ties fall at random."""
    candidates = rng.permutation(pool.candidates)
    return candidates[np.argsort(pool.model.confidence(candidates), kind="stable")[:count]]


def least_confident_near_targets(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The least sure photos, and among equals those most like the targets.

    This is the paper's refined strategy: ties go to the largest mean, over the targets, of p(photo | target).
    """
    candidates = rng.permutation(pool.candidates)
    log_likelihood = pool.model.features.log_likelihood(candidates, pool.targets)
    # The paper's pool and targets never overlap. Ours may, and a photo's likeness to itself would drown the rest.
    log_likelihood[candidates[:, None] == pool.targets] = -np.inf
    likeness = logsumexp(log_likelihood, axis=1)
    return candidates[np.lexsort((-likeness, pool.model.confidence(candidates)))[:count]]
