"""Find near-identical photos without comparing every pair."""

from collections.abc import Iterator

import numpy as np
import scipy  # loads its slow parts only when they are used

from annotator.arrays import Floats, Indices

SAME_SUBJECT = 0.85
SAME_LAYOUT = 0.8
SAME_WITHOUT_LAYOUT = 0.96
"""Bounds on cosines. Vectors alone take two sunsets for one. docs/method.md has the error rates."""
_TREES = 8
_LEAF_SIZE = 512
_AXES = 64
_FEWEST_SKETCHED = 2000


def near_duplicates(vectors: Floats, layouts: Floats, rng: np.random.Generator) -> Indices:
    """A group number for each photo, from a unit row of `vectors` and one of `layouts`, which may be NaN.

    Photos share a group if both are alike, directly or through others. Only photos in one leaf
    of a random projection tree are compared, which takes n log n time and misses a pair now and then.
    """
    rows = np.arange(len(vectors))
    groups = rows
    sketches = _sketches(vectors, rng)
    for _ in range(_TREES if len(rows) > _LEAF_SIZE else 1):
        links = np.hstack([_close_pairs(vectors, layouts, leaf) for leaf in _leaves(sketches, rows, rng)])
        graph = scipy.sparse.coo_array((np.ones(links.shape[1], bool), tuple(groups[links])), shape=(len(rows),) * 2)
        _, merged = scipy.sparse.csgraph.connected_components(graph, directed=False)
        groups = merged[groups].astype(np.intp)
    return groups


def _sketches(vectors: Floats, rng: np.random.Generator) -> Floats:
    """The vectors on their main axes alone. That is enough to split them by, and far quicker."""
    if len(vectors) <= _FEWEST_SKETCHED or vectors.shape[1] <= _AXES:
        return vectors
    sample = vectors[rng.choice(len(vectors), _FEWEST_SKETCHED, replace=False)]
    _, axes = np.linalg.eigh(sample.T @ sample)
    return vectors @ axes[:, -_AXES:]


def _leaves(vectors: Floats, rows: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    """The rows in small sets, halved again and again along the line between two of them."""
    if len(rows) <= _LEAF_SIZE:
        yield rows
        return
    one, other = vectors[rng.choice(rows, 2, replace=False)]
    positions = vectors[rows] @ (one - other)
    for half in np.array_split(rows[np.argsort(positions)], 2):
        yield from _leaves(vectors, half, rng)


def _close_pairs(vectors: Floats, layouts: Floats, rows: Indices) -> Indices:
    """The pairs of these rows that are near-identical, (2, n_pairs)."""
    by_subject = _cosines(vectors[rows])
    by_layout = _cosines(layouts[rows])
    is_close = (by_subject >= SAME_SUBJECT) & (by_layout >= SAME_LAYOUT)
    is_close |= np.isnan(by_layout) & (by_subject >= SAME_WITHOUT_LAYOUT)
    return rows[np.argwhere(np.triu(is_close, 1)).T]


def _cosines(vectors: Floats) -> Floats:
    return vectors @ vectors.T
