"""Pick a batch that resembles the targets which nothing labelled resembles yet."""

import heapq

import numpy as np

from annotator.arrays import Floats, Indices, in_blocks
from annotator.selection.pool import Pool

SHARPNESS = 3.0
MOST_PAIRS = 3_600_000
"""Of a candidate and a target. Past this the candidates are sampled, which costs no F1; sampling targets does."""


def diverse(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The paper's two signals, uncertainty and likeness to the targets, made aware of the batch."""
    return _cover(pool, 2 - pool.model.confidence(pool.targets), count, rng)


def coverage(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """`diverse` without uncertainty, to show what that adds."""
    return _cover(pool, np.ones(len(pool.targets)), count, rng)


def _kernel(cosines: Floats) -> Floats:
    cosines -= 1
    cosines *= SHARPNESS
    return np.exp(cosines, out=cosines)


def _cover(pool: Pool, weights: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Greedily maximise the sum over targets t of weights(t) * the largest kernel from t to a known photo."""
    features = pool.model.features
    weights = weights.astype(np.float32)
    candidates = rng.permutation(pool.candidates)[: max(4 * count, MOST_PAIRS // max(len(pool.targets), 1))]
    known = np.concatenate([pool.model.photos, pool.pending])
    nearest = in_blocks(
        lambda targets: features.cosines(targets, known).max(axis=1, initial=-np.inf), pool.targets, len(known)
    )
    cover = _kernel(nearest)
    likeness = _kernel(features.cosines(candidates, pool.targets))  # (n_candidates, n_targets)

    def gain(rows: Floats) -> Floats:
        excess = rows - cover
        return np.maximum(excess, 0, out=excess) @ weights

    # Gains only fall, so a stale one is an upper bound: refresh the best until it stays on top.
    heap = [(-bound, row) for row, bound in enumerate(gain(likeness).tolist())]
    heapq.heapify(heap)
    picked: list[int] = []
    while len(picked) < count:
        _, row = heapq.heappop(heap)
        fresh = -float(gain(likeness[row]))
        if heap and fresh > heap[0][0]:
            heapq.heappush(heap, (fresh, row))
        else:
            picked.append(row)
            np.maximum(cover, likeness[row], out=cover)
    return candidates[picked]
