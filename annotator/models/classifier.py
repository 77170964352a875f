"""A scikit-learn classifier as a model."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from annotator.arrays import FIXED_SEED, Floats, Indices
from annotator.errors import AnnotatorError
from annotator.features.vectors import Features
from annotator.models.base import Model
from annotator.models.one_of import questions

FEW_LABELS = 20
"""With fewer, a classifier may refuse to work, and the keywords' shares stand in. Labelling must be able to begin."""


class Classifier(Model):
    """A copy of a scikit-learn classifier for each one-of group and for each other keyword, on the photos' vectors.

    The copies are fitted when scores are first asked for. One that draws at random and has no seed is given one.
    """

    thresholds = "half"

    def __init__(self, features: Features, estimator: Any) -> None:
        super().__init__(features)
        parameters = estimator.get_params()
        unseeded = [name for name, value in parameters.items() if name.endswith("random_state") and value is None]
        self._estimator = clone(estimator).set_params(**dict.fromkeys(unseeded, FIXED_SEED))
        self._copies: list[Any] = []
        self._fitted_to: object = None

    def _scores(self, photos: Indices) -> Floats:
        scores = np.zeros((len(photos), self.labels.shape[1]), np.float32)
        if not len(photos) or not len(self.photos):
            return scores
        asked = questions(self.groups, self.labels.shape[1])
        vectors = self.features.rows(photos)
        try:
            for columns, fitted in zip(asked, self._fitted(asked), strict=True):
                outcomes = np.zeros((len(photos), 1 + len(columns)))
                outcomes[:, fitted.classes_] = _probabilities(fitted, vectors)
                scores[:, columns] = outcomes[:, 1:]
        except ValueError as error:
            if len(self.photos) >= FEW_LABELS:
                raise AnnotatorError(f"{self._estimator} failed on {len(self.photos):,} labels: {error}") from error
            scores[:] = self.labels.mean(axis=0)
        return scores

    def _fitted(self, asked: list[list[int]]) -> list[Any]:
        """A copy for each question. Its class 0 is "no" or "none of them", and the members follow."""
        state = (self.photos.tobytes(), self.labels.tobytes(), asked)
        if state != self._fitted_to:
            vectors = self.features.rows(self.photos)
            copies = []
            for columns in asked:
                members = self.labels[:, columns]
                classes = np.where(members.any(axis=1), 1 + members.argmax(axis=1), 0)
                estimator = clone(self._estimator) if len(set(classes)) > 1 else DummyClassifier()
                copies.append(estimator.fit(vectors, classes))
            self._copies = copies
            self._fitted_to = state
        return self._copies


def _probabilities(fitted: Any, vectors: Floats) -> Floats:
    """(n_photos, n_classes). A classifier with no probabilities gives its decision values' softmax, or its vote."""
    if hasattr(fitted, "predict_proba"):
        return np.asarray(fitted.predict_proba(vectors))
    if hasattr(fitted, "decision_function"):
        values = fitted.decision_function(vectors)
        return np.asarray(softmax(values if values.ndim == 2 else np.c_[np.zeros(len(values)), values], axis=1))
    return np.asarray(fitted.predict(vectors)[:, None] == fitted.classes_, float)
