"""What every model does: hold labels, one row each, and score keywords for any photo."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Bools, Floats, Indices, in_blocks, indices
from annotator.errors import AnnotatorError
from annotator.features.vectors import Features
from annotator.models.answers import Answers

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

    def fit(self, photos: ArrayLike, labels: ArrayLike, keywords: Sequence[str] = ()) -> Self:
        """Start afresh from photos (n_labelled,), their labels (n_labelled, n_keywords) and the columns' names."""
        self.photos = np.array(photos, dtype=np.intp)
        self.labels = _as_bools(labels)
        self.names = list(keywords)
        if self.labels.ndim != 2 or self.photos.shape != self.labels.shape[:1]:
            raise AnnotatorError(f"Labels need one row a photo: got {self.labels.shape} for {self.photos.shape}.")
        return self

    def fit_answers(self, answers: Answers, keywords: Sequence[str] = ()) -> Self:
        """Start afresh from a project's answers. The papers' models know no unknown, and take labels and tags whole."""
        self.set_groups(answers.groups)
        self.photos = answers.photos[answers.is_described]
        self.labels = answers.yeses[answers.is_described].toarray()
        self.names = list(keywords)
        return self

    def learn(self, photo: int, label: ArrayLike) -> None:
        """Add or change one photo's row. A longer row brings new keywords."""
        row = _as_bools(label)
        width = max(len(row), self.labels.shape[1])
        is_other = self.photos != photo
        others = np.pad(self.labels[is_other], ((0, 0), (0, width - self.labels.shape[1])))
        names = self.names and self.names + [""] * (width - len(self.names))
        self.fit([*self.photos[is_other], photo], np.vstack([others, np.pad(row, (0, width - len(row)))]), names)

    def forget(self, photo: int) -> None:
        """Remove one photo's row."""
        is_other = self.photos != photo
        self.fit(self.photos[is_other], self.labels[is_other], self.names)

    def set_groups(self, groups: Sequence[Sequence[int]]) -> None:
        """The columns of each one-of group, for the next fit and those after it. A photo is guessed one at most."""
        self.groups = [list(columns) for columns in groups]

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
