"""What every model does: hold labels, one row each, and score keywords for any photo."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Bools, Floats, Indices, in_blocks, indices, rearranged
from annotator.errors import AnnotatorError
from annotator.features.vectors import Features

FOLDS = 10
SHORTLIST = 1000


class Model(ABC):
    """A scorer of keywords that learns from labels. Photos are rows of `features`; keywords are columns of `labels`."""

    thresholds: str
    """The rule that turns this model's scores into keywords, unless the caller names another."""
    calibrated = False
    """Whether a score of 0.8 is right 80% of the time."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.photos: Indices = indices()
        self.labels: Bools = np.zeros((0, 0), dtype=bool)
        self.groups: list[list[int]] = []
        self.names: list[str] = []
        self.partial_answers: Mapping[int, Mapping[int, bool]] = {}

    def fit(self, photos: ArrayLike, labels: ArrayLike, keywords: Sequence[str] = ()) -> Self:
        """Start afresh from photos (n_labelled,), their labels (n_labelled, n_keywords) and the columns' names."""
        self.photos = np.array(photos, dtype=np.intp)
        self.labels = _as_bools(labels)
        if self.labels.ndim != 2 or self.photos.shape != self.labels.shape[:1]:
            raise AnnotatorError(f"Labels need one row a photo: got {self.labels.shape} for {self.photos.shape}.")
        return self

    def learn(self, photo: int, label: Bools) -> None:
        """Add or change one photo's row. A longer row brings new keywords."""
        self.widen(len(label))
        row = np.pad(_as_bools(label), (0, self.labels.shape[1] - len(label)))
        self.learn_all(indices([photo]), row[None])

    def learn_all(self, photos: Indices, labels: Bools) -> None:
        """Add or change the rows (n_photos, n_keywords) of distinct photos, in one step."""
        is_known = np.isin(photos, self.photos)
        self.labels[self.rows_of(photos[is_known])] = labels[is_known]
        if not is_known.all():
            self.photos = np.append(self.photos, photos[~is_known])
            self.labels = np.vstack([self.labels, labels[~is_known]])

    def forget(self, photo: int) -> None:
        """Remove one photo's row; the last row takes its place."""
        row = self.photos.tolist().index(photo)
        self.photos[row] = self.photos[-1]
        self.labels[row] = self.labels[-1]
        self.photos = self.photos[:-1]
        self.labels = self.labels[:-1]

    def rows_of(self, photos: Indices) -> Indices:
        """The rows of some labelled photos."""
        row_of = np.zeros(len(self.features), np.intp)
        row_of[self.photos] = np.arange(len(self.photos))
        return row_of[photos]

    def rearrange(self, sources: Indices) -> None:
        """Reorder, drop or add keywords: see `rearranged`. Names, groups and partial answers must be given again."""
        self.labels = rearranged(self.labels, sources)

    def widen(self, keywords: int) -> None:
        """Make room for keywords that no label has yet."""
        if (missing := keywords - self.labels.shape[1]) > 0:
            self.rearrange(np.append(np.arange(self.labels.shape[1]), np.full(missing, -1)))

    def name_keywords(self, keywords: Sequence[str]) -> None:
        """The names of all the columns, new ones included. Only `detectors` reads them."""
        self.widen(len(keywords))
        self.names = list(keywords)

    def set_groups(self, groups: Sequence[Sequence[int]]) -> None:
        """The columns of each one-of group, which hold until they are set again. A photo is guessed one at most."""
        self.groups = [list(columns) for columns in groups]

    def learn_partial(self, answers: Mapping[int, Mapping[int, bool]]) -> None:
        """All the yes-or-no answers about photos with no row, by keyword and photo. Only `detectors` uses them."""
        self.partial_answers = answers

    def shortlist(self, photos: Indices, terms: Sequence[Sequence[int]], count: int = SHORTLIST) -> Indices:
        """At least `count` photos that may rank high for some keyword of every term, where a model can tell quickly."""
        return photos

    def likeliest(self, photos: Indices, column: int, count: int) -> Indices:
        """The `count` photos that score highest for one keyword, best first."""
        photos = self.shortlist(photos, [[column]], max(count, SHORTLIST))
        return photos[np.argsort(-self.fair_scores(photos)[:, column], kind="stable")[:count]]

    def scores(self, photos: ArrayLike) -> Floats:
        """Every keyword's score for some photos, (n_photos, n_keywords); higher is likelier."""
        return in_blocks(self._scores, np.asarray(photos, dtype=np.intp), self._width)

    def held_out_scores(self, rows: Indices | None = None) -> Floats:
        """The scores of the labelled photos, or of some rows of them, each from a model that has not seen it."""
        rows = np.arange(len(self.photos)) if rows is None else rows
        scores = np.zeros(self.labels[rows].shape, np.float32)
        ranks = np.argsort(np.argsort(self.photos))  # so that the folds do not depend on the order of labelling
        fold = ranks % FOLDS
        for number in np.unique(fold[rows]):
            is_training = fold != number
            is_held = fold[rows] == number
            model = copy.copy(self).fit(self.photos[is_training], self.labels[is_training])
            scores[is_held] = model.scores(self.photos[rows[is_held]])
        return scores

    def fair_scores(self, photos: Indices) -> Floats:
        """The scores (n_photos, n_keywords) of distinct photos, labelled or not. A photo's own label has no say."""
        _, places, rows = np.intersect1d(photos, self.photos, return_indices=True)
        scores = np.zeros((len(photos), self.labels.shape[1]), np.float32)
        is_new = ~np.isin(photos, self.photos)
        scores[places] = self.held_out_scores(rows)
        scores[is_new] = self.scores(photos[is_new])
        return scores

    def known_keywords(self) -> Bools:
        """Whether the model has something to go on for each keyword, (n_keywords,)."""
        return self.labels.sum(axis=0) > 0

    @property
    def _width(self) -> int:
        """How many numbers it takes to score one photo."""
        return max(self.labels.shape)

    @abstractmethod
    def _scores(self, photos: Indices) -> Floats: ...


def _as_bools(labels: ArrayLike) -> Bools:
    given = np.asarray(labels)
    if given.dtype.kind not in "biuf":
        raise AnnotatorError("A label is a row with true or false for each keyword, not the keywords' names.")
    return given.astype(bool)
