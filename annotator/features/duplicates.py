"""Find near-identical photos by their vectors, without comparing every pair."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from annotator.arrays import Floats, Indices

NEAR_IDENTICAL = 0.92
"""The cosine from which two photos are shots of one scene. docs/method.md has its error rates."""
_TREES = 8
_LEAF_SIZE = 512


def near_duplicates(vectors: Floats, rng: np.random.Generator, least: float = NEAR_IDENTICAL) -> Indices:
    """A group number for each of some unit vectors, (n_photos, n_dimensions) -> (n_photos,).

    Photos share a group if cosines of `least` or more link them, directly or through others. Only photos in one leaf
    of a random projection tree are compared, which takes n log n time and misses a pair now and then.
    """
    rows = np.arange(len(vectors))
    groups = rows
    for _ in range(_TREES if len(rows) > _LEAF_SIZE else 1):
        links = np.hstack([_close_pairs(vectors, leaf, least) for leaf in _leaves(vectors, rows, rng)])
        graph = coo_array((np.ones(links.shape[1], bool), tuple(groups[links])), shape=(len(rows), len(rows)))
        _, merged = connected_components(graph, directed=False)
        groups = merged[groups].astype(np.intp)
    return groups


def _leaves(vectors: Floats, rows: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    """The rows in small sets, halved again and again along the line between two of them."""
    if len(rows) <= _LEAF_SIZE:
        yield rows
        return
    one, other = vectors[rng.choice(rows, 2, replace=False)]
    blocks = np.array_split(rows, len(rows) // _LEAF_SIZE)  # a copy of all the vectors may not fit in memory
    positions = np.concatenate([vectors[block] @ (one - other) for block in blocks])
    for half in np.array_split(rows[np.argsort(positions)], 2):
        yield from _leaves(vectors, half, rng)


def _close_pairs(vectors: Floats, rows: Indices, least: float) -> Indices:
    """The pairs of these rows whose cosine is at least `least`, (2, n_pairs)."""
    leaf = vectors[rows]
    return rows[np.argwhere(np.triu(leaf @ leaf.T >= least, 1)).T]
