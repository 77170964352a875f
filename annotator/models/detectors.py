"""Viitaniemi & Laaksonen's idea, a detector and a threshold for each keyword, with kernel ridge as the detector."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng, in_blocks, indices
from annotator.features.vectors import Features
from annotator.models.base import SHORTLIST, Model
from annotator.models.calibration import Calibration, Evidence, calibrate, rivalry
from annotator.models.corrections import MOST_ANSWERS, Correction, Fitted, Predictor, predictor_with
from annotator.models.frozen import FrozenDetectors
from annotator.models.misreadings import Misreadings
from annotator.models.neighbours import Neighbours, Timeline, Trials, validated
from annotator.models.one_of import normalised, weight_of_none
from annotator.models.ridge import fit_ridge, kernel
from annotator.models.shortlist import RoughModel
from annotator.models.text_prior import TextPrior

_CALIBRATION_CELLS = 400_000
_WORK_PER_LABEL = 2e9


class Detectors(Model):
    """A kernel ridge detector for each keyword, with scores that are calibrated into probabilities.

    The ridge's first target is always 1, which lets the others be centred afterwards on today's means.
    """

    thresholds = "expected"
    calibrated = True

    def __init__(self, features: Features) -> None:
        super().__init__(features)
        self.fit(self.photos, self.labels)

    def fit(self, photos: ArrayLike, labels: ArrayLike, keywords: Sequence[str] = ()) -> Self:
        self._answers: dict[int, Mapping[int, bool]] = {}
        self._corrections: dict[int, Correction] = {}
        self._text: TextPrior | None = None
        self._labels_since_corrections = 0
        super().fit(photos, labels)
        self._ridge = fit_ridge(self.features, self.photos, _targets(self.labels))
        self.name_keywords(keywords)
        return self

    def learn(self, photo: int, label: Bools) -> None:
        if photo in self.photos:
            self.forget(photo)
        super().learn(photo, label)
        self._ridge.add(photo, _targets(self.labels[-1]))
        self._label_changed()

    def forget(self, photo: int) -> None:
        row = self.photos.tolist().index(photo)
        self._ridge.remove(photo, _targets(self.labels[row]))
        super().forget(photo)
        self._label_changed()

    def widen(self, keywords: int) -> None:
        if keywords > self.labels.shape[1]:
            super().widen(keywords)
            self._ridge.widen(keywords + 1)
            self._text = None  # until the new keywords have names
            self._corrections = {}
            self._outdate()

    def name_keywords(self, keywords: Sequence[str]) -> None:
        super().name_keywords(keywords)
        prior = TextPrior(self.features.text, keywords) if self.features.text and len(keywords) else None
        self._text = prior if prior and prior.is_read.any() else None
        self._corrections = {}  # their evidence rests on the names
        self._outdate()

    def learn_partial(self, answers: Mapping[int, Mapping[int, bool]]) -> None:
        if answers != self._answers:
            unchanged = [column for column in self._corrections if answers.get(column) == self._answers[column]]
            self._corrections = {column: self._corrections[column] for column in unchanged}
            self._answers = {column: dict(by_photo) for column, by_photo in answers.items() if by_photo}
            self._outdate()

    def set_groups(self, groups: Sequence[Sequence[int]]) -> None:
        super().set_groups(groups)
        vars(self).pop("none_weights", None)

    @cached_property
    def none_weights(self) -> list[float]:
        """For each group, the weight of "none of them" beside its members' odds."""
        if not self.groups:
            return []
        rows = self._calibration_rows()
        held_out = self._separate(self._held_out(rows), self.photos[rows])
        return [weight_of_none(held_out[:, columns], self.labels[rows][:, columns]) for columns in self.groups]

    def known_keywords(self) -> Bools:
        return (self._examples > 0) | (self._text.is_read if self._text else False)

    def held_out_scores(self, rows: Indices | None = None) -> Floats:
        """The leave-one-out probabilities (n_rows, n_keywords), in closed form."""
        rows = np.arange(len(self.photos)) if rows is None else rows
        return in_blocks(
            lambda block: self._probabilities(self._held_out(block), self.photos[block]), rows, self._width
        )

    def shortlist(self, photos: Indices, terms: Sequence[Sequence[int]], count: int = SHORTLIST) -> Indices:
        """The photos that are worth scoring."""
        if len(photos) <= count:
            return photos
        rough = RoughModel(self.features, self._predictor, self._examples, self._text, self._neighbours)
        return rough.shortlist(photos, terms, count)

    def evidence(self, photos: Indices) -> Evidence:
        """What the calibration needs to know of some photos to give their probabilities."""
        prior = Evidence(self._means, np.zeros(0), self._examples, len(self.photos), *self._from_names(photos))
        return self._predictor.evidence(kernel(self.features, photos, self._predictor.support), prior)

    def frozen(self) -> FrozenDetectors:
        """These detectors as plain arrays, for photos outside the collection. The `dated_keywords` lose their vote."""
        predictor = self._predictor
        is_used = predictor.weights.any(axis=1) | predictor.corrections.any(axis=1)
        return FrozenDetectors(
            centre=np.concatenate(self.features.centres),
            support=self.features.vectors[predictor.support[is_used]],
            weights=predictor.weights[is_used],
            corrected=indices(predictor.corrected),
            corrections=predictor.corrections[is_used],
            means=self._means,
            examples=self._examples,
            labelled=np.array([len(self.photos)]),
            calibration=self._calibration.weights,
            offsets=self._calibration.offsets,
            crowding=self._calibration.crowding,
            none_weights=np.array(self.none_weights),
            **(self._text.arrays() if self._text else {}),
            **(self._misreadings.arrays() if self._misreadings else {}),
        )

    @property
    def dated_keywords(self) -> list[int]:
        """The columns in which a photo's neighbours in time have a vote."""
        return list(self._neighbours)

    def _scores(self, photos: Indices) -> Floats:
        return self._probabilities(self.evidence(photos), photos)

    def _probabilities(self, evidence: Evidence, photos: Indices) -> Floats:
        """The calibrated probabilities. Those of a group are shared among the members that nobody has said no to."""
        probabilities = self._separate(evidence, photos)
        for columns, none_weight in zip(self.groups, self.none_weights, strict=True):
            for column in self._answers.keys() & columns:
                noes = [photo for photo, is_yes in self._answers[column].items() if not is_yes]
                probabilities[np.isin(photos, noes), column] = 0
            probabilities[:, columns] = normalised(probabilities[:, columns], none_weight)
        return probabilities

    def _separate(self, evidence: Evidence, photos: Indices) -> Floats:
        """Each keyword's probability by itself, from the photos' evidence and their neighbours in time."""
        probabilities = evidence.probabilities(self._calibration)
        for column, neighbours in self._neighbours.items():
            probabilities[:, column] = neighbours.informed(photos, probabilities[:, column])
        return probabilities

    def _calibration_rows(self) -> Indices:
        most = max(100, _CALIBRATION_CELLS // max(self.labels.shape[1], 1))
        return at_most(most, np.argsort(self.photos), fixed_rng())

    def _held_out(self, rows: Indices) -> Evidence:
        """The evidence for some labelled photos, each as if its own label were unknown."""
        photos = self.photos[rows]
        labels = self.labels[rows]
        errors = self._ridge.held_out_errors(photos, _targets(labels))
        scores = labels - self._centred(errors)
        return Evidence(scores, rivalry(scores), self._examples - labels, len(self.photos), *self._from_names(photos))

    def _from_names(self, photos: Indices) -> tuple[Floats | None, Floats | None]:
        """The evidence's `text` and `misreading`."""
        text = self._text(photos) if self._text else None
        return text, self._misreadings(photos) if self._misreadings else None

    def _centred(self, values: Floats) -> Floats:
        """The ridge's (n, 1 + n_keywords) values as they would be for labels minus their means, (n, n_keywords)."""
        return values[:, 1:].astype(np.float32) - values[:, :1].astype(np.float32) * self._means

    @property
    def _width(self) -> int:
        """The most columns that scoring a photo takes, which sets the size of a block."""
        return max(len(self._ridge.support), 8 * self.labels.shape[1])

    @cached_property
    def _means(self) -> Floats:
        """The share of complete labels that have each keyword, (n_keywords,)."""
        return self.labels.sum(axis=0, dtype=np.float32) / max(len(self.labels), 1)

    @cached_property
    def _examples(self) -> Floats:
        """The number of photos known to have each keyword, from complete and partial labels, (n_keywords,)."""
        counts = np.round(self._means * len(self.labels))
        for column, by_photo in self._answers.items():
            counts[column] += sum(by_photo.values())
        return counts

    @cached_property
    def _misreadings(self) -> Misreadings | None:
        if self._text and self._text.has_regions:
            return Misreadings(self.features, self._text, self.photos, self.labels)
        return None

    @cached_property
    def _calibration(self) -> Calibration:
        """What turns evidence into probabilities, fitted on a sample of held-out labels and on the partial answers."""
        rows = self._calibration_rows()
        swept = {column: (each.held_out, each.answers) for column, each in self._corrected().items()}
        return calibrate(self._held_out(rows), self.labels[rows], swept)

    @cached_property
    def _neighbours(self) -> dict[int, Neighbours]:
        """The vote of the neighbours in time, for each keyword whose held-out answers it predicts better."""
        taken = self.features.taken
        if taken is None or np.isnan(taken).all():
            return {}
        rows = self._calibration_rows()
        weights, offsets, _ = self._calibration
        chances = self._held_out(rows).probabilities(self._calibration)
        found = {}
        for column, labels in enumerate(self.labels.T):
            partial = self._answers.get(column, {})
            answers = np.append(labels, np.fromiter(partial.values(), bool))
            timeline = Timeline(taken, np.append(self.photos, indices(partial)), answers)
            trials = Trials(self.photos[rows], labels[rows], chances[:, column])
            if swept := self._corrected().get(column):
                swept_chances = expit(swept.held_out.odds(weights, offsets[column]))
                more = Trials(swept.photos[-len(swept.answers) :], swept.answers, swept_chances)
                trials = Trials(*(np.concatenate(pair) for pair in zip(trials, more, strict=True)))
            if neighbours := validated(timeline, trials, fixed_rng()):
                found[column] = neighbours
        return found

    @cached_property
    def _predictor(self) -> Predictor:
        corrections = self._corrected()
        in_order = {column: corrections[column] for column in self._answers}
        return predictor_with(self._ridge.support, self._centred(self._ridge.weights), in_order)

    def _corrected(self) -> dict[int, Correction]:
        """The correction of each keyword that has partial answers."""
        if lacking := self._answers.keys() - self._corrections.keys():
            weights = self._centred(self._ridge.weights)
            labelled = len(self.photos)
            fitted = Fitted(
                self.features,
                self._ridge,
                weights,
                self._means,
                self._examples,
                labelled,
                self._text,
                self._misreadings,
            )
            for column in sorted(lacking):
                self._corrections[column] = fitted.correction(column, self._answers[column])
        return self._corrections

    def _label_changed(self) -> None:
        """Outdate what depends on the complete labels.

        Where thousands of labels of both kinds make the corrections slow, they are renewed only every few labels.
        """
        self._labels_since_corrections += 1
        answers = sum(min(len(by_photo), MOST_ANSWERS) for by_photo in self._answers.values())
        work = len(self._ridge.support) ** 2 * answers
        if self._labels_since_corrections * _WORK_PER_LABEL >= work:
            self._corrections = {}
            self._labels_since_corrections = 0
        self._outdate()

    def _outdate(self) -> None:
        """Drop the cached properties, so that they are computed again when next needed."""
        for name in (
            "_means",
            "_examples",
            "_misreadings",
            "_calibration",
            "_neighbours",
            "_predictor",
            "none_weights",
        ):
            vars(self).pop(name, None)


def _targets(labels: Bools) -> Floats:
    """The ridge's targets for labels: a 1, then a 0 or 1 for each keyword, (..., 1 + n_keywords)."""
    return np.insert(labels, 0, True, axis=-1).astype(float)
