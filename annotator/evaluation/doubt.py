"""Which labels a model disagrees with most."""

import numpy as np
from scipy.special import logit

from annotator.arrays import Bools, Floats

SHORTNESS = 0.5
SURPRISE = 0.25
SURELY_MISSING = 0.8
SURELY_WRONG = 0.003
"""With these two bars, benchmarks/finishing.py lists about half of the spoiled labels, among as many good ones."""
_EDGE = 1e-4
_LEAST_VARIANCE = 0.4


def doubts(held_out: Floats, labels: Bools) -> Floats:
    """How doubtful each label is, (n_labelled,), from out-of-sample probabilities (n_labelled, n_keywords).

    Three signs add up: a likely keyword that is absent, an unlikely one that is present, and a short label where
    labels are much of a length. A keyword's only example surprises nobody.
    """
    absent, present = _extremes(held_out, labels)
    lengths = labels.sum(axis=1)
    shortness = -lengths / max(lengths.var() if len(lengths) else 0, _LEAST_VARIANCE)
    return logit(absent) - SURPRISE * np.log(present) + SHORTNESS * shortness


def are_doubtful(held_out: Floats, labels: Bools) -> Bools:
    """Which labels, (n_labelled,), lack a keyword that is very likely, or have one that is very unlikely."""
    absent, present = _extremes(held_out, labels)
    return (absent >= SURELY_MISSING) | (present < SURELY_WRONG)


def _extremes(held_out: Floats, labels: Bools) -> tuple[Floats, Floats]:
    """For each label, the chance of the likeliest keyword that it lacks, and of the least likely one that it has."""
    chances = held_out.clip(_EDGE, 1 - _EDGE)
    absent = np.where(labels, 0, chances).max(axis=1, initial=_EDGE)
    present = np.where(labels & (labels.sum(axis=0) > 1), chances, 1).min(axis=1, initial=1)
    return absent, present
