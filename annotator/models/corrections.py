"""What partial answers add to the detectors. They correct their own keyword alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.arrays import Arrays, Bools, Floats, Indices, at_most, fixed_rng, indices, prefixed, unprefixed, without
from annotator.features.vectors import Features
from annotator.models.calibration import Evidence, rivalry
from annotator.models.inverse import bordered, restricted
from annotator.models.misreadings import Misreadings
from annotator.models.ridge import PENALTY, Contribution, Ridge, kernel
from annotator.models.text_prior import TextPrior

MOST_ANSWERS = 2000
_MOST_KEPT_CELLS = 32_000_000

Answers = Mapping[int, Mapping[int, bool]]
"""Yeses and noes about photos with no label, by keyword and photo."""


class Correction(NamedTuple):
    """What one keyword's partial answers add to its detector. The arrays are (n_answers,), but for `overlap`."""

    photos: Indices
    answers: Bools
    weights: Floats
    overlap: Floats
    """What those weights predict for the support, which the complete labels have settled already, (n_support,)."""
    held_out: Evidence
    """For each of the answers, as if it were unknown."""


@dataclass(frozen=True)
class Fitted:
    """The detectors as the complete labels leave them."""

    features: Features
    photos: Indices
    ridge: Ridge
    weights: Floats
    """(n_support, n_keywords)"""
    means: Floats
    examples: Floats
    text: TextPrior | None
    misreadings: Misreadings | None


class _Remainder(NamedTuple):
    """The inverse of the kernel that the complete labels L leave among a keyword's answered photos P.

    That kernel is K_PP - K_PL * inverse * K_LP, and a fit with it equals a fresh fit on both.
    """

    photos: Indices
    inverse: Floats


_NO_REMAINDER = _Remainder(indices(), np.zeros((0, 0)))


class Corrector:
    """Works out each keyword's correction. Its remainder is kept and updated, since inverting it takes cubic time."""

    def __init__(self) -> None:
        self._remainders: dict[int, _Remainder] = {}
        self._labelled = indices()
        """The photos whose labels the remainders allow for."""
        self._corrections: dict[int, Correction] = {}

    def outdate(self, columns: list[int] | None = None) -> None:
        """Note that these keywords' answers have changed or, with None, something that all keywords rest on."""
        for column in list(self._corrections) if columns is None else columns:
            self._corrections.pop(column, None)

    def rearrange(self, sources: Indices) -> None:
        moved = {column: self._remainders.get(source) for column, source in enumerate(sources.tolist())}
        self._remainders = {column: remainder for column, remainder in moved.items() if remainder}
        self.outdate()

    def corrections(self, fitted: Fitted, answers: Answers) -> dict[int, Correction]:
        """The correction of each keyword that has answers, in the order of the columns."""
        has_lost_labels = len(without(self._labelled, fitted.photos)) > 0
        kept = set() if has_lost_labels else self._remainders.keys() & answers.keys()
        self._remainders = {column: self._remainders[column] for column in kept}
        added = without(fitted.photos, self._labelled)
        news = fitted.ridge.contribution(added) if kept and len(added) else None
        self._labelled = fitted.photos.copy()
        for column in sorted(answers.keys() - self._corrections.keys()):
            self._corrections[column] = self._correction(fitted, column, answers[column], news)
        return {column: self._corrections[column] for column in sorted(answers)}

    def arrays(self) -> Arrays:
        arrays: Arrays = {"labelled": self._labelled, "columns": indices(self._remainders)}
        for column, remainder in self._remainders.items():
            arrays |= prefixed(str(column), remainder._asdict())
        return arrays

    def restore(self, arrays: Arrays) -> None:
        self._labelled = arrays["labelled"]
        columns = arrays["columns"].tolist()
        self._remainders = {column: _Remainder(**unprefixed(str(column), arrays)) for column in columns}

    def _correction(
        self, fitted: Fitted, column: int, by_photo: Mapping[int, bool], news: Contribution | None
    ) -> Correction:
        wanted = at_most(MOST_ANSWERS, indices(sorted(by_photo)), fixed_rng())
        earlier = self._remainders.pop(column, _NO_REMAINDER)
        (photos, inverse), between = _updated(earlier, wanted, fitted, news)
        if inverse.size + sum(kept.inverse.size for kept in self._remainders.values()) <= _MOST_KEPT_CELLS:
            self._remainders[column] = _Remainder(photos, inverse.astype(np.float32, copy=False))

        answers = np.array([by_photo[photo] for photo in photos.tolist()])
        scores = fitted.means + between.T @ fitted.weights
        weights = inverse @ (answers - scores[:, column])
        held_out_scores = answers - weights / inverse.diagonal()
        misreading = None
        if fitted.misreadings:
            misreading = fitted.misreadings(photos)[:, column] + held_out_scores - scores[:, column]
        held_out = Evidence(
            scores=held_out_scores,
            rivalry=rivalry(scores)[:, column],
            examples=fitted.examples[column] - answers,
            labelled=len(fitted.photos),
            text=fitted.text.of_keyword(photos, column) if fitted.text else None,
            misreading=misreading,
        )
        return Correction(photos, answers, weights, between @ weights.astype(float), held_out)


def _updated(
    earlier: _Remainder, wanted: Indices, fitted: Fitted, news: Contribution | None
) -> tuple[_Remainder, Floats]:
    """The remainder for the `wanted` photos once the `news` are learned, and kernel(support, its photos)."""
    is_kept = np.isin(earlier.photos, wanted)
    inverse = earlier.inverse if is_kept.all() else restricted(earlier.inverse, is_kept)
    new = without(wanted, earlier.photos)
    photos = np.concatenate([earlier.photos[is_kept], new])
    between = kernel(fitted.features, fitted.ridge.support, photos)
    to_old, to_new = np.split(between, [len(inverse)], axis=1)
    if news and len(inverse):
        explained = to_old.T @ news.directions
        solved = inverse @ explained
        gains = solved @ np.linalg.inv(news.middle - explained.T @ solved)
        inverse = inverse + np.dot(gains.astype(inverse.dtype), solved.T.astype(inverse.dtype))
    if len(new):
        columns = kernel(fitted.features, photos, new) - between.T @ fitted.ridge.explain(to_new.astype(float))
        columns[len(inverse) :] += PENALTY * np.eye(len(new))
        inverse = bordered(inverse, columns)
    return _Remainder(photos, inverse), between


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


def predictor_with(ridge: Ridge, weights: Floats, corrections: Mapping[int, Correction]) -> Predictor:
    """The complete labels' weights and each keyword's correction, on one list of photos."""
    support = ridge.support
    if not corrections:
        return Predictor(support.copy(), weights, [], weights[:, :0])
    wider = np.unique(np.concatenate([support, *(correction.photos for correction in corrections.values())]))
    places = np.searchsorted(wider, support)
    used = weights.any(axis=1)
    plain = np.zeros((len(wider), weights.shape[1]), np.float32)
    plain[places[used]] = weights[used]
    added = np.zeros((len(wider), len(corrections)), np.float32)
    overlaps = np.column_stack([correction.overlap for correction in corrections.values()])
    np.subtract.at(added, places, ridge.explain(overlaps).astype(np.float32))
    for at, correction in enumerate(corrections.values()):
        added[np.searchsorted(wider, correction.photos), at] += correction.weights
    return Predictor(wider, plain, list(corrections), added)
