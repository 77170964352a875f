"""Train a model on some labelled photos and score it on others, once for each pair of them."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Bools, Floats, Indices, keyword_matrix
from annotator.evaluation.retrieval import quality
from annotator.models.base import Model
from annotator.models.thresholds import annotate


class Labelled(NamedTuple):
    """Photos (n_photos,) with the frozenset of each one's keywords (n_photos,)."""

    photos: Indices
    labels: NDArray[np.object_]

    @classmethod
    def of(cls, photos: Indices, labels: Sequence[frozenset[str]]) -> "Labelled":
        return cls(photos, np.fromiter(labels, object, len(labels)))

    def take(self, rows: Indices | slice) -> "Labelled":
        return Labelled(self.photos[rows], self.labels[rows])

    def plus(self, other: "Labelled") -> "Labelled":
        return Labelled(np.concatenate([self.photos, other.photos]), np.concatenate([self.labels, other.labels]))

    def keywords(self) -> list[str]:
        """Those that some photo has, sorted."""
        return sorted(frozenset().union(*self.labels))

    def matrix(self, keywords: Sequence[str]) -> Bools:
        return keyword_matrix(self.labels.tolist(), keywords)


class Scorer:
    """Trains and scores, and remembers: after a new round, most points of a curve are the ones it had before.

    A model has only the keywords of its own training photos, so a score depends on nothing but the photos given here.
    """

    def __init__(self, new_model: Callable[[], Model]) -> None:
        self._new_model = new_model
        self._known: dict[tuple[bytes, ...], Floats] = {}

    def __call__(self, train: Labelled, *tests: Labelled) -> Floats:
        """The fields of Quality on each test, (n_tests, 4)."""
        name = tuple(map(_digest, (train, *tests)))
        if name not in self._known:
            self._known[name] = self._score(train, tests)
        return self._known[name]

    def _score(self, train: Labelled, tests: Sequence[Labelled]) -> Floats:
        taught = train.keywords()
        untaught = sorted(set().union(*(test.keywords() for test in tests)).difference(taught))
        photos = np.unique(np.concatenate([test.photos for test in tests]))
        guesses = np.zeros((len(photos), len(taught) + len(untaught)), dtype=bool)
        if taught:
            model = self._new_model().fit(train.photos, train.matrix(taught))  # no names: this is what labels teach
            guesses[:, : len(taught)] = annotate(model, photos)
        keywords = taught + untaught
        return np.array([quality(test.matrix(keywords), guesses[photos.searchsorted(test.photos)]) for test in tests])


def _digest(labelled: Labelled) -> bytes:
    """A name for photos with their labels, which holds within this process."""
    hashes = np.fromiter(map(hash, labelled.labels), np.int64, len(labelled.labels))
    return hashlib.sha256(labelled.photos.tobytes() + hashes.tobytes()).digest()
