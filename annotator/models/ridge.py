"""Kernel ridge regression that takes one photo in or out without starting again. One solve serves every target."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import blas, lapack

from annotator.arrays import Floats, Indices, at_most, fixed_rng
from annotator.features.vectors import Features

SHARPNESS = 1.5
PENALTY = 0.1
MOST_EXACT = 6000
ANCHORS = 3000
_SPARE_SLOTS = 128
_BLOCK = 2000


def kernel(features: Features, photos: Indices, others: Indices) -> Floats:
    """The likeness of photos to others, from 0 to 1, (n_photos, n_others)."""
    return kernel_of(features.cosines(photos, others))


def kernel_of(values: Floats) -> Floats:
    """The likeness that goes with these cosines, which it overwrites."""
    values -= 1
    values *= SHARPNESS
    return np.exp(values, out=values)


class Ridge(ABC):
    """A fitted ridge, which predicts kernel(photo, support) @ weights.

    Symmetric matrices are kept in their lower triangle alone.
    """

    features: Features
    support: Indices
    weights: Floats
    """(n_support, n_targets)"""
    _inverse: Floats

    @abstractmethod
    def add(self, photo: int, targets: Floats) -> None: ...

    @abstractmethod
    def remove(self, photo: int, targets: Floats) -> None: ...

    @abstractmethod
    def held_out_errors(self, photos: Indices, targets: Floats) -> Floats:
        """Of training photos: their targets minus what a fit without them would predict."""

    @abstractmethod
    def explain(self, columns: Floats) -> Floats:
        """The weights that would fit these columns of kernel(support, other photos) as targets."""

    def widen(self, targets: int) -> None:
        """Grow to this many targets. The added ones are 0 for every photo so far."""
        self.weights = np.pad(self.weights, ((0, 0), (0, targets - self.weights.shape[1])))

    def _column(self, photo: int) -> Floats:
        """The likeness of the support to one photo, (n_support,)."""
        return kernel(self.features, self.support, np.array([photo]))[:, 0].astype(float)

    def _times_inverse(self, values: Floats) -> Floats:
        if values.ndim == 1:
            return blas.dsymv(1.0, self._inverse, values, lower=1)
        return blas.dsymm(1.0, self._inverse, values, lower=1)

    def _update(self, direction: Floats, scale: float, errors: Floats) -> None:
        """Add scale * outer(direction, direction) to the inverse, and outer(direction, errors) to the weights.

        Both change in place: a copy of the inverse would take longer than the arithmetic.
        """
        self._inverse = blas.dsyr(scale, direction, a=self._inverse, lower=1, overwrite_a=1)
        self.weights = blas.dger(1.0, errors, direction, a=self.weights.T, overwrite_a=1).T


class ExactRidge(Ridge):
    """The inverse of kernel + penalty over the training photos. A free slot has zeros in its row and column."""

    def __init__(self, features: Features, photos: Indices, targets: Floats) -> None:
        self.features = features
        self.support = photos.copy()
        self._slots = {photo: slot for slot, photo in enumerate(photos.tolist())}
        self._free: list[int] = []
        self._inverse = _inverted(kernel(features, photos, photos), PENALTY)
        self.weights = self._times_inverse(targets) if len(photos) else targets
        self._grow()

    def add(self, photo: int, targets: Floats) -> None:
        if not self._free:
            self._grow()
        slot = self._free.pop()
        self._slots[photo] = slot
        self.support[slot] = photo
        column = self._column(photo)
        direction = -self._times_inverse(column)
        variance = column[slot] + PENALTY + column @ direction
        direction[slot] = 1
        errors = targets - column @ self.weights
        self._update(direction, 1 / variance, errors / variance)

    def remove(self, photo: int, targets: Floats) -> None:
        slot = self._slots.pop(photo)
        self._free.append(slot)
        direction = np.concatenate([self._inverse[slot, :slot], self._inverse[slot:, slot]])
        self._update(direction, -1 / direction[slot], -self.weights[slot] / direction[slot])
        self._inverse[slot] = 0
        self._inverse[:, slot] = 0
        self.weights[slot] = 0

    def held_out_errors(self, photos: Indices, targets: Floats) -> Floats:
        slots = [self._slots[photo] for photo in photos.tolist()]
        return self.weights[slots] / self._inverse.diagonal()[slots, None]

    def explain(self, columns: Floats) -> Floats:
        return self._times_inverse(columns)

    def _grow(self) -> None:
        """Append free slots, so that most additions need no copy of the inverse."""
        size = len(self.support)
        self._free = list(range(size, size + _SPARE_SLOTS))
        larger = np.zeros((size + _SPARE_SLOTS,) * 2, order="F")
        larger[:size, :size] = self._inverse
        self._inverse = larger
        self.support = np.pad(self.support, (0, _SPARE_SLOTS))
        self.weights = np.pad(np.ascontiguousarray(self.weights), ((0, _SPARE_SLOTS), (0, 0)))


class LowRankRidge(Ridge):
    """Nyström's form: every photo is learned from, but only a sample of anchors has weights."""

    def __init__(self, features: Features, photos: Indices, targets: Floats, anchors: int = ANCHORS) -> None:
        self.features = features
        self.support = at_most(anchors, np.sort(photos), fixed_rng())
        among = kernel(features, self.support, self.support) + 1e-3 * np.eye(len(self.support))
        gram = np.asfortranarray(PENALTY * among)
        moments = np.zeros((len(among), targets.shape[1]))
        for start in range(0, len(photos), _BLOCK):
            rows = slice(start, start + _BLOCK)
            block = kernel(features, photos[rows], self.support).astype(float).T
            gram = blas.dsyrk(1.0, block, beta=1.0, c=gram, lower=1, overwrite_c=1)
            moments += block @ targets[rows]
        self._inverse = _inverted(gram.T)
        self._anchor_inverse = _inverted(among)
        self.weights = np.ascontiguousarray(self._times_inverse(moments))

    def add(self, photo: int, targets: Floats, sign: int = 1) -> None:
        """Take a photo in, or with a `sign` of -1 out, by the Sherman-Morrison formula."""
        column = self._column(photo)
        direction = self._times_inverse(column)
        gain = sign / (1 + sign * float(column @ direction))
        errors = targets - column @ self.weights
        self._update(direction, -gain, gain * errors)

    def remove(self, photo: int, targets: Floats) -> None:
        self.add(photo, targets, sign=-1)

    def held_out_errors(self, photos: Indices, targets: Floats) -> Floats:
        columns = kernel(self.features, photos, self.support).astype(float).T
        leverage = np.einsum("ij,ij->j", columns, self._times_inverse(columns))
        return (targets - columns.T @ self.weights) / (1 - leverage[:, None])

    def explain(self, columns: Floats) -> Floats:
        return blas.dsymm(1.0, self._anchor_inverse, columns, lower=1) - PENALTY * self._times_inverse(columns)


def fit_ridge(features: Features, photos: Indices, targets: Floats) -> Ridge:
    """A ridge fitted to targets (n_photos, n_targets): exact while that is affordable, and of low rank beyond."""
    if len(photos) <= MOST_EXACT:
        return ExactRidge(features, photos, targets)
    return LowRankRidge(features, photos, targets)


def _inverted(matrix: Floats, penalty: float = 0.0) -> Floats:
    """The inverse of a positive definite matrix with `penalty` added to its diagonal.

    It reads the upper triangle, and returns the lower one.
    """
    values = np.array(matrix.T, dtype=float, order="F")
    values[np.diag_indices(len(values))] += penalty
    if not len(values):
        return values
    cholesky, _ = lapack.dpotrf(values, lower=1, overwrite_a=1)
    inverse, _ = lapack.dpotri(cholesky, lower=1, overwrite_c=1)
    return inverse
