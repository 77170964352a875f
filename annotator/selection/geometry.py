"""Baselines that look only at the photos' vectors, so several keywords a photo change nothing in them."""

import warnings

import numpy as np

from annotator.arrays import Floats, Indices, in_blocks
from annotator.selection.pool import Pool

MOST_CLUSTERS = 500
NEIGHBOURS = 20


def coreset(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """Again and again, the photo farthest from all that are labelled or picked. Sener & Savarese (2018), Algorithm 1.

    This is their k-Center-Greedy, without the integer program. Between unit vectors, farthest is least cosine.
    """
    features = pool.model.features
    candidates = rng.permutation(pool.candidates)
    known = np.concatenate([pool.model.photos, pool.pending])
    nearest = in_blocks(lambda rows: features.cosines(rows, known).max(axis=1, initial=-np.inf), candidates, len(known))
    vectors = features.rows(candidates)
    picked = []
    for _ in range(count):
        farthest = int(nearest.argmin())
        picked.append(farthest)
        nearest = np.maximum(nearest, vectors @ vectors[farthest])
        nearest[farthest] = np.inf
    return candidates[picked]


def typiclust(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The most typical photo of each large cluster that has no label. Hacohen, Dekel & Weinshall (2022), Algorithm 1.

    As in their appendix, the clusters are limited in number, and each pick is from the largest of those with the
    fewest labels. They also drop clusters of under 5 photos; we do not, since a small pool has few others.
    """
    known = np.concatenate([pool.model.photos, pool.pending])
    photos = np.concatenate([known, pool.candidates])
    vectors = pool.model.features.rows(photos).astype(float)
    cluster_of = clusters(vectors, min(len(known) + count, MOST_CLUSTERS), rng)
    sizes = np.bincount(cluster_of)
    is_free = np.arange(len(photos)) >= len(known)
    picked = []
    for _ in range(count):
        taken = np.bincount(cluster_of[~is_free], minlength=len(sizes))
        cluster = np.lexsort((-sizes, taken, taken == sizes))[0]
        members = np.flatnonzero(cluster_of == cluster)
        spread = np.where(is_free[members], _distance_to_neighbours(vectors[members]), np.inf)
        most_typical = members[spread.argmin()]
        picked.append(most_typical)
        is_free[most_typical] = False
    return photos[picked]


def clusters(vectors: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Each vector's cluster by k-means, (n_vectors,)."""
    from sklearn.cluster import KMeans  # slow to import, and only this strategy needs it
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # copies leave clusters empty
        return np.asarray(KMeans(count, n_init=1, random_state=rng.integers(2**31)).fit_predict(vectors), np.intp)


def _distance_to_neighbours(vectors: Floats) -> Floats:
    """Each unit vector's mean distance to its nearest others: the inverse of Eq. 4's typicality, (n_vectors,)."""
    distances = np.sqrt(np.maximum(2 - 2 * vectors @ vectors.T, 0))
    nearest = np.sort(distances, axis=1)[:, 1 : NEIGHBOURS + 1]
    return nearest.sum(axis=1) / max(nearest.shape[1], 1)
