"""Fitted detectors as plain arrays, which score photos that are in no collection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Indices, indices, unit_rows
from annotator.models.calibration import Calibration, Evidence
from annotator.models.corrections import Predictor
from annotator.models.one_of import Columns, normalised
from annotator.models.ridge import kernel_of
from annotator.models.text_prior import balanced, whole_fits, window_fits
from annotator.models.window_scores import best_window_scores


@dataclass(frozen=True, kw_only=True)
class FrozenDetectors:
    """What `Detectors` has learned. The fields' names and meanings stand in model files, so they never change."""

    centre: Floats
    """The collection's mean vector of each encoder, one after another, (width,)."""
    support: Floats
    """The features of the photos that have weights, (n_support, width)."""
    weights: Floats
    corrected: Indices
    corrections: Floats
    """These three are the `Predictor`'s."""
    means: Floats
    examples: Floats
    labelled: Indices
    """The number of labels, (1,)."""
    calibration: Floats
    offsets: Floats
    crowding: Floats
    """These three are the `Calibration`."""
    none_weights: Floats
    """(n_groups,)"""
    texts: Floats | None = None
    handicap: Floats | None = None
    unread: Floats | None = None
    """These three are the `TextPrior`'s, if an encoder reads names."""
    directions: Floats | None = None
    leads: Floats | None = None
    misread: Floats | None = None
    misreading_weights: Floats | None = None
    """These four come with regions: two of the `WindowScores`, and two of the `Misreadings`."""

    def probabilities(self, encoded: Sequence[Floats], windows: Floats | None, groups: Sequence[Columns]) -> Floats:
        """The probabilities (n_photos, n_keywords) from each encoder's vectors (n_photos, its width).

        `windows` (n_photos, n_windows, width) are from the encoder that reads names, with the whole photo first.
        """
        vectors = self._features(encoded)
        misreading = None
        if self.misread is not None and self.misreading_weights is not None:
            misreading = kernel_of(vectors @ self.misread.T) @ self.misreading_weights
        prior = Evidence(self.means, np.zeros(0), self.examples, self.labelled.item(), self._text(windows), misreading)
        predictor = Predictor(indices(), self.weights, self.corrected.tolist(), self.corrections)
        evidence = predictor.evidence(kernel_of(vectors @ self.support.T), prior)
        probabilities = evidence.probabilities(Calibration(self.calibration, self.offsets, self.crowding))
        for columns, none_weight in zip(groups, self.none_weights.tolist(), strict=True):
            probabilities[:, columns] = normalised(probabilities[:, columns], none_weight)
        return probabilities

    def _features(self, encoded: Sequence[Floats]) -> Floats:
        """The photos as the collection's `Features` would hold them, (n_photos, width)."""
        ends = np.cumsum([part.shape[1] for part in encoded])
        parts = np.split(np.hstack(encoded) - self.centre, ends[:-1], axis=1)
        return np.hstack([unit_rows(part) for part in parts]) / len(parts) ** 0.5

    def _text(self, windows: Floats | None) -> Floats | None:
        """What the names alone say, (n_photos, n_keywords)."""
        if windows is None or self.texts is None or self.handicap is None or self.unread is None:
            return None
        if self.directions is None or self.leads is None:
            fits = whole_fits(windows[:, 0] @ self.texts.T)
        else:
            fits = window_fits(best_window_scores(windows, self.directions, self.leads))
        return balanced(fits, np.any(self.texts, axis=1), self.handicap, self.unread.item())
