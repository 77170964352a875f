"""Every photo–keyword pair is answered by a person, or open with a probability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Bools, Floats, Indices, steady_sample, without
from annotator.models.answers import NO, YES
from annotator.models.detectors import Detectors
from annotator.models.one_of import given_noes

MOST_SURVEYED = 5000
_FEWEST_SURVEYED = 300
_MOST_PAIRS = 2_000_000


@dataclass(frozen=True)
class Probabilities:
    """The pairs of some photos. The tables are (n_photos, n_keywords)."""

    photos: Indices
    values: Floats
    """An answered pair has 0 or 1."""
    is_open: Bools


@dataclass(frozen=True, eq=False)
class Survey:
    """Some photos as a model sees them. Of many with open pairs, a sample stands for all."""

    model: Detectors
    photos: Indices
    open_photos: Indices
    sample: Probabilities

    @property
    def scale(self) -> float:
        """How many of the open photos each one in the sample stands for."""
        return max(1, len(self.open_photos) / max(len(self.sample.photos), 1))


def probabilities_of(model: Detectors, photos: Indices, asked: Sequence[int] | None = None) -> Probabilities:
    """If only some columns are `asked` for, a photo that has their answers is not scored in the others."""
    states = model.answers.states(photos)
    is_open = states < NO
    values = (states >= YES).astype(np.float32)
    needed = (is_open if asked is None else is_open[:, asked]).any(axis=1)
    if needed.any():
        scores = model.scores(photos[needed])
        for columns in model.groups:
            scores[:, columns] = given_noes(scores[:, columns], ~is_open[needed][:, columns])
        values[needed] = np.where(is_open[needed], scores, values[needed])
    return Probabilities(photos, values, is_open)


def in_blocks(model: Detectors, photos: Indices, asked: Sequence[int] | None = None) -> Iterator[Probabilities]:
    """The pairs of many photos, so few at a time that no table of them all is needed."""
    size = block_size(model)
    return (probabilities_of(model, photos[start : start + size], asked) for start in range(0, len(photos), size))


def survey_of(model: Detectors, photos: Indices) -> Survey:
    open_photos = without(photos, model.answers.complete) if model.answers.keyword_count else photos[:0]
    return Survey(model, photos, open_photos, probabilities_of(model, steady_sample(block_size(model), open_photos)))


def block_size(model: Detectors) -> int:
    """How many photos' pairs are held at once."""
    return int(np.clip(_MOST_PAIRS // max(model.answers.keyword_count, 1), _FEWEST_SURVEYED, MOST_SURVEYED))
