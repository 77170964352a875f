"""The retrieval measures of Jin, Chai & Si (2004), section 4.1. Both matrices are (n_photos, n_keywords)."""

from typing import NamedTuple

import numpy as np
import scipy  # loads its slow parts only when they are used

from annotator.arrays import Bools, Floats


class RetrievalQuality(NamedTuple):
    precision: float
    recall: float
    f1: float
    ret_query: int


def per_keyword(truth: Bools, predicted: Bools) -> tuple[Floats, Floats]:
    """Precision and recall of each keyword. One that is never predicted has precision 0."""
    hits = (truth & predicted).sum(axis=0)
    return hits / np.maximum(predicted.sum(axis=0), 1), hits / np.maximum(truth.sum(axis=0), 1)


def quality(truth: Bools, predicted: Bools) -> RetrievalQuality:
    """Means over the keywords that occur in `truth`; F1 is the harmonic mean of the two means."""
    present = truth.any(axis=0)
    precisions, recalls = per_keyword(truth[:, present], predicted[:, present])
    if not recalls.any():
        return RetrievalQuality(0.0, 0.0, 0.0, 0)
    precision = float(precisions.mean())
    recall = float(recalls.mean())
    return RetrievalQuality(
        precision, recall, 2 * precision * recall / (precision + recall), int(np.count_nonzero(recalls))
    )


def pair_f1(truth: Bools, predicted: Bools) -> float:
    """F1 over all pairs of a photo and a keyword, so that a common keyword counts for more than a rare one."""
    return float(2 * (predicted & truth).sum() / max(predicted.sum() + truth.sum(), 1))


def mean_average_precision(truth: Bools, scores: Floats) -> float:
    """The mean over keywords of the precision at each true photo's rank. Tied photos share their last rank."""
    retrieved = scipy.stats.rankdata(-scores, "max", axis=0)
    hits = scipy.stats.rankdata(np.where(truth, retrieved, np.inf), "max", axis=0)
    precisions = np.where(truth, hits / retrieved, 0)
    return float(np.mean(precisions.sum(axis=0) / np.maximum(truth.sum(axis=0), 1)))


def pair_quality(truth: Bools, predicted: Bools, queries: int = 100) -> RetrievalQuality:
    """Section 4.3: two-word queries, the pairs that are most frequent in `truth`."""
    together = np.triu(truth.T.astype(np.float32) @ truth, k=1)
    commonest = np.argsort(-together, axis=None, kind="stable")[:queries]
    occurring = commonest[together.ravel()[commonest] > 0]
    first, second = np.unravel_index(occurring, together.shape)
    return quality(truth[:, first] & truth[:, second], predicted[:, first] & predicted[:, second])
