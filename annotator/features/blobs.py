"""The paper's features: each region of a photo becomes its nearest blob, a k-means centre. Needs no download."""

import numpy as np
from PIL import Image

from annotator.arrays import Floats, at_most, whitening
from annotator.features.cache import FeatureCache
from annotator.features.encoder import Encoder
from annotator.features.region_layout import AREA, FEATURE_SETS, FEATURES, KEPT_REGIONS, WEIGHTS
from annotator.features.vectors import BlobFeatures, Features, Segments

BLOBS, REGIONS_PER_BLOB, MAX_TRAINING_REGIONS = 500, 10, 50_000


class Blobs(Encoder):
    title = "Blobs"
    description = "The colour, texture and shape of a photo's regions, as in the 2004 paper."
    version = "regions-1"
    needs_processes = True

    def encode(self, image: Image.Image) -> Floats:
        from annotator.features.regions import describe_regions

        return describe_regions(image).ravel()

    def features(self, vectors: Floats, cache: FeatureCache, scope: str) -> Features:
        from sklearn.metrics import pairwise_distances_argmin

        slots = np.reshape(vectors, (-1, FEATURES))
        used = np.flatnonzero(slots[:, AREA[0]])
        regions, owners = slots[used], used // KEPT_REGIONS
        (mean, deviation), axes, centres = np.split(self._codebook(regions, cache, scope), [2, 2 + FEATURES])
        standard = (regions - mean) / deviation
        counts = np.zeros((len(vectors), len(centres)), np.float32)
        np.add.at(counts, (owners, pairwise_distances_argmin(standard * WEIGHTS @ axes, centres)), 1)
        return BlobFeatures(counts, Segments(standard, owners, FEATURE_SETS, whiten=1.0))

    def _codebook(self, regions: Floats, cache: FeatureCache, scope: str) -> Floats:
        """The features' mean and deviation, their axes, then a row for each blob. New photos join the one in the
        cache, unless the collection has outgrown it."""
        from sklearn.cluster import KMeans

        name, wanted = f"{self.version}-codebook-1", min(BLOBS, max(1, len(regions) // REGIONS_PER_BLOB))
        kept = cache.read(name).get(scope, np.zeros(0)).reshape(-1, FEATURES)
        if (size := len(kept) - 2 - FEATURES) >= wanted or (2 * size > wanted and wanted < BLOBS):
            return kept
        sample = regions[at_most(MAX_TRAINING_REGIONS, np.arange(len(regions)), np.random.default_rng(0))]
        mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-6
        weighted = (sample - mean) / deviation * WEIGHTS
        # Many of the features say the same thing; without whitening, lightness would count a dozen times.
        axes = whitening(weighted, 0.75)
        distinct = np.unique(weighted @ axes, axis=0)
        clusters = KMeans(min(wanted, len(distinct)), max_iter=40, random_state=0).fit(distinct)
        codebook = np.vstack([mean, deviation, axes, clusters.cluster_centers_]).astype(np.float32)
        cache.write(name, {scope: codebook.ravel()})
        return codebook
