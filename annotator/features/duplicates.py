"""Find near-identical photos without comparing every pair."""

from collections.abc import Iterator

import numpy as np
import scipy  # loads its slow parts only when they are used

from annotator.arrays import Floats, Indices
from annotator.features.vectors import Features

SAME_SUBJECT = 0.85
SAME_LAYOUT = 0.8
SAME_WITHOUT_LAYOUT = 0.96
"""Bounds on cosines. Vectors alone take two sunsets for one. docs/reference/method.md has the error rates."""
_TREES = 8
_LEAF_SIZE = 512
_AXES = 64
_FEWEST_SKETCHED = 2000


def near_duplicates(features: Features, layouts: Floats, rng: np.random.Generator) -> Indices:
    """A group number for each photo, from its features and a unit row of `layouts`, which may be NaN.

    Photos share a group if both are alike, directly or through others. Only photos in one leaf
    of a random projection tree are compared, which takes n log n time and misses a pair now and then.
    """
    rows = np.arange(len(features))
    groups = rows
    sketches = _sketches(features, rng)
    for _ in range(_TREES if len(rows) > _LEAF_SIZE else 1):
        links = np.hstack([_close_pairs(features, layouts, leaf) for leaf in _leaves(sketches, rows, rng)])
        graph = scipy.sparse.coo_array((np.ones(links.shape[1], bool), tuple(groups[links])), shape=(len(rows),) * 2)
        _, merged = scipy.sparse.csgraph.connected_components(graph, directed=False)
        groups = merged[groups].astype(np.intp)
    return groups


def _sketches(features: Features, rng: np.random.Generator) -> Floats:
    """The vectors on their main axes alone. That is enough to split them by, and far quicker."""
    if len(features) <= _FEWEST_SKETCHED or sum(features.widths) <= _AXES:
        return features.rows(slice(None))
    sample = features.rows(rng.choice(len(features), _FEWEST_SKETCHED, replace=False))
    _, axes = np.linalg.eigh(sample.T @ sample)
    return features.along(axes[:, -_AXES:].T)


def _leaves(vectors: Floats, rows: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    """The rows in small sets, halved again and again along the line between two of them."""
    if len(rows) <= _LEAF_SIZE:
        yield rows
        return
    one, other = vectors[rng.choice(rows, 2, replace=False)]
    positions = vectors[rows] @ (one - other)
    for half in np.array_split(rows[np.argsort(positions)], 2):
        yield from _leaves(vectors, half, rng)


def _close_pairs(features: Features, layouts: Floats, rows: Indices) -> Indices:
    """The pairs of these rows that are near-identical, (2, n_pairs)."""
    by_subject = _cosines(features.rows(rows))
    by_layout = _cosines(layouts[rows])
    is_close = (by_subject >= SAME_SUBJECT) & (by_layout >= SAME_LAYOUT)
    is_close |= np.isnan(by_layout) & (by_subject >= SAME_WITHOUT_LAYOUT)
    return rows[np.argwhere(np.triu(is_close, 1)).T]


def _cosines(vectors: Floats) -> Floats:
    return vectors @ vectors.T
