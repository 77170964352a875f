"""Viitaniemi & Laaksonen's idea, a detector for each keyword: three sources of scores, joined by one calibrator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Bools, Floats, Indices, indices, steady_sample
from annotator.features.vectors import Features
from annotator.models import calibration
from annotator.models.answers import NO, UNKNOWN, VOLUNTEERED, YES, Answers, states_of
from annotator.models.appearance import fit_appearance
from annotator.models.base import SHORTLIST, Model
from annotator.models.calibration import Calibrator, Scores, Slips
from annotator.models.fit import Base, Fit, marks_of
from annotator.models.fitted import FittedDetectors
from annotator.models.names import NameScores, name_scores, name_vectors
from annotator.models.neighbours import DatedAnswers

_CALIBRATION_PAIRS = 600_000
_FEWEST_CALIBRATING = 200
WIDER = 4
"""How many times as many photos as a shortlist holds are scored for it."""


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

    @property
    def collection_fit(self) -> Fit:
        return self._fit

    def fit_base(self) -> Base:
        """A whole fit to the answers. Its factor is large, so the model itself keeps only the `Fit`."""
        text = self.features.text
        vectors = name_vectors(text, self.names) if text else None
        names = name_scores(text, vectors) if text and vectors else None
        answers = self.answers
        appearance, support, runs, scales = fit_appearance(self.features, answers, names)
        start = calibration.START_WITH_NAMES if names else calibration.START_WITHOUT_NAMES
        starting = Calibrator.starting(start, answers.keyword_count, self.groups)
        fit = Fit(FittedDetectors(self.features.centre, vectors, appearance, starting), support, [])

        most = max(_FEWEST_CALIBRATING, _CALIBRATION_PAIRS // max(answers.keyword_count, 1))
        photos = steady_sample(most, answers.photos)
        states = answers.states(photos)
        is_yes = states >= YES
        scores = self._sources(fit, names, photos)
        if (taken := self.features.taken) is not None:
            rough = starting.probabilities(scores, self.groups)
            votes = DatedAnswers(taken, answers).votes(photos, rough, is_yes, states != UNKNOWN)
            fit = replace(fit, votes=votes)
        # Keywords come into being by being used, so with no name to go by, an only example would always be a surprise.
        is_read = vectors.is_read if vectors else False
        is_trial = (states >= NO) & (states != VOLUNTEERED) & ((self._examples > is_yes) | is_read)
        for columns in self.groups:
            is_trial[:, columns] = states[:, columns] >= NO
        scores = self._with_time(scores, fit, self._voters_of(fit), photos)
        calibrator = calibration.calibrate(scores, is_yes, is_trial, self.groups, start, self.checked)
        fit = replace(fit, detectors=replace(fit.detectors, calibrator=calibrator))
        marks = marks_of(answers, self.names or list(map(str, range(answers.keyword_count))))
        return Base(fit, runs, scales, self.names, answers.photos, marks)

    def with_fit(self, fit: Fit) -> Self:
        """Spare the work, given a fit for the same features, answers and names."""
        self._fit = fit
        return self

    def known_keywords(self) -> Bools:
        names = self.fitted.names
        return (self._examples > 0) | (names.is_read if names else False)

    def held_out_scores(self, rows: Indices | None = None) -> Floats:
        return self.scores(self.photos if rows is None else self.photos[rows])

    def fair_scores(self, photos: Indices) -> Floats:
        return self.scores(photos)

    def shortlist(self, photos: Indices, terms: Sequence[Sequence[int]], count: int = SHORTLIST) -> Indices:
        """The photos that are worth scoring."""
        return photos if len(photos) <= WIDER * count else self.by_rough_scores(photos, terms)[: WIDER * count]

    def by_rough_scores(self, photos: Indices, terms: Sequence[Sequence[int]]) -> Indices:
        """The photos, about from the likeliest down. The kernel is nearly linear, so one product ranks them all."""
        weakest = np.min([self._rough_scores(photos, columns).max(axis=1) for columns in terms], axis=0)
        return photos[np.argsort(-weakest)]

    def _take(self, answers: Answers) -> Self:
        self.answers = answers
        for name in ("_fit", "_names", "_voters", "_examples"):
            vars(self).pop(name, None)
        return self

    def _scores(self, photos: Indices) -> Floats:
        scores = self._with_time(self._sources(self._fit, self._names, photos), self._fit, self._voters, photos)
        return self.fitted.calibrator.probabilities(scores, self.groups)

    def _sources(self, fit: Fit, names: NameScores | None, photos: Indices) -> Scores:
        """The scores by names and by appearance."""
        residuals = fit.residuals(self.features, photos)
        return fit.detectors.appearance.scores(names(photos) if names else np.zeros_like(residuals), residuals)

    def _with_time(self, scores: Scores, fit: Fit, voters: DatedAnswers | None, photos: Indices) -> Scores:
        """The neighbours' votes are weighed against the probabilities by the starting weights."""
        if not voters:
            return scores
        start = calibration.START_WITH_NAMES if fit.detectors.names else calibration.START_WITHOUT_NAMES
        chances = Calibrator.starting(start, self.answers.keyword_count, self.groups).probabilities(scores, self.groups)
        time = np.zeros_like(chances)
        for vote in fit.votes:
            time[:, vote.keyword] = voters.score(vote, photos, chances[:, vote.keyword])
        return scores._replace(time=time)

    def _rough_scores(self, photos: Indices, columns: Sequence[int]) -> Floats:
        """A few keywords' scores from the whole photos, in standard deviations, (n_photos, n_columns)."""
        directions = np.sum([ridge.weights[:, columns].T @ ridge.support for ridge, _ in self._fit.parts], axis=0)
        parts = [self.features.along(directions)[photos]]
        if self._names:
            parts.append(self._names.of_whole_photos(columns)[photos])
        rough = np.sum([(part - part.mean(axis=0)) / np.maximum(part.std(axis=0), 1e-9) for part in parts], axis=0)
        for vote in self._fit.votes:
            if self._voters and vote.keyword in columns:
                rough[:, columns.index(vote.keyword)] += self._voters.score(vote, photos, np.full(len(photos), 0.1))
        return rough

    def _voters_of(self, fit: Fit) -> DatedAnswers | None:
        taken = self.features.taken
        keywords = [vote.keyword for vote in fit.votes]
        return DatedAnswers(taken, self.answers, keywords) if keywords and taken is not None else None

    @property
    def _width(self) -> int:
        return max(len(self._fit.support.photos), 8 * self.answers.keyword_count)

    @cached_property
    def _fit(self) -> Fit:
        return self.fit_base().fit

    @cached_property
    def _names(self) -> NameScores | None:
        text = self.features.text
        return name_scores(text, self.fitted.names) if text and self.fitted.names else None

    @cached_property
    def _voters(self) -> DatedAnswers | None:
        return self._voters_of(self._fit)

    @cached_property
    def _examples(self) -> Indices:
        return indices(self.answers.yeses.sum(axis=0))
