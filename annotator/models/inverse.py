"""The inverse of a large symmetric matrix, kept up to date through small changes."""

import numpy as np

from annotator.arrays import Bools, Floats, Indices

_MOST_PENDING = 32
_BLOCK_CELLS = 1_000_000


class Inverse:
    """It equals base + left @ right.T. Rewriting the base takes longer than a product with it, so changes gather first.

    All its arithmetic is numpy's, since scipy's holds Python's lock, and with it every request.
    """

    def __init__(self, base: Floats) -> None:
        self._base = base
        self._left = self._right = np.zeros((len(base), 0))

    def __matmul__(self, values: Floats) -> Floats:
        return self._base @ values + self._left @ (self._right.T @ values)

    def columns(self, places: Indices) -> Floats:
        return self._base[places].T + self._left @ self._right[places].T

    def diagonal(self, places: Indices) -> Floats:
        return self._base[places, places] + np.einsum("ij,ij->i", self._left[places], self._right[places])

    def add(self, left: Floats, right: Floats) -> None:
        """Add left @ right.T, which must be symmetric."""
        self._left = np.hstack([self._left, left])
        self._right = np.hstack([self._right, right])
        if self._left.shape[1] > _MOST_PENDING:
            self.matrix()

    def clear(self, places: Indices) -> None:
        """Set some rows and columns to exactly 0."""
        self._base[places] = 0
        self._base[:, places] = 0
        self._left[places] = 0
        self._right[places] = 0

    def matrix(self) -> Floats:
        if self._left.size:
            add_product(self._base, self._left, self._right.T)
            self._left = self._right = np.zeros((len(self._base), 0))
        return self._base


def add_product(target: Floats, left: Floats, right: Floats) -> None:
    """target += left @ right, without a second array of the target's size."""
    for rows in _row_blocks(target):
        target[rows] += np.dot(left[rows], right)


def inverted(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix of float64, which it overwrites. It reads the upper triangle."""
    from scipy.linalg import lapack  # a stored model needs no inversion, and the import is slow

    if not len(matrix):
        return matrix
    cholesky, _ = lapack.dpotrf(matrix.T, lower=1, overwrite_a=1)
    lower, _ = lapack.dpotri(cholesky, lower=1, overwrite_c=1)
    inverse = lower.T
    for rows in _row_blocks(inverse):
        inverse[rows] += np.tril(lower[rows], rows.start - 1)
    return inverse


def bordered(inverse: Floats, columns: Floats) -> Floats:
    """The inverse of a symmetric matrix that gains some last rows and `columns` (n_old + n_new, n_new)."""
    side, corner = np.split(columns, [len(inverse)])
    solved = inverse @ side
    corner_inverse = inverted(corner - side.T @ solved)
    side_inverse = -solved @ corner_inverse
    return np.block([[inverse - side_inverse @ solved.T, side_inverse], [side_inverse.T, corner_inverse]])


def restricted(inverse: Floats, is_kept: Bools) -> Floats:
    """The inverse of a symmetric matrix that keeps only some of its rows and columns."""
    kept = np.flatnonzero(is_kept)
    dropped = np.flatnonzero(~is_kept)
    side = inverse[np.ix_(kept, dropped)]
    return inverse[np.ix_(kept, kept)] - side @ np.linalg.solve(inverse[np.ix_(dropped, dropped)], side.T)


def _row_blocks(matrix: Floats) -> list[slice]:
    size = max(1, _BLOCK_CELLS // max(matrix.shape[1], 1))
    return [slice(start, start + size) for start in range(0, len(matrix), size)]
