"""Find the photos that the detectors may rank high, without scoring them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Indices
from annotator.features.vectors import Features
from annotator.models.corrections import Predictor
from annotator.models.neighbours import Neighbours
from annotator.models.text_prior import TextPrior

_VOTE = 4
"""What a yes from the neighbours in time adds to a rough score, in standard deviations."""
_WIDER = 4
"""How many times as many photos have their windows read."""

Scorer = Callable[[Indices, Sequence[int]], Floats]


@dataclass(frozen=True)
class RoughModel:
    """A linear estimate of the detectors. Their kernel is nearly linear, so one product covers a collection."""

    features: Features
    predictor: Predictor
    examples: Floats
    text: TextPrior | None
    neighbours: Mapping[int, Neighbours]

    def shortlist(self, photos: Indices, terms: Sequence[Sequence[int]], count: int) -> Indices:
        """The `count` photos that do best for some keyword of every term."""
        text = self.text
        if not (text and text.has_regions):
            return _best(photos, terms, count, self._scores)

        def with_regions(some: Indices, columns: Sequence[int]) -> Floats:
            return self._scores(some, columns) + _standardised(text(some)[:, columns])

        return _best(_best(photos, terms, _WIDER * count, self._scores), terms, count, with_regions)

    def _scores(self, photos: Indices, columns: Sequence[int]) -> Floats:
        """Some keywords' scores from the whole photos, standardised, (n_photos, n_columns)."""
        predictor = self.predictor
        same_keyword = np.equal.outer(predictor.corrected, columns).astype(np.float32)
        corrected = predictor.weights[:, columns] + predictor.corrections @ same_keyword
        directions = self.features.vectors[predictor.support].T @ corrected
        rough: Floats = (self.features.vectors @ directions)[photos]
        if self.text and not self.examples[columns].all():
            rough = np.where(self.examples[columns] > 0, rough, self.text.likeness(photos, columns))
        rough = _standardised(rough)
        for at, column in enumerate(columns):
            if neighbours := self.neighbours.get(column):
                rough[:, at] += _VOTE * neighbours.informed(photos, np.zeros(len(photos)))
        return rough


def _best(photos: Indices, terms: Sequence[Sequence[int]], count: int, scores: Scorer) -> Indices:
    if len(photos) <= count:
        return photos
    weakest = np.min([scores(photos, columns).max(axis=1) for columns in terms], axis=0)
    return photos[np.argpartition(-weakest, count)[:count]]


def _standardised(scores: Floats) -> Floats:
    return (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-9)
