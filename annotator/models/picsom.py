"""PicSOM, of Viitaniemi & Laaksonen (2005), section 3: parallel self-organising maps as keyword detectors."""

import weakref
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter

from annotator.arrays import Floats, Indices, at_most, in_blocks, whitening
from annotator.features.vectors import Features
from annotator.models.base import Model

MAX_SIDE, EPOCHS, TRAINING_SEGMENTS = 32, 14, 15_000
_HITS: weakref.WeakKeyDictionary[Features, dict[int, tuple[sparse.csr_array, int]]] = weakref.WeakKeyDictionary()


@dataclass(eq=False)
class PicSOM(Model):
    """`smoothing` is the kernel's standard deviation in map units; `seed` starts the maps."""

    features: Features
    smoothing: float = 0.7
    seed: int = 0
    thresholds = "f1"

    def __post_init__(self) -> None:
        super().__init__(self.features)

    def hits(self) -> tuple[sparse.csr_array, int]:
        """How many segments of each photo lie on each unit, (n_photos, n_maps * side * side), and the side.

        The maps see no label, so all the models of one collection share them.
        """
        known = _HITS.setdefault(self.features, {})
        if self.seed not in known:
            values, owners, feature_sets, whiten = self.features.segments()
            side, rng = int(np.clip(np.sqrt(len(values)), 2, MAX_SIDE)), np.random.default_rng(self.seed)
            sets = (values[:, columns] @ whitening(values[:, columns], whiten) for columns in feature_sets)
            units = [best_units(each, train_map(each, side, rng)) + at * side**2 for at, each in enumerate(sets)]
            cells = (np.tile(owners, len(units)), np.concatenate(units))
            shape = (len(self.features), len(units) * side**2)
            known[self.seed] = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape), side
        return known[self.seed]

    def _scores(self, photos: Indices) -> Floats:
        hits, side = self.hits()
        labelled, maps = hits[self.photos], hits.shape[1] // side**2

        def impulses(relevant: Floats) -> Floats:
            """(n_units, n_keywords), summing to one on each map."""
            field = labelled.T @ relevant
            return field * maps / np.maximum(field.sum(axis=0), 1)

        positive = self.labels.astype(np.float32)
        field = (impulses(positive) - impulses(1 - positive)).reshape(maps, side, side, positive.shape[1])
        smooth = gaussian_filter(field, self.smoothing, mode="constant", axes=(1, 2))
        return hits[photos] @ smooth.reshape(hits.shape[1], positive.shape[1])


def best_units(values: Floats, units: Floats) -> Indices:
    half_norms = (units**2).sum(axis=1) / 2
    return in_blocks(
        lambda rows: (values[rows] @ units.T - half_norms).argmax(axis=1), np.arange(len(values)), 8 * len(units)
    )


def train_map(values: Floats, side: int, rng: np.random.Generator) -> Floats:
    """Kohonen's batch algorithm, (side * side, n_features): each unit moves to the mean of what lies near it."""
    sample = values[at_most(TRAINING_SEGMENTS, np.arange(len(values)), rng)]
    units = rng.choice(sample, side**2)
    for radius in np.geomspace(side / 3, 0.6, EPOCHS):
        totals = np.zeros((side**2, sample.shape[1] + 1))
        np.add.at(totals, best_units(sample, units), np.c_[sample, np.ones(len(sample))])
        near = gaussian_filter(totals.reshape(side, side, -1), radius, mode="constant", axes=(0, 1)).reshape(
            side**2, -1
        )
        units = np.where(near[:, -1:] > 0, near[:, :-1] / np.maximum(near[:, -1:], 1e-30), units).astype(np.float32)
    return units
