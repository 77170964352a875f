"""Where the keywords' names mislead, learned from the labels."""

import numpy as np
from scipy.special import expit

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng
from annotator.features.vectors import Features
from annotator.models.ridge import ExactRidge, kernel
from annotator.models.text_prior import TextPrior

_MOST_LABELS = 500
"""It is fitted afresh after each label. With more labels than this, the detectors need less of the names."""
_SLOPE = 1.25
_INTERCEPT = -2.1
"""From the prior with regions to log odds, as the calibration has it before the first label."""


class Misreadings:
    """A kernel ridge on the labels minus the probabilities that the names give.

    A detector sees few examples of its keyword. This sees each photo that its name took for one, or missed.
    """

    def __init__(self, features: Features, text: TextPrior, photos: Indices, labels: Bools) -> None:
        self._features = features
        chosen = at_most(_MOST_LABELS, np.argsort(photos), fixed_rng())
        rows = chosen[np.argsort(photos[chosen])]
        self._photos = photos[rows]
        errors = labels[rows] - expit(_INTERCEPT + _SLOPE * text(self._photos).astype(float))
        ridge = ExactRidge(features, self._photos, errors)
        self._weights = ridge.weights[: len(rows)].astype(np.float32)
        self._held_out = errors - ridge.held_out_errors(self._photos, errors)

    def __call__(self, photos: Indices) -> Floats:
        """How far the names' probabilities fall short, (n_photos, n_keywords). A photo's own label has no say."""
        shortfalls = kernel(self._features, photos, self._photos) @ self._weights
        is_learned = np.isin(photos, self._photos)
        shortfalls[is_learned] = self._held_out[np.searchsorted(self._photos, photos[is_learned])]
        return shortfalls

    def arrays(self) -> dict[str, Floats]:
        """What has been learned, as fields of `FrozenDetectors`."""
        return {"misread": self._features.vectors[self._photos], "misreading_weights": self._weights}
