"""The vectors of fixed parts of each photo. They are many, so they stay on disk until they are needed."""

import contextlib
from collections.abc import Sequence

import numpy as np

from annotator.arrays import Floats, Indices
from annotator.errors import AnnotatorError
from annotator.features.cache import WindowCache

_NEARLY_ALL = 0.98


class CachedWindows:
    """The windows of a collection's photos, whose content ids are `contents`."""

    def __init__(self, cache: WindowCache, version: str, contents: Sequence[str], boxes: Floats) -> None:
        self._cache = cache
        self._version = version
        self._contents = contents
        self.boxes = boxes

    def are_cached(self) -> bool:
        """Whether so few photos lack theirs that scores from windows can be compared across the collection."""
        cached = self._cache.contents(self._version)
        return sum(content in cached for content in self._contents) >= _NEARLY_ALL * len(self._contents)

    def read(self, photos: Indices, wholes: Floats) -> Floats:
        """See `Windows`. Those that the cache has lost are the whole photo, until indexing brings them back."""
        contents = [self._contents[photo] for photo in photos.tolist()]
        found = {}
        with contextlib.suppress(AnnotatorError):  # labelling goes on without the cache's disk
            found = self._cache.some(self._version, contents)
        vectors = np.empty((len(photos), 1 + len(self.boxes), wholes.shape[1]), np.float32)
        vectors[:, 0] = wholes
        for rows, content in zip(vectors, contents, strict=True):
            rows[1:] = found[content].reshape(len(self.boxes), -1) if content in found else rows[0]
        vectors /= np.sqrt(np.einsum("pwd,pwd->pw", vectors, vectors))[:, :, None]
        return vectors
