"""The features of a whole collection at one moment. Photos are its row numbers."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats, Indices, at_most, fixed_rng, unit_rows
from annotator.errors import AnnotatorError

Result = TypeVar("Result")
SHARPNESS = 20.0
SAMPLE_SIZE = 2000
WHOLE_PHOTO = (0.0, 0.0, 1.0, 1.0)
_MOST_KEPT = 8000
_WINDOWS_BLOCK = 64
_OTHERS_AT_ONCE = 1024
_ROWS_AT_ONCE = 128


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

    def __init__(self, vectors: ArrayLike, *, in_place: bool = False) -> None:
        rows = np.array(vectors, dtype=np.float32, copy=None if in_place else True)
        sums = _column_sums(rows) if rows.ndim == 2 else np.array(np.nan)
        if not np.isfinite(sums).all():
            raise AnnotatorError("Vectors must be a table of finite numbers with one row a photo.")
        self._mean = (sums / max(len(rows), 1)).astype(np.float32)
        self._lengths = np.empty((len(rows), 1), np.float32)
        for block, lengths in zip(_blocks(rows), _blocks(self._lengths), strict=True):
            block -= self._mean
            lengths[:, 0] = np.maximum(np.sqrt(np.einsum("ij,ij->i", block, block)), 1e-12)
            block /= lengths
        self.vectors: Floats = rows

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def centres(self) -> list[Floats]:
        """The collection's mean vector for each kind that went into these features."""
        return [self._mean]

    @property
    def widths(self) -> list[int]:
        """How many columns of the vectors each kind has."""
        return [self.vectors.shape[1]]

    def sample(self) -> Indices:
        """Enough photos to stand for the collection, always the same ones."""
        return at_most(SAMPLE_SIZE, np.arange(len(self)), fixed_rng())

    def cosines(self, photos: Indices, others: Indices) -> Floats:
        """How alike the photos are, (n_photos, n_others)."""
        if self._all_cosines is not None:
            return self._all_cosines.take(photos, axis=0).take(others, axis=1)
        if len(others) <= _OTHERS_AT_ONCE:
            return self.vectors[photos] @ self.vectors[others].T
        own = self.vectors[photos]
        cosines = np.empty((len(photos), len(others)), np.float32)
        for start in range(0, len(others), _OTHERS_AT_ONCE):  # a copy of all their vectors is slow, and large
            block = slice(start, start + _OTHERS_AT_ONCE)
            cosines[:, block] = own @ self.vectors[others[block]].T
        return cosines

    def move_into(self, columns: Floats, kinds: int) -> None:
        """Keep the vectors in these columns of a wider table, as one of that many kinds with equal weight."""
        shrinking = np.float32(np.sqrt(kinds))
        self.vectors = np.divide(self.vectors, shrinking, out=columns)
        self._lengths = self._lengths * shrinking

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

    def __init__(self, vectors: ArrayLike, embed: Callable[[Sequence[str]], Floats], common: Floats) -> None:
        super().__init__(vectors, in_place=True)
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

    def text_cosines(self, photos: Indices | slice, texts: Floats) -> Floats:
        """How well each text fits each photo, by its vector before centring, (n_photos, n_texts)."""
        return self.vectors[photos] @ texts.T * self._lengths[photos] + texts @ self._mean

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
        wholes = self.vectors[photos] * self._lengths[photos] + self._mean
        return self.windows.read(photos, wholes) if self.windows else wholes[:, None]

    def window_cosines(self, photos: Indices, texts: Floats) -> Floats:
        """How well each text's vector fits each of `boxes` in each photo, (n_photos, n_windows, n_texts)."""
        cosines = np.empty((len(photos), len(self.boxes), len(texts)), np.float32)
        for start in range(0, len(photos), _WINDOWS_BLOCK):
            block = slice(start, start + _WINDOWS_BLOCK)
            cosines[block] = np.tensordot(self.window_vectors(photos[block]), texts, axes=(2, 1))
        return cosines

    def cached(self, texts: Floats, work_out: Callable[[], Result]) -> Result:
        """What follows from these texts' vectors. That of the last texts is kept, for the next fit of a model."""
        key = texts.tobytes()
        result = self._cached.get(key) or work_out()
        self._cached = {key: result}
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
        self.vectors = unit_rows(counts * rarity).astype(np.float32)
        self._mean = np.zeros(counts.shape[1], np.float32)
        self._lengths = np.ones((len(counts), 1), np.float32)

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
    """Several kinds with equal weight: cosines and log-likelihoods are the means of theirs.

    The parts' vectors become columns of its own, so a part is of no more use for comparing photos by itself.
    `room` is a table that it may overwrite, such as the one that the parts are columns of already.
    """

    def __init__(self, parts: Sequence[Features], room: Floats | None = None) -> None:
        self.parts = parts
        self.text = next((part.text for part in parts if part.text), None)
        widths = np.array([part.vectors.shape[1] for part in parts])
        self._has_blobs = any(isinstance(part, BlobFeatures) for part in parts)
        if room is None or self._has_blobs:
            room = np.empty((len(parts[0]), widths.sum()), np.float32)
        self.vectors = room
        for part, columns in zip(parts, np.split(room, widths.cumsum()[:-1], axis=1), strict=True):
            part.move_into(columns, len(parts))

    @property
    def centres(self) -> list[Floats]:
        return [centre for part in self.parts for centre in part.centres]

    @property
    def widths(self) -> list[int]:
        return [width for part in self.parts for width in part.widths]

    def log_likelihood(self, photos: Indices, given: Indices) -> Floats:
        if not self._has_blobs:
            return super().log_likelihood(photos, given)
        # An embedding has shrunk to its share already. Blobs go by their counts.
        shares = [1 / len(self.parts) if isinstance(part, BlobFeatures) else 1 for part in self.parts]
        terms = zip(shares, self.parts, strict=True)
        return np.sum([share * part.log_likelihood(photos, given) for share, part in terms], axis=0)


def join(parts: Sequence[Features], room: Floats | None = None) -> Features:
    return parts[0] if len(parts) == 1 else JoinedFeatures(parts, room)


def _blocks(table: Floats) -> list[Floats]:
    """Views of so few rows each that they stay in the processor's cache from one step to the next."""
    return np.split(table, range(_ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE))


def _column_sums(table: Floats) -> Floats:
    return np.sum([block.sum(axis=0) for block in _blocks(table)], axis=0, dtype=np.float64)
