"""Fitted detectors as plain arrays. They are the checkpoint of a project's model, and the weights in a model file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.special import expit

from annotator.arrays import Arrays, Floats
from annotator.models.calibration import Calibrator, Scores
from annotator.models.names import NameVectors
from annotator.models.one_of import Columns
from annotator.models.ridge import kernel_of

NEAR_NO = 0.03
NEAR_YES = 0.12
"""A ridge's estimate of a probability strays past 0 and 1. This near to them, its log odds level off."""


@dataclass(frozen=True)
class Appearance:
    """A kernel ridge on what the names leave unexplained."""

    support: Floats
    """The answered photos' vectors, with each encoder's columns scaled to its share, (n_support, width)."""
    weights: Floats
    """(n_support, n_keywords)"""
    means: Floats
    """(n_keywords,)"""
    trust: Floats
    """How much of the names' probabilities it builds on, from 0 to 1, (1,)."""

    def residuals(self, vectors: Floats) -> Floats:
        """(n_photos, width) -> (n_photos, n_keywords)"""
        return kernel_of(vectors @ self.support.T) @ self.weights

    def scores(self, names: Floats, residuals: Floats) -> Scores:
        """The sources' scores without `time`. A keyword with no answers has an `appearance` of 0."""
        expected = self.trust * expit(names)
        moved = _soft_logit(expected + self.means + residuals) - _soft_logit(expected)
        return Scores(names, moved, np.zeros_like(moved))


@dataclass(frozen=True)
class FittedDetectors:
    """The fields of its parts stand in model files, so their names and meanings never change."""

    centre: Floats
    """The collection's mean vector of each encoder, one after another, (width,)."""
    names: NameVectors | None
    appearance: Appearance
    calibrator: Calibrator

    def probabilities(self, vectors: Floats, windows: Floats | None, groups: Sequence[Columns]) -> Floats:
        """The probabilities (n_photos, n_keywords) of photos with no answer and no date.

        `vectors` (n_photos, width) are centred and joined as the collection's were. `windows` (n_photos, n_windows,
        width) are from the encoder that reads names, with the whole photo first.
        """
        residuals = self.appearance.residuals(vectors)
        names = self.names.scores(windows) if self.names and windows is not None else np.zeros_like(residuals)
        return self.calibrator.probabilities(self.appearance.scores(names, residuals), groups)

    def arrays(self) -> Arrays:
        parts = [part for part in (self.names, self.appearance, self.calibrator) if part]
        return {"centre": self.centre} | {name: array for part in parts for name, array in vars(part).items()}

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        """The detectors whose `arrays` are among these."""

        def parts_of(kind: type) -> Arrays:
            return {field.name: arrays[field.name] for field in fields(kind)}

        names = NameVectors(**parts_of(NameVectors)) if "directions" in arrays else None
        return cls(arrays["centre"], names, Appearance(**parts_of(Appearance)), Calibrator(**parts_of(Calibrator)))


def _soft_logit(estimates: Floats) -> Floats:
    return np.arcsinh(estimates / (2 * NEAR_NO)) - np.arcsinh((1 - estimates) / (2 * NEAR_YES))
