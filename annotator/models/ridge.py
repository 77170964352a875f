"""Kernel ridge regression that takes photos in or out without starting again. One solve serves every target."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from annotator.arrays import Arrays, Bools, Floats, Indices, at_most, fixed_rng, rearranged
from annotator.features.vectors import Features
from annotator.models.inverse import Inverse, add_product, inverted

SHARPNESS = 1.5
PENALTY = 0.1
MOST_EXACT = 6000
ANCHORS = 3000
_SPARE_SLOTS = 64
_BLOCK = 2000

Targets = Floats | Bools
"""(n_photos, n_targets)"""


def kernel(features: Features, photos: Indices, others: Indices) -> Floats:
    """The likeness of photos to others, from 0 to 1, (n_photos, n_others)."""
    return kernel_of(features.cosines(photos, others))


def kernel_of(values: Floats) -> Floats:
    """The likeness that goes with these cosines, which it overwrites."""
    values -= 1
    values *= SHARPNESS
    return np.exp(values, out=values)


class Contribution(NamedTuple):
    """What some training photos add to `Ridge.explain`: directions @ inverse(middle) @ directions.T."""

    directions: Floats
    """(n_support, n_photos)"""
    middle: Floats


class Ridge(ABC):
    """A fitted ridge, which predicts kernel(photo, support) @ weights."""

    features: Features
    support: Indices
    weights: Floats
    """(n_support, n_targets)"""
    _inverse: Inverse

    @abstractmethod
    def add(self, photos: Indices, targets: Targets) -> None: ...

    @abstractmethod
    def remove(self, photos: Indices, targets: Targets) -> None: ...

    @abstractmethod
    def held_out_errors(self, photos: Indices, targets: Targets) -> Floats:
        """Of training photos: their targets minus what a fit without them would predict."""

    @abstractmethod
    def explain(self, columns: Floats) -> Floats:
        """The weights that would fit these columns of kernel(support, other photos) as targets."""

    @abstractmethod
    def contribution(self, photos: Indices) -> Contribution: ...

    @abstractmethod
    def _moments(self, photos: Indices, targets: Targets) -> Floats:
        """What the inverse turns into the weights for these training photos' targets, (n_support, n_targets)."""

    def retarget(self, photos: Indices, columns: Indices, changes: Floats) -> None:
        """Add changes (n_photos, n_columns) to some targets of some training photos."""
        self.weights[:, columns] += self._inverse @ self._moments(photos, changes)

    def rearrange(self, sources: Indices) -> None:
        """Reorder the targets: see `rearranged`. A new one is 0 for every photo so far."""
        self.weights = rearranged(self.weights, sources)

    def arrays(self) -> Arrays:
        """All that `restored` needs."""
        return {"support": self.support, "weights": self.weights, "inverse": self._inverse.matrix()}

    @classmethod
    def restored(cls, features: Features, arrays: Arrays) -> Self:
        ridge = cls.__new__(cls)
        ridge.features = features
        ridge._restore(arrays)
        return ridge

    def _restore(self, arrays: Arrays) -> None:
        self.support = arrays["support"]
        self.weights = arrays["weights"]
        self._inverse = Inverse(arrays["inverse"])

    def _columns(self, photos: Indices) -> Floats:
        """The likeness of the support to some photos, (n_support, n_photos)."""
        return kernel(self.features, self.support, photos).astype(float)


class ExactRidge(Ridge):
    """The inverse of kernel + penalty over the training photos. A free slot has zeros in its row and column."""

    def __init__(self, features: Features, photos: Indices, targets: Targets) -> None:
        self.features = features
        self.support = np.pad(photos, (0, _SPARE_SLOTS))
        self._is_used: Bools = np.arange(len(self.support)) < len(photos)
        gram = np.zeros((len(self.support),) * 2)
        for rows in _blocks(len(photos)):
            gram[rows, : len(photos)] = kernel(features, photos[rows], photos)
        gram[np.diag_indices_from(gram)] += PENALTY
        self._inverse = Inverse(inverted(gram))
        self._inverse.clear(np.flatnonzero(~self._is_used))
        self.weights = self._inverse @ self._moments(photos, targets)

    def add(self, photos: Indices, targets: Targets) -> None:
        if len(photos) > (~self._is_used).sum():
            self._grow(len(photos) + _SPARE_SLOTS)
        slots = np.flatnonzero(~self._is_used)[: len(photos)]
        self._is_used[slots] = True
        self.support[slots] = photos
        columns = self._columns(photos)
        directions = -(self._inverse @ columns)
        variances = columns[slots] + PENALTY * np.eye(len(photos)) + columns.T @ directions
        directions[slots] = np.eye(len(photos))
        gains = directions @ np.linalg.inv((variances + variances.T) / 2)
        self._inverse.add(gains, directions)
        add_product(self.weights, gains, targets - columns.T @ self.weights)

    def remove(self, photos: Indices, targets: Targets) -> None:
        slots = self._slots(photos)
        directions, middle = self.contribution(photos)
        gains = -directions @ np.linalg.inv(middle)
        self._inverse.add(gains, directions)
        add_product(self.weights, gains, self.weights[slots])
        self._inverse.clear(slots)
        self.weights[slots] = 0
        self._is_used[slots] = False

    def held_out_errors(self, photos: Indices, targets: Targets) -> Floats:
        slots = self._slots(photos)
        return self.weights[slots] / self._inverse.diagonal(slots)[:, None]

    def explain(self, columns: Floats) -> Floats:
        return self._inverse @ columns

    def contribution(self, photos: Indices) -> Contribution:
        slots = self._slots(photos)
        directions = self._inverse.columns(slots)
        return Contribution(directions, directions[slots])

    def arrays(self) -> Arrays:
        return super().arrays() | {"is_used": self._is_used}

    def _restore(self, arrays: Arrays) -> None:
        super()._restore(arrays)
        self._is_used = arrays["is_used"]

    def _moments(self, photos: Indices, targets: Targets) -> Floats:
        moments = np.zeros((len(self.support), targets.shape[1]))
        moments[self._slots(photos)] = targets
        return moments

    def _slots(self, photos: Indices) -> Indices:
        slot_of = np.zeros(len(self.features), np.intp)
        slot_of[self.support[self._is_used]] = np.flatnonzero(self._is_used)
        return slot_of[photos]

    def _grow(self, slots: int) -> None:
        """Append free slots, so that most additions need no copy of the inverse."""
        self._inverse = Inverse(np.pad(self._inverse.matrix(), (0, slots)))
        self._is_used = np.pad(self._is_used, (0, slots))
        self.support = np.pad(self.support, (0, slots))
        self.weights = np.pad(self.weights, ((0, slots), (0, 0)))


class LowRankRidge(Ridge):
    """Nyström's form: every training photo is learned from, but only anchors have weights.

    The anchors are a sample of the collection, so that the order of learning has no say in the result.
    """

    def __init__(self, features: Features, photos: Indices, targets: Targets, anchors: int = ANCHORS) -> None:
        self.features = features
        self.support = np.sort(at_most(anchors, np.arange(len(features)), fixed_rng()))
        among = self._columns(self.support)
        among[np.diag_indices_from(among)] += 1e-3
        gram = PENALTY * among
        moments = np.zeros((len(among), targets.shape[1]))
        for rows in _blocks(len(photos)):
            columns = self._columns(photos[rows])
            gram += columns @ columns.T
            moments += columns @ targets[rows]
        self._inverse = Inverse(inverted(gram))
        self._anchor_inverse = inverted(among)
        self.weights = self._inverse @ moments

    def add(self, photos: Indices, targets: Targets, sign: int = 1) -> None:
        """Take photos in, or with a `sign` of -1 out, by Woodbury's formula."""
        columns = self._columns(photos)
        directions = self._inverse @ columns
        gains = directions @ np.linalg.inv(sign * np.eye(len(photos)) + columns.T @ directions)
        self._inverse.add(-gains, directions)
        add_product(self.weights, gains, targets - columns.T @ self.weights)

    def remove(self, photos: Indices, targets: Targets) -> None:
        self.add(photos, targets, sign=-1)

    def held_out_errors(self, photos: Indices, targets: Targets) -> Floats:
        columns = self._columns(photos)
        leverage = np.einsum("ij,ij->j", columns, self._inverse @ columns)
        return (targets - columns.T @ self.weights) / (1 - leverage[:, None])

    def explain(self, columns: Floats) -> Floats:
        return self._anchor_inverse @ columns - PENALTY * (self._inverse @ columns)

    def contribution(self, photos: Indices) -> Contribution:
        columns = self._columns(photos)
        directions = self._inverse @ columns
        return Contribution(directions, (np.eye(len(photos)) - columns.T @ directions) / PENALTY)

    def arrays(self) -> Arrays:
        return super().arrays() | {"anchor_inverse": self._anchor_inverse}

    def _restore(self, arrays: Arrays) -> None:
        super()._restore(arrays)
        self._anchor_inverse = arrays["anchor_inverse"]

    def _moments(self, photos: Indices, targets: Targets) -> Floats:
        moments = np.zeros((len(self.support), targets.shape[1]))
        for rows in _blocks(len(photos)):
            moments += self._columns(photos[rows]) @ targets[rows]
        return moments


def ridge_for(labelled: int) -> type[ExactRidge | LowRankRidge]:
    """The kind of ridge for this many photos: exact while that is affordable, and of low rank beyond."""
    return ExactRidge if labelled <= MOST_EXACT else LowRankRidge


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _BLOCK, count)) for start in range(0, count, _BLOCK))
