"""The paper's features: each region of a photo becomes its nearest blob, a k-means centre. Needs no download."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from annotator.arrays import FIXED_SEED, Floats, Indices, at_most, fixed_rng, whitening
from annotator.features.cache import FeatureCache
from annotator.features.centred import Centred
from annotator.features.encoder import Encoder
from annotator.features.region_layout import AREA, FEATURE_SETS, FEATURES, KEPT_REGIONS, WEIGHTS
from annotator.features.vectors import BlobFeatures, Features, Segments

BLOBS = 500
REGIONS_PER_BLOB = 10
MAX_TRAINING_REGIONS = 50_000


@dataclass(frozen=True)
class Codebook:
    """The blobs' centres, and the transformation that takes a region into their space."""

    mean: Floats
    deviation: Floats
    axes: Floats
    """(FEATURES, FEATURES)"""
    centres: Floats
    """(n_blobs, FEATURES)"""

    @classmethod
    def learned(cls, regions: Floats, blobs: int) -> Self:
        """By k-means on a sample of the regions."""
        from sklearn.cluster import KMeans

        sample = regions[at_most(MAX_TRAINING_REGIONS, np.arange(len(regions)), fixed_rng())]
        mean = sample.mean(axis=0)
        deviation = sample.std(axis=0) + 1e-6
        weighted = (sample - mean) / deviation * WEIGHTS
        # Many of the features say the same thing; without whitening, lightness would count a dozen times.
        axes = whitening(weighted, 0.75)
        distinct = np.unique(weighted @ axes, axis=0)
        clusters = KMeans(min(blobs, len(distinct)), max_iter=40, random_state=FIXED_SEED).fit(distinct)
        return cls(mean, deviation, axes, clusters.cluster_centers_.astype(np.float32))

    @classmethod
    def from_vector(cls, vector: Floats) -> Self:
        rows = vector.reshape(-1, FEATURES)
        return cls(mean=rows[0], deviation=rows[1], axes=rows[2 : 2 + FEATURES], centres=rows[2 + FEATURES :])

    def as_vector(self) -> Floats:
        """The form that the cache keeps."""
        return np.vstack([self.mean, self.deviation, self.axes, self.centres]).ravel()

    def is_enough_for(self, blobs: int) -> bool:
        """Whether a collection that calls for this many blobs can go on using it: a small one does until it doubles."""
        size = len(self.centres)
        return size >= blobs or (blobs < BLOBS and blobs < 2 * size)

    def standardised(self, regions: Floats) -> Floats:
        return (regions - self.mean) / self.deviation

    def nearest_blobs(self, standardised: Floats) -> Indices:
        from sklearn.metrics import pairwise_distances_argmin

        return pairwise_distances_argmin(standardised * WEIGHTS @ self.axes, self.centres)


class Blobs(Encoder):
    title = "Blobs"
    description = "The colour, texture and shape of a photo's regions, as in the 2004 paper."
    version = "regions-1"
    describes_parts = True
    is_embedding = False
    needs_processes = True

    def encode(self, image: Image.Image) -> Floats:
        from annotator.features.regions import describe_regions

        return describe_regions(image).ravel()

    def features(self, vectors: Floats | Centred, cache: FeatureCache, scope: str) -> Features:
        assert not isinstance(vectors, Centred)
        slots = np.reshape(vectors, (-1, FEATURES))
        used_slots = np.flatnonzero(slots[:, AREA[0]])
        regions = slots[used_slots]
        owners = used_slots // KEPT_REGIONS
        codebook = self._codebook(regions, cache, scope)
        standardised = codebook.standardised(regions)
        counts = np.zeros((len(vectors), len(codebook.centres)), np.float32)
        blobs = codebook.nearest_blobs(standardised)
        np.add.at(counts, (owners, blobs), 1)
        return BlobFeatures(counts, Segments(standardised, owners, FEATURE_SETS, whiten=1.0), blobs)

    def _codebook(self, regions: Floats, cache: FeatureCache, scope: str) -> Codebook:
        """The collection's codebook. New photos join the one in the cache, unless the collection has outgrown it."""
        name = f"{self.version}-codebook-1"
        blobs = min(BLOBS, max(1, len(regions) // REGIONS_PER_BLOB))
        cached = cache.read(name)
        if scope in cached:
            codebook = Codebook.from_vector(cached[scope])
            if codebook.is_enough_for(blobs):
                return codebook
        codebook = Codebook.learned(regions, blobs)
        cache.write(name, {scope: codebook.as_vector()})
        return codebook
