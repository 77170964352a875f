"""The measures of Viitaniemi & Laaksonen (2005), section 2. Both matrices are (n_photos, n_keywords)."""

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.models.thresholds import entropy


def _worth(truth: Bools) -> Floats:
    """Eq. 2: what predicting each cell adds to the normalised score. Photos with no keyword, or all, are left out."""
    lengths = truth.sum(axis=1, keepdims=True)
    counted = (lengths > 0) & (lengths < truth.shape[1])
    worth = np.where(truth, 1 / np.maximum(lengths, 1), -1 / np.maximum(truth.shape[1] - lengths, 1))
    return worth * counted / max(counted.sum(), 1)


def normalised_score(truth: Bools, predicted: Bools) -> float:
    return float(_worth(truth)[predicted].sum())


def prior_score(truth: Bools, training: Bools) -> float:
    """The best normalised score of giving every photo the n commonest training keywords, over all n."""
    commonest = np.argsort(-training.sum(axis=0), kind="stable")
    return float(_worth(truth).sum(axis=0)[commonest].cumsum().max(initial=0))


def annotation_entropy(truth: Bools) -> float:
    """In bits: the most that DTMI can be."""
    return float(entropy(truth.mean(axis=0)).sum())


def signed_information(truth: Bools, predicted: Bools) -> Floats:
    """Each keyword's mutual information in bits, negative where predicting it makes it less likely.

    Their sum is DTMI (Eq. 11-12), and the sum of the positive ones is DTMI0 (Eq. 8-9).
    """
    share = predicted.mean(axis=0)
    among_given, among_rest = (
        (truth & side).sum(axis=0) / np.maximum(side.sum(axis=0), 1) for side in (predicted, ~predicted)
    )
    information = entropy(truth.mean(axis=0)) - share * entropy(among_given) - (1 - share) * entropy(among_rest)
    return np.where(among_given >= among_rest, information, -information)
