"""The features of a whole collection at one moment. Photos are its row numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats, Indices
from annotator.errors import AnnotatorError

SHARPNESS = 20.0


class Features:
    """Embeddings, one row a photo. They are centred on the collection's mean and scaled to unit length."""

    def __init__(self, vectors: ArrayLike) -> None:
        rows = np.array(vectors, dtype=np.float32)
        if rows.ndim != 2 or not np.isfinite(rows).all():
            raise AnnotatorError("Vectors must be a table of finite numbers with one row a photo.")
        if len(rows):
            rows -= rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
        self.vectors: Floats = rows

    def __len__(self) -> int:
        return len(self.vectors)

    def cosines(self, photos: Indices, others: Indices) -> Floats:
        """(n_photos, n_others)."""
        return self.vectors[photos] @ self.vectors[others].T

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        """log p(photo | given photo) up to a constant, (n_photos, n_given): a von Mises-Fisher density."""
        return (SHARPNESS * self.vectors[photos]) @ self.vectors[given].T


class JoinedFeatures(Features):
    """Several kinds with equal weight: cosines and log-likelihoods are the means of theirs."""

    def __init__(self, parts: Sequence[Features]) -> None:
        self.parts = parts
        self.vectors = np.hstack([part.vectors for part in parts])
        self.vectors /= np.sqrt(len(parts))

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        return np.mean([part.log_likelihood(photos, given) for part in self.parts], axis=0)


def join(parts: Sequence[Features]) -> Features:
    return parts[0] if len(parts) == 1 else JoinedFeatures(parts)
