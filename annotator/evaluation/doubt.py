"""Which labels a model disagrees with most."""

import numpy as np

from annotator.arrays import Bools, Floats

PER_KEYWORD, UNLIKELY = 0.1, 0.0


def doubts(held_out: Floats, labels: Bools) -> Floats:
    """From out-of-sample probabilities (n_labelled, n_keywords), how likely each label is to be wrong."""
    missing = np.where(labels, 0, held_out).max(axis=1, initial=0)
    return missing - PER_KEYWORD * labels.sum(axis=1)
