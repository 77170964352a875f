"""One encoder's vectors of a collection, centred on their mean and scaled to unit length."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.arrays import Floats, Indices, side_by_side
from annotator.errors import AnnotatorError

_ROWS_AT_ONCE = 256
"""So few that they stay in the processor's cache from one step to the next."""
_BLOCKS_A_THREAD = 100


@dataclass(frozen=True)
class Centred:
    """A photo's unit vector is its `values` times its `step`. Its vector was that times its length, plus the mean."""

    values: NDArray[Any]
    """Floats, or a byte a number where they are `packed`, (n_photos, width)."""
    steps: Floats
    lengths: Floats
    """These two are (n_photos, 1)."""
    mean: Floats

    @classmethod
    def of(cls, vectors: ArrayLike, mean: Floats | None = None) -> Self:
        rows = np.array(vectors, dtype=np.float32)
        if rows.ndim != 2 or not np.isfinite(rows).all():
            raise AnnotatorError("Vectors must be a table of finite numbers with one row a photo.")
        if mean is None:
            mean = (rows.sum(axis=0, dtype=float) / max(len(rows), 1)).astype(np.float32)
        rows -= mean
        lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
        rows /= lengths
        return cls(rows, np.ones_like(lengths), lengths, mean)

    @classmethod
    def packed(cls, count: int, mean: Floats, blocks: Iterable[tuple[Indices, Floats]]) -> Self:
        """A table of a quarter of the size, from blocks of rows with their vectors. A cosine moves by about 0.0005.

        A row that no block has is left with a length of 0.
        """
        zeros = np.zeros((count, 1), np.float32)
        table = cls(np.zeros((count, len(mean)), np.int8), steps=zeros, lengths=zeros.copy(), mean=mean)
        for rows, vectors in blocks:
            block = cls.of(vectors, mean)
            steps = np.maximum(np.abs(block.values).max(axis=1, keepdims=True), 1e-12) / 127
            table.values[rows] = np.rint(block.values / steps)
            table.steps[rows] = steps
            table.lengths[rows] = block.lengths
        return table

    def __len__(self) -> int:
        return len(self.values)

    def only(self, photos: Indices) -> Self:
        return replace(self, values=self.values[photos], steps=self.steps[photos], lengths=self.lengths[photos])

    def rows(self, photos: Indices | slice) -> Floats:
        """Unit vectors, (n_photos, width)."""
        return np.multiply(self.values[photos], self.steps[photos], dtype=np.float32)

    def along(self, directions: Floats) -> Floats:
        """Each photo's product with a few directions. (n_directions, width) -> (n_photos, n_directions)."""
        columns = np.ascontiguousarray(directions.T, np.float32)
        products = np.empty((len(self), len(directions)), np.float32)

        def multiply(starts: Indices) -> None:
            for start in starts.tolist():
                block = slice(start, start + _ROWS_AT_ONCE)
                np.matmul(self.values[block].astype(np.float32, copy=False), columns, out=products[block])

        list(side_by_side(multiply, np.arange(0, len(self), _ROWS_AT_ONCE), _BLOCKS_A_THREAD))
        return products * self.steps
