"""Train a model on some labelled photos and score it on others, once for each pair of them."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Bools, Floats, Indices, keyword_matrix
from annotator.evaluation.retrieval import RetrievalQuality, quality
from annotator.models.base import Model
from annotator.models.one_of import at_most_one
from annotator.models.thresholds import rule

MEASURES = (*RetrievalQuality._fields, "accuracy")
"""The columns of a score. The last is there only with one-of groups."""


class Labelled(NamedTuple):
    """Photos (n_photos,) with the frozenset of each one's keywords (n_photos,)."""

    photos: Indices
    labels: NDArray[np.object_]
    unknown: NDArray[np.object_]
    """Like `labels`: the keywords that a label says nothing about. A test leaves those pairs out."""

    @classmethod
    def of(
        cls, photos: Indices, labels: Sequence[frozenset[str]], unknown: Sequence[frozenset[str]] = ()
    ) -> "Labelled":
        unknown = unknown or [frozenset()] * len(labels)
        return cls(photos, np.fromiter(labels, object, len(labels)), np.fromiter(unknown, object, len(labels)))

    def take(self, rows: Indices | slice) -> "Labelled":
        return Labelled(self.photos[rows], self.labels[rows], self.unknown[rows])

    def plus(self, other: "Labelled") -> "Labelled":
        return Labelled._make(map(np.concatenate, zip(self, other, strict=True)))

    def keywords(self) -> list[str]:
        """Those that some photo has, sorted."""
        return sorted(frozenset().union(*self.labels))

    def matrix(self, keywords: Sequence[str]) -> Bools:
        return keyword_matrix(self.labels.tolist(), keywords)

    def answered(self, keywords: Sequence[str]) -> Bools:
        """Whether each pair has a yes or a no, (n_photos, n_keywords)."""
        return ~keyword_matrix(self.unknown.tolist(), keywords)


class Scorer:
    """Trains and scores, and remembers: after a new round, most points of a curve are the ones it had before.

    A model has only the keywords of its own training photos, so a score depends on nothing but the photos given here.
    """

    def __init__(self, new_model: Callable[[], Model], groups: Sequence[Sequence[str]] = ()) -> None:
        """`groups` has the members of each one-of group."""
        self._new_model = new_model
        self._groups = groups
        self._known: dict[tuple[bytes, ...], Floats] = {}

    def __call__(self, train: Labelled, *tests: Labelled) -> Floats:
        """The MEASURES on each test, (n_tests, n_measures)."""
        name = tuple(map(_digest, (train, *tests)))
        if name not in self._known:
            self._known[name] = self._score(train, tests)
        return self._known[name]

    def _score(self, train: Labelled, tests: Sequence[Labelled]) -> Floats:
        taught = train.keywords()
        keywords = taught + sorted(set().union(*(test.keywords() for test in tests)).difference(taught))
        photos = np.unique(np.concatenate([test.photos for test in tests]))
        guesses = np.zeros((len(photos), len(keywords)), dtype=bool)
        choices = np.zeros_like(guesses)
        if taught:
            taught_groups = self._columns(taught)
            model = self._new_model()
            model.set_groups(taught_groups)
            model.fit(train.photos, train.matrix(taught))  # no names: this is what labels teach
            scores = model.scores(photos)
            guesses[:, : len(taught)] = rule(model)(scores)
            choices[:, : len(taught)] = at_most_one(np.ones(scores.shape, bool), scores, taught_groups)
        groups = self._columns(keywords)
        results = []
        for test in tests:
            rows = photos.searchsorted(test.photos)
            truth = test.matrix(keywords)
            measures: list[float] = [*quality(truth, guesses[rows] & test.answered(keywords))]
            if self._groups:
                measures.append(_accuracy(truth, choices[rows], groups))
            results.append(measures)
        return np.array(results)

    def _columns(self, keywords: list[str]) -> list[list[int]]:
        """The columns of each group that has some of these keywords."""
        column = {name: place for place, name in enumerate(keywords)}
        groups = [[column[name] for name in members if name in column] for members in self._groups]
        return list(filter(None, groups))


def _accuracy(truth: Bools, choices: Bools, groups: Sequence[Sequence[int]]) -> float:
    """The share of right choices, over the photos that have just one keyword of a group."""
    asked = right = 0
    for columns in groups:
        has_one = truth[:, columns].sum(axis=1) == 1
        asked += has_one.sum()
        right += (truth & choices)[np.ix_(has_one, columns)].sum()
    return right / max(asked, 1)


def _digest(labelled: Labelled) -> bytes:
    """A name for photos with their labels, which holds within this process."""
    hashes = np.fromiter(map(hash, zip(labelled.labels, labelled.unknown, strict=True)), np.int64, len(labelled.labels))
    return hashlib.sha256(labelled.photos.tobytes() + hashes.tobytes()).digest()
