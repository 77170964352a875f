"""The features of a whole collection at one moment. Photos are its row numbers."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self, TypeVar, cast

import numpy as np
import xxhash
from numpy.typing import ArrayLike

from annotator.arrays import Floats, Indices, at_most, fixed_rng, side_by_side
from annotator.features.centred import Centred

Result = TypeVar("Result")
SHARPNESS = 20.0
SAMPLE_SIZE = 2000
WHOLE_PHOTO = (0.0, 0.0, 1.0, 1.0)
_MOST_KEPT = 8000
WINDOWS_BLOCK = 40
"""How many photos' windows are held at once, at 90 KB each."""
_OTHERS_AT_ONCE = 1024
_MOST_CACHED = 3


class Segments(NamedTuple):
    """The parts of the photos, as PicSOM's maps see them."""

    values: Floats
    """(n_segments, n_features)"""
    owners: Indices
    """The photo of each segment."""
    feature_sets: Sequence[Indices]
    """The columns that each self-organising map sees."""
    whiten: float = 0.0
    """How far to even out the correlations within each set: see `whitening`."""


class Windows(Protocol):
    """Fixed parts of each photo, with a vector each."""

    boxes: Floats
    """Each window's left, top, right and bottom as fractions of the photo, (n_windows, 4)."""

    def read(self, photos: Indices, wholes: Floats) -> Floats:
        """Unit vectors of each whole photo and then of its windows, (n_photos, 1 + n_windows, width)."""


class Features:
    """Embeddings, one row a photo. They are centred on the collection's mean and scaled to unit length."""

    text: "TextFeatures | None" = None
    """The part that can be compared with a text, if there is one."""
    taken: Floats | None = None
    """When each photo was taken, in seconds or NaN, if the photos come with dates."""
    _all_cosines: Floats | None = None

    def __init__(self, vectors: ArrayLike | Centred) -> None:
        self.tables = [vectors if isinstance(vectors, Centred) else Centred.of(vectors)]
        """One for each kind that went into these features."""

    def __len__(self) -> int:
        return len(self.tables[0])

    @cached_property
    def vectors(self) -> Floats:
        """All the `rows`. Of a large collection they take much memory, so the app asks for a few at a time."""
        return self.rows(slice(None))

    def rows(self, photos: Indices | slice) -> Floats:
        """Some photos' vectors, with the kinds side by side and equally long, (n_photos, width)."""
        if len(self.tables) == 1:
            return self.tables[0].rows(photos)
        rows = np.hstack([table.rows(photos) for table in self.tables])
        rows /= len(self.tables) ** 0.5
        return rows

    def along(self, directions: Floats) -> Floats:
        """Each photo's product with a few directions. (n_directions, width) -> (n_photos, n_directions)."""
        parts = np.split(directions / len(self.tables) ** 0.5, np.cumsum(self.widths)[:-1], axis=1)
        return np.sum([table.along(part) for table, part in zip(self.tables, parts, strict=True)], axis=0)

    @property
    def centre(self) -> Floats:
        """The collection's mean vector of each kind, one after another."""
        return np.concatenate([table.mean for table in self.tables])

    @property
    def widths(self) -> list[int]:
        """How many columns of the vectors each kind has."""
        return [len(table.mean) for table in self.tables]

    def sample(self) -> Indices:
        """Enough photos to stand for the collection, always the same ones."""
        return at_most(SAMPLE_SIZE, np.arange(len(self)), fixed_rng())

    def cosines(self, photos: Indices, others: Indices) -> Floats:
        """How alike the photos are, (n_photos, n_others)."""
        if self._all_cosines is not None:
            return self._all_cosines.take(photos, axis=0).take(others, axis=1)
        own = self.rows(photos)
        cosines = np.empty((len(photos), len(others)), np.float32)
        for start in range(0, len(others), _OTHERS_AT_ONCE):  # a copy of all their vectors is slow, and large
            block = slice(start, start + _OTHERS_AT_ONCE)
            cosines[:, block] = own @ self.rows(others[block]).T
        return cosines

    def with_cosines_kept(self) -> Self:
        """A copy for work that compares the same photos hundreds of times. A large collection is returned as it is."""
        if len(self) > _MOST_KEPT:
            return self
        kept = copy.copy(self)
        kept._all_cosines = self.vectors @ self.vectors.T
        return kept

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        """log p(photo | given photo) up to a constant, (n_photos, n_given): a von Mises-Fisher density."""
        values = self.cosines(photos, given)
        values *= SHARPNESS
        return values

    def segments(self) -> Segments:
        """The photos' parts. An embedding has no regions: the photo is its one segment, and each map sees a tenth."""
        columns = np.arange(self.vectors.shape[1])
        maps = max(1, min(10, len(columns) // 4))
        return Segments(self.vectors, np.arange(len(self)), np.array_split(columns, maps))


class TextFeatures(Features):
    """Embeddings in a space that photos share with texts.

    `embed` gives a unit row for each text, or zeros for one that it could not read without a download.
    """

    def __init__(self, vectors: Floats | Centred, embed: Callable[[Sequence[str]], Floats], common: Floats) -> None:
        super().__init__(vectors)
        self.embed = embed
        self.common = common
        """A unit row for each of the built-in keywords, (n_keywords, width)."""
        self.background: Floats = common.mean(axis=0)
        """The mean vector of many everyday keywords. It is as good a rival to a text as all of them together."""
        self.windows: Windows | None = None
        self._cached: dict[bytes, Any] = {}

    @property
    def text(self) -> Self:  # type: ignore[override]
        return self

    def text_cosines(self, texts: Floats) -> Floats:
        """How well a few texts fit every photo, by its vector before centring, (n_photos, n_texts)."""
        [table] = self.tables
        return table.along(texts) * table.lengths + texts @ table.mean

    @property
    def has_regions(self) -> bool:
        """Whether the photos have windows besides the whole. A project from before those gets them by indexing."""
        return self.windows is not None

    @property
    def boxes(self) -> Floats:
        """Each window's left, top, right and bottom as fractions of the photo, (n_windows, 4). The whole is first."""
        return np.vstack([WHOLE_PHOTO, *(self.windows.boxes if self.windows else [])])

    def window_vectors(self, photos: Indices) -> Floats:
        """A unit vector for each of `boxes`, read from disk, (n_photos, n_windows, width)."""
        [table] = self.tables
        wholes = table.rows(photos) * table.lengths[photos] + table.mean
        return self.windows.read(photos, wholes) if self.windows else wholes[:, None]

    def window_cosines(self, photos: Indices, texts: Floats) -> Floats:
        """How well each text's vector fits each of `boxes` in each photo, (n_photos, n_windows, n_texts)."""
        none = np.empty((0, len(self.boxes), len(texts)), np.float32)
        blocks = side_by_side(
            lambda some: np.tensordot(self.window_vectors(some), texts, (2, 1)), photos, WINDOWS_BLOCK
        )
        return np.concatenate([none, *blocks])

    def cached(self, texts: Floats, work_out: Callable[[], Result]) -> Result:
        """What follows from these texts' vectors. The last few results are kept, for the next fit of a model."""
        key = xxhash.xxh3_128_digest(texts.tobytes())
        result = self._cached.get(key) or work_out()
        others = [(its_key, its) for its_key, its in self._cached.items() if its_key != key]
        self._cached = dict([(key, result), *others][:_MOST_CACHED])
        return cast(Result, result)


class BlobFeatures(Features):
    """How often each blob occurs in each photo, (n_photos, n_blobs). `smoothing` is the paper's beta."""

    def __init__(self, counts: Floats, regions: Segments | None = None, blobs: Indices | None = None) -> None:
        self.counts = counts.astype(np.float32)
        self._regions = regions
        self._blobs = blobs
        self.smoothing = 0.8
        self._background = self._shares(self.counts)
        photos_with_blob = (counts > 0).sum(axis=0)
        rarity = np.log((len(counts) + 1) / (photos_with_blob + 1))
        super().__init__(Centred.of(counts * rarity, mean=np.zeros(counts.shape[1], np.float32)))

    def smoothed(self, smoothing: float, background: Indices) -> Self:
        """A copy with another beta, and the background of these photos in place of the whole collection's."""
        other = copy.copy(self)
        other.smoothing = smoothing
        other._background = self._shares(self.counts[background])
        return other

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        """Jin, Chai & Si (2004), Eq. 2, multiplied over the photo's regions."""
        own = self.counts[given] / np.maximum(self.counts[given].sum(axis=1, keepdims=True), 1)
        blob_given_photo = (1 - self.smoothing) * own + self.smoothing * self._background
        return self.counts[photos] @ np.log(np.maximum(blob_given_photo, 1e-12)).T

    def segments(self) -> Segments:
        return self._regions or super().segments()

    def blobs_of(self, photo: int) -> Indices:
        """The blob of each of a photo's regions, largest first. Counts that came without their regions give none."""
        if self._regions is None or self._blobs is None:
            return np.zeros(0, np.intp)
        return self._blobs[self._regions.owners == photo]

    @staticmethod
    def _shares(counts: Floats) -> Floats:
        return counts.sum(axis=0) / max(counts.sum(), 1)


class JoinedFeatures(Features):
    """Several kinds with equal weight: cosines and log-likelihoods are the means of theirs."""

    def __init__(self, parts: Sequence[Features]) -> None:
        self.parts = parts
        self.tables = [table for part in parts for table in part.tables]
        self.text = next((part.text for part in parts if part.text), None)

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        if not any(isinstance(part, BlobFeatures) for part in self.parts):  # one product serves all embeddings
            return super().log_likelihood(photos, given)
        return np.mean([part.log_likelihood(photos, given) for part in self.parts], axis=0)


def join(parts: Sequence[Features]) -> Features:
    return parts[0] if len(parts) == 1 else JoinedFeatures(parts)
