"""What partial answers add to the detectors. They correct their own keyword alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng, indices
from annotator.features.vectors import Features
from annotator.models.calibration import Evidence, rivalry
from annotator.models.misreadings import Misreadings
from annotator.models.ridge import PENALTY, Ridge, kernel
from annotator.models.text_prior import TextPrior

MOST_ANSWERS = 2000


class Correction(NamedTuple):
    """What one keyword's partial answers add to its detector."""

    photos: Indices
    weights: Floats
    held_out: Evidence
    """For each of the answers, as if it were unknown."""
    answers: Bools


@dataclass(frozen=True)
class Fitted:
    """The detectors as the complete labels leave them."""

    features: Features
    ridge: Ridge
    weights: Floats
    """(n_support, n_keywords)"""
    means: Floats
    examples: Floats
    labelled: int
    text: TextPrior | None
    misreadings: Misreadings | None

    def correction(self, column: int, by_photo: Mapping[int, bool]) -> Correction:
        """Fit what the complete labels L leave unexplained on a keyword's partial ones P, with the kernel
        K_PP - K_PL * inverse * K_LP. That equals a fresh fit on both."""
        support = self.ridge.support
        photos = at_most(MOST_ANSWERS, indices(sorted(by_photo)), fixed_rng())
        between = kernel(self.features, support, photos).astype(float)
        explained = self.ridge.explain(between)
        remaining = kernel(self.features, photos, photos) - between.T @ explained + PENALTY * np.eye(len(photos))
        answers = np.array([by_photo[photo] for photo in photos.tolist()])
        scores = self.means + between.T @ self.weights
        inverse = np.linalg.inv(remaining)
        own = inverse @ (answers - scores[:, column])
        held_out_scores = answers - own / inverse.diagonal()
        misreading = None
        if self.misreadings:
            misreading = self.misreadings(photos)[:, column] + held_out_scores - scores[:, column]
        held_out = Evidence(
            scores=held_out_scores,
            rivalry=rivalry(scores)[:, column],
            examples=self.examples[column] - answers,
            labelled=self.labelled,
            text=self.text(photos)[:, column] if self.text else None,
            misreading=misreading,
        )
        return Correction(np.concatenate([support, photos]), np.concatenate([-explained @ own, own]), held_out, answers)


class Predictor(NamedTuple):
    """The weights that turn a photo's kernel values into scores."""

    support: Indices
    """The photos that have weights."""
    weights: Floats
    """From the complete labels, (n_support, n_keywords)."""
    corrected: list[int]
    """The keywords that have partial answers."""
    corrections: Floats
    """What those answers add, (n_support, n_corrected)."""

    def evidence(self, likeness: Floats, prior: Evidence) -> Evidence:
        """The evidence for photos with this likeness to the support. `prior` has the keywords' means for scores."""
        scores = prior.scores + likeness @ self.weights
        rivals = rivalry(scores)  # before the partial labels, which teach their own keyword alone
        corrections = likeness @ self.corrections
        scores[:, self.corrected] += corrections
        if prior.misreading is not None:  # it knows only complete labels, so sweeps correct it as they do the scores
            prior.misreading[:, self.corrected] += corrections
        return prior._replace(scores=scores, rivalry=rivals)


def predictor_with(support: Indices, weights: Floats, corrections: Mapping[int, Correction]) -> Predictor:
    """The complete labels' weights and each keyword's correction, on one list of photos."""
    if not corrections:
        return Predictor(support, weights, [], weights[:, :0])
    wider = np.unique(np.concatenate([support, *(correction.photos for correction in corrections.values())]))
    plain = np.zeros((len(wider), weights.shape[1]), np.float32)
    used = weights.any(axis=1)
    plain[np.searchsorted(wider, support[used])] = weights[used]
    added = np.zeros((len(wider), len(corrections)), np.float32)
    for at, correction in enumerate(corrections.values()):
        np.add.at(added[:, at], np.searchsorted(wider, correction.photos), correction.weights)
    return Predictor(wider, plain, list(corrections), added)
