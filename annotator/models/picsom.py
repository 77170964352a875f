"""PicSOM, of Viitaniemi & Laaksonen (2005), section 3: parallel self-organising maps as keyword detectors."""

import weakref
from dataclasses import dataclass

import numpy as np
import scipy  # loads its slow parts only when they are used

from annotator.arrays import Floats, Indices, at_most, in_blocks, whitening
from annotator.features.vectors import Features
from annotator.models.base import Model

MAX_SIDE = 32
EPOCHS = 14
TRAINING_SEGMENTS = 15_000
_Hits = tuple["scipy.sparse.csr_array", int]
_HITS: weakref.WeakKeyDictionary[Features, dict[int, _Hits]] = weakref.WeakKeyDictionary()


@dataclass(eq=False)
class PicSOM(Model):
    """Scores a keyword by where on the maps its photos lie.

    `smoothing` is the kernel's standard deviation in map units; `seed` starts the maps.
    """

    features: Features
    smoothing: float = 0.7
    seed: int = 0
    thresholds = "f1"

    def __post_init__(self) -> None:
        super().__init__(self.features)

    def hits(self) -> _Hits:
        """How many segments of each photo lie on each unit, (n_photos, n_maps * side * side), and the side.

        The maps see no label, so all the models of one collection share them.
        """
        known = _HITS.setdefault(self.features, {})
        if self.seed not in known:
            known[self.seed] = self._map_segments()
        return known[self.seed]

    def _map_segments(self) -> _Hits:
        """Train a map for each set of features, and count the photos' segments on its units."""
        values, owners, feature_sets, whiten = self.features.segments()
        side = int(np.clip(np.sqrt(len(values)), 2, MAX_SIDE))
        rng = np.random.default_rng(self.seed)
        units_by_map = []
        for number, columns in enumerate(feature_sets):
            whitened = values[:, columns] @ whitening(values[:, columns], whiten)
            trained = train_map(whitened, side, rng)
            units_by_map.append(best_units(whitened, trained) + number * side**2)
        photos = np.tile(owners, len(units_by_map))
        units = np.concatenate(units_by_map)
        shape = (len(self.features), len(units_by_map) * side**2)
        return scipy.sparse.csr_array((np.ones(len(photos), np.float32), (photos, units)), shape), side

    def _scores(self, photos: Indices) -> Floats:
        hits, side = self.hits()
        labelled = hits[self.photos]
        maps = hits.shape[1] // side**2

        def impulses(relevant: Floats) -> Floats:
            """(n_units, n_keywords), summing to one on each map."""
            field = labelled.T @ relevant
            return field * maps / np.maximum(field.sum(axis=0), 1)

        positive = self.labels.astype(np.float32)
        field = (impulses(positive) - impulses(1 - positive)).reshape(maps, side, side, positive.shape[1])
        smooth = scipy.ndimage.gaussian_filter(field, self.smoothing, mode="constant", axes=(1, 2))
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
        smooth = scipy.ndimage.gaussian_filter(totals.reshape(side, side, -1), radius, mode="constant", axes=(0, 1))
        sums, counts = np.hsplit(smooth.reshape(side**2, -1), [-1])
        units = np.where(counts > 0, sums / np.maximum(counts, 1e-30), units).astype(np.float32)
    return units
