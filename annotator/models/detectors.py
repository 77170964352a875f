"""Viitaniemi & Laaksonen's idea, a detector for each keyword: three sources of scores, joined by one calibrator."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Arrays, Bools, Floats, Indices, indices, steady_sample
from annotator.features.vectors import Features
from annotator.models import calibration
from annotator.models.answers import NO, UNKNOWN, VOLUNTEERED, YES, Answers, states_of
from annotator.models.appearance import fit_appearance
from annotator.models.base import SHORTLIST, Model
from annotator.models.calibration import Calibrator, Scores, Slips
from annotator.models.fitted import Appearance, FittedDetectors
from annotator.models.names import NameScores, name_scores
from annotator.models.neighbours import DatedAnswers, Vote

_CALIBRATION_PAIRS = 600_000
_FEWEST_CALIBRATING = 200
_WIDER = 4
"""How many times as many photos as a shortlist holds are scored for it."""


@dataclass(frozen=True)
class _Fit:
    """The fitted detectors, and what only holds for the photos of their collection."""

    detectors: FittedDetectors
    photos: Indices
    """Those of the support."""
    held_out: Floats
    """Their residuals, each without its own answer, (n_support, n_keywords)."""
    votes: list[Vote]


class Detectors(Model):
    """A detector for each keyword, by its name, the photos' looks and their dates, with calibrated probabilities.

    It is fitted afresh when it is first asked after a change. A pair's own answer never has a say in its score.
    """

    thresholds = "expected"
    calibrated = True

    def __init__(self, features: Features, checked: Slips = calibration.NO_SLIPS) -> None:
        """`checked` is what random checks have found of its sure guesses."""
        super().__init__(features)
        self.checked = checked
        self.fit(self.photos, self.labels)

    def fit(self, photos: ArrayLike, labels: ArrayLike, keywords: Sequence[str] = ()) -> Self:
        super().fit(photos, labels, keywords)
        return self._take(Answers.of(self.photos, states_of(self.labels), self.groups))

    def fit_answers(self, answers: Answers, keywords: Sequence[str] = ()) -> Self:
        super().fit_answers(answers, keywords)
        return self._take(answers)

    @property
    def fitted(self) -> FittedDetectors:
        """What scores photos outside the collection. The `dated_keywords` lose their vote there."""
        return self._fit.detectors

    @property
    def dated_keywords(self) -> list[int]:
        """The columns in which a photo's neighbours in time have a vote."""
        return [vote.keyword for vote in self._fit.votes]

    def arrays(self) -> Arrays:
        fit = self._fit
        return fit.detectors.arrays() | {"photos": fit.photos, "held_out": fit.held_out, "votes": np.array(fit.votes)}

    def restore(self, arrays: Arrays) -> None:
        """Spare the fit, given the `arrays` of a model with the same features, answers and names."""
        votes = [Vote(int(keyword), reach, strength) for keyword, reach, strength in arrays["votes"]]
        self._fit = _Fit(FittedDetectors.of(arrays), arrays["photos"], arrays["held_out"], votes)
        self._names = name_scores(self.features.text, self.names, self.fitted.names)

    def known_keywords(self) -> Bools:
        return (self._examples > 0) | self._is_read

    def held_out_scores(self, rows: Indices | None = None) -> Floats:
        return self.scores(self.photos if rows is None else self.photos[rows])

    def fair_scores(self, photos: Indices) -> Floats:
        return self.scores(photos)

    def shortlist(self, photos: Indices, terms: Sequence[Sequence[int]], count: int = SHORTLIST) -> Indices:
        """The photos that are worth scoring. The kernel is nearly linear, so one product ranks a whole collection."""
        if len(photos) <= _WIDER * count:
            return photos
        weakest = np.min([self._rough_scores(photos, columns).max(axis=1) for columns in terms], axis=0)
        return photos[np.argpartition(-weakest, _WIDER * count)[: _WIDER * count]]

    def _take(self, answers: Answers) -> Self:
        self.answers = answers
        for name in ("_fit", "_names", "_timeline", "_examples"):
            vars(self).pop(name, None)
        return self

    def _scores(self, photos: Indices) -> Floats:
        fit = self._fit
        scores = self._sources(photos, fit.detectors.appearance, fit.photos, fit.held_out)
        return fit.detectors.calibrator.probabilities(self._with_time(scores, fit.votes, photos), self.groups)

    @cached_property
    def _fit(self) -> _Fit:
        answers = self.answers
        appearance, support, held_out = fit_appearance(self.features, answers, self._names)
        most = max(_FEWEST_CALIBRATING, _CALIBRATION_PAIRS // max(answers.keyword_count, 1))
        photos = steady_sample(most, answers.photos)
        states = answers.states(photos)
        is_yes = states >= YES
        scores = self._sources(photos, appearance, support, held_out)
        votes = []
        if self._timeline:
            votes = self._timeline.votes(photos, self._rough(scores), is_yes, states != UNKNOWN)
        # Keywords come into being by being used, so with no name to go by, an only example would always be a surprise.
        is_trial = (states >= NO) & (states != VOLUNTEERED) & ((self._examples > is_yes) | self._is_read)
        for columns in self.groups:
            is_trial[:, columns] = states[:, columns] >= NO
        scores = self._with_time(scores, votes, photos)
        calibrator = calibration.calibrate(scores, is_yes, is_trial, self.groups, self._start, self.checked)
        names = self._names.names if self._names else None
        detectors = FittedDetectors(np.concatenate(self.features.centres), names, appearance, calibrator)
        return _Fit(detectors, support, held_out, votes)

    def _sources(self, photos: Indices, appearance: Appearance, support: Indices, held_out: Floats) -> Scores:
        """The scores by names and by appearance."""
        place_of = np.full(len(self.features), -1)
        place_of[support] = np.arange(len(support))
        places = place_of[photos]
        residuals = np.empty((len(photos), self.answers.keyword_count), np.float32)
        residuals[places >= 0] = held_out[places[places >= 0]]
        residuals[places < 0] = appearance.residuals(self.features.vectors[photos[places < 0]])
        return appearance.scores(self._name_scores(photos), residuals)

    def _with_time(self, scores: Scores, votes: list[Vote], photos: Indices) -> Scores:
        if not (votes and self._timeline):
            return scores
        chances = self._rough(scores)
        time = np.zeros_like(chances)
        for vote in votes:
            time[:, vote.keyword] = self._timeline.score(vote, photos, chances[:, vote.keyword])
        return scores._replace(time=time)

    def _rough(self, scores: Scores) -> Floats:
        """The probabilities by the starting weights, which the neighbours' votes are weighed against."""
        calibrator = Calibrator.starting(self._start, self.answers.keyword_count, self.groups)
        return calibrator.probabilities(scores, self.groups)

    def _rough_scores(self, photos: Indices, columns: Sequence[int]) -> Floats:
        """A few keywords' scores from the whole photos, in standard deviations, (n_photos, n_columns)."""
        appearance = self.fitted.appearance
        parts: list[Floats] = [
            (self.features.vectors @ (appearance.support.T @ appearance.weights[:, columns]))[photos]
        ]
        if self._names:
            parts.append(self._names.of_whole_photos(columns)[photos])
        rough = np.sum([(part - part.mean(axis=0)) / np.maximum(part.std(axis=0), 1e-9) for part in parts], axis=0)
        for vote in self._fit.votes:
            if self._timeline and vote.keyword in columns:
                rough[:, columns.index(vote.keyword)] += self._timeline.score(vote, photos, np.full(len(photos), 0.1))
        return rough

    def _name_scores(self, photos: Indices) -> Floats:
        return self._names(photos) if self._names else np.zeros((len(photos), self.answers.keyword_count), np.float32)

    @property
    def _start(self) -> calibration.Weights:
        return calibration.START_WITH_NAMES if self._names else calibration.START_WITHOUT_NAMES

    @property
    def _is_read(self) -> Bools | bool:
        return self._names.names.is_read if self._names else False

    @property
    def _width(self) -> int:
        return max(len(self._fit.photos), 8 * self.answers.keyword_count)

    @cached_property
    def _names(self) -> NameScores | None:
        return name_scores(self.features.text, self.names)

    @cached_property
    def _timeline(self) -> DatedAnswers | None:
        taken = self.features.taken
        return None if taken is None or np.isnan(taken).all() else DatedAnswers(taken, self.answers)

    @cached_property
    def _examples(self) -> Indices:
        return indices(self.answers.yeses.sum(axis=0))
