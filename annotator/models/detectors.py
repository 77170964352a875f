"""Viitaniemi & Laaksonen's idea, a detector and a threshold for each keyword, with kernel ridge as the detector."""

import json
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit

from annotator.arrays import (
    Arrays,
    Bools,
    Floats,
    Indices,
    at_most,
    fixed_rng,
    in_blocks,
    indices,
    prefixed,
    steady_sample,
    unprefixed,
)
from annotator.models.base import SHORTLIST
from annotator.models.calibration import Calibration, Evidence, calibrate, rivalry
from annotator.models.corrections import Correction, Fitted, Predictor, predictor_with
from annotator.models.frozen import FrozenDetectors
from annotator.models.misreadings import Misreadings
from annotator.models.neighbours import Neighbours, Trials
from annotator.models.one_of import normalised, weight_of_none
from annotator.models.ridge import kernel
from annotator.models.ridge_model import RidgeModel
from annotator.models.shortlist import RoughModel
from annotator.models.votes import Votes, as_table

_CALIBRATION_CELLS = 400_000
_MOST_SAMPLED = 6000


class Detectors(RidgeModel):
    """A kernel ridge detector for each keyword, with scores that are calibrated into probabilities."""

    thresholds = "expected"
    calibrated = True

    def set_groups(self, groups: Sequence[Sequence[int]]) -> None:
        if [list(columns) for columns in groups] != self.groups:
            super().set_groups(groups)
            vars(self).pop("none_weights", None)

    @cached_property
    def none_weights(self) -> list[float]:
        """For each group, the weight of "none of them" beside its members' odds."""
        if not self.groups:
            return []
        rows = self._calibration_rows
        held_out = self._separate(self._calibration_evidence, self.photos[rows])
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

    def arrays(self) -> Arrays:
        """All that has been learned, with what takes long to work out from it. It changes with the next label."""
        predictor = self._predictor._asdict() | {"corrected": indices(self._predictor.corrected)}
        return {
            **prefixed("calibration", self._calibration._asdict()),
            **prefixed("predictor", predictor),
            "votes": as_table(self._neighbours),
            "none_weights": np.array(self.none_weights),
            "groups": np.array(json.dumps(self.groups)),
            **super().arrays(),
        }

    def restore(self, arrays: Arrays) -> bool:
        self.groups = json.loads(arrays["groups"].item())
        if not super().restore(arrays):
            return False
        predictor = unprefixed("predictor", arrays)
        corrected = predictor["corrected"].tolist()
        self._predictor = Predictor(predictor["support"], predictor["weights"], corrected, predictor["corrections"])
        self._calibration = Calibration(**unprefixed("calibration", arrays))
        self.none_weights = arrays["none_weights"].tolist()
        votes = self._votes() if arrays["votes"].size else None
        self._neighbours = votes.restored(arrays["votes"]) if votes else {}
        return True

    def _scores(self, photos: Indices) -> Floats:
        return self._probabilities(self.evidence(photos), photos)

    def _probabilities(self, evidence: Evidence, photos: Indices) -> Floats:
        """The calibrated probabilities. Those of a group are shared among the members that nobody has said no to."""
        probabilities = self._separate(evidence, photos)
        for columns, none_weight in zip(self.groups, self.none_weights, strict=True):
            for column in self.partial_answers.keys() & columns:
                noes = [photo for photo, is_yes in self.partial_answers[column].items() if not is_yes]
                probabilities[np.isin(photos, noes), column] = 0
            probabilities[:, columns] = normalised(probabilities[:, columns], none_weight)
        return probabilities

    def _separate(self, evidence: Evidence, photos: Indices) -> Floats:
        """Each keyword's probability by itself, from the photos' evidence and their neighbours in time."""
        probabilities = evidence.probabilities(self._calibration)
        for column, neighbours in self._neighbours.items():
            probabilities[:, column] = neighbours.informed(photos, probabilities[:, column])
        return probabilities

    @cached_property
    def _sampled_rows(self) -> Indices:
        """The labels that samples are drawn from, by photo. They change little, so their windows stay known."""
        return self.rows_of(steady_sample(_MOST_SAMPLED, np.sort(self.photos)))

    @cached_property
    def _calibration_rows(self) -> Indices:
        most = max(100, _CALIBRATION_CELLS // max(self.labels.shape[1], 1))
        return at_most(most, self._sampled_rows, fixed_rng())

    @cached_property
    def _calibration_evidence(self) -> Evidence:
        return self._held_out(self._calibration_rows)

    def _held_out(self, rows: Indices) -> Evidence:
        """The evidence for some labelled photos, each as if its own label were unknown."""
        photos = self.photos[rows]
        labels = self.labels[rows]
        scores = labels - self._held_out_errors(rows)
        return Evidence(scores, rivalry(scores), self._examples - labels, len(self.photos), *self._from_names(photos))

    def _from_names(self, photos: Indices) -> tuple[Floats | None, Floats | None]:
        """The evidence's `text` and `misreading`."""
        text = self._text(photos) if self._text else None
        return text, self._misreadings(photos) if self._misreadings else None

    @property
    def _width(self) -> int:
        """The most columns that scoring a photo takes, which sets the size of a block."""
        return max(len(self._ridge.support), 8 * self.labels.shape[1])

    @cached_property
    def _misreadings(self) -> Misreadings | None:
        if self._text and self._text.has_regions:
            rows = self._sampled_rows
            return Misreadings(self.features, self._text, self.photos[rows], self.labels[rows])
        return None

    @cached_property
    def _calibration(self) -> Calibration:
        """What turns evidence into probabilities, fitted on a sample of held-out labels and on the partial answers."""
        swept = {column: (each.held_out, each.answers) for column, each in self._corrections.items()}
        return calibrate(self._calibration_evidence, self.labels[self._calibration_rows], swept)

    @cached_property
    def _neighbours(self) -> dict[int, Neighbours]:
        """The vote of the neighbours in time, for each keyword whose held-out answers it predicts better."""
        votes = self._votes()
        if not votes:
            return {}
        weights, offsets, _ = self._calibration
        swept = {
            column: Trials(each.photos, each.answers, expit(each.held_out.odds(weights, offsets[column])))
            for column, each in self._corrections.items()
        }
        chances = self._calibration_evidence.probabilities(self._calibration)
        return votes.validated(self._calibration_rows, chances, swept)

    def _votes(self) -> Votes | None:
        taken = self.features.taken
        if taken is None or np.isnan(taken).all():
            return None
        return Votes(taken, self.photos, self.labels, self.partial_answers)

    @cached_property
    def _predictor(self) -> Predictor:
        return predictor_with(self._ridge, self._weights, self._corrections)

    @cached_property
    def _corrections(self) -> dict[int, Correction]:
        """The correction of each keyword that has partial answers."""
        if not self.partial_answers:
            return {}
        fitted = Fitted(
            self.features,
            self.photos,
            self._ridge,
            self._weights,
            self._means,
            self._examples,
            self._text,
            self._misreadings,
        )
        return self._corrector.corrections(fitted, self.partial_answers)
