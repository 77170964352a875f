"""The detectors of a version 1 model file, which give the probabilities that they gave when it was written.

They cannot be converted: today's would have to be fitted on the answers, and the file holds none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, log_softmax, logit

from annotator.arrays import Floats, Indices
from annotator.models.one_of import Columns


@dataclass(frozen=True, kw_only=True)
class Version1:
    """The file's arrays, under their names there. Those from `texts` on come with an encoder that reads names."""

    centre: Floats
    support: Floats
    weights: Floats
    corrected: Indices
    corrections: Floats
    means: Floats
    examples: Floats
    labelled: Indices
    calibration: Floats
    offsets: Floats
    crowding: Floats
    none_weights: Floats
    texts: Floats | None = None
    handicap: Floats | None = None
    unread: Floats | None = None
    directions: Floats | None = None
    leads: Floats | None = None
    misread: Floats | None = None
    misreading_weights: Floats | None = None

    def probabilities(self, vectors: Floats, windows: Floats | None, groups: Sequence[Columns]) -> Floats:
        """See `FittedDetectors.probabilities`."""
        names = self._names(windows)
        is_known = (self.examples > 0) | (names is not None)
        odds = self._odds(vectors, names)
        errors = expit(-np.abs(odds)) * is_known
        doubt = np.log(errors.sum(axis=1, keepdims=True) - errors + 0.2)
        chances = expit(_weighted(self.crowding, [1.0, odds, doubt, doubt * odds]))
        if names is None:
            chances = chances * (1 - 0.3 / (self.examples + 2) * chances) * is_known
        else:
            chances -= 0.12 / np.sqrt(self.examples + 2) * np.maximum(2 * chances - 1, 0)
        for columns, none_weight in zip(groups, self.none_weights, strict=True):
            members = chances[:, columns] / np.maximum(1 - chances[:, columns], 1e-6)
            chances[:, columns] = members / (none_weight + members.sum(axis=1, keepdims=True))
        return chances

    def _odds(self, vectors: Floats, names: Floats | None) -> Floats:
        likeness = np.exp(1.5 * (vectors @ self.support.T - 1))
        scores = self.means + likeness @ self.weights
        strength = np.maximum(scores, 0) ** 2
        rivalry = np.log(strength.sum(axis=1, keepdims=True) - strength + 0.3)
        corrections = np.zeros_like(scores)
        corrections[:, self.corrected] = likeness @ self.corrections
        scores += corrections
        root = np.sqrt(np.maximum(scores, 0)) + np.minimum(scores, 0)
        commonness = np.log(self.examples + 0.5)
        size = np.log1p(self.labelled.item())
        terms = [1.0, root, commonness, commonness * root, size, size * root, rivalry]
        if names is not None:
            terms += [names, commonness * names]
        if self.misread is not None:
            terms.append(np.exp(1.5 * (vectors @ self.misread.T - 1)) @ self.misreading_weights + corrections)
        return self.offsets + _weighted(self.calibration, terms)

    def _names(self, windows: Floats | None) -> Floats | None:
        if windows is None or self.texts is None or self.handicap is None or self.unread is None:
            return None
        if self.directions is None or self.leads is None:
            with_rival = np.pad(windows[:, 0] @ self.texts.T - 0.11, ((0, 0), (0, 1)))
            fits = log_softmax(50 * with_rival, axis=1)[:, :-1]
        else:
            shares = log_softmax(50 * (windows @ self.directions.T + self.leads), axis=2)[:, :, :-1].clip(-46)
            best = ((shares.max(axis=1) + 0.2 * shares[:, 0]) / 1.2).astype(np.float16).astype(np.float32)
            fits = logit(0.999 * np.exp(best))
        return np.where(self.texts.any(axis=1), fits - self.handicap, self.unread) + 3


def _weighted(weights: Floats, terms: list[Any]) -> Floats:
    return np.asarray(sum(weight * term for weight, term in zip(weights.tolist(), terms, strict=True)))
