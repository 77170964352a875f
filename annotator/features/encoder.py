"""What every kind of features provides."""

from abc import ABC, abstractmethod

from PIL import Image

from annotator.arrays import Floats
from annotator.features.cache import FeatureCache
from annotator.features.snapshot import Features

PHOTO_SIDE = 448


class Encoder(ABC):
    version: str
    """Names the cached vectors. It changes whenever `encode` would give others, so that versions never mix."""

    needs_processes = False
    """Whether `encode` holds Python's lock, so that threads would share one core."""

    def prepare(self) -> None:  # noqa: B027
        """Download and load what `encode` needs."""

    @abstractmethod
    def encode(self, image: Image.Image) -> Floats:
        """One flat vector for an RGB image of at most PHOTO_SIDE pixels a side."""

    def snapshot(self, vectors: Floats, cache: FeatureCache, scope: str) -> Features:
        """It may overwrite `vectors`, and keep what it learns from them in `cache`, under the collection's `scope`."""
        return Features(vectors, in_place=True)
