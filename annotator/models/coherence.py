"""The coherent model's point, for suggestions: keywords that go with the ticked ones become likelier."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from annotator.arrays import Floats
from annotator.models.base import Model
from annotator.models.language import posterior

SOFTNESS = 0.5
MISMATCH = 0.05
STRENGTH = 0.4
_FLOOR = 0.01


def given_ticks(model: Model, photo: int, scores: Floats, ticked: Sequence[int]) -> Floats:
    """One photo's scores (n_keywords,), moved by how the labelled photos' vote changes when those that lack a ticked
    keyword count for less."""
    if not len(ticked) or not len(model.photos):
        return scores
    likeness = SOFTNESS * model.features.log_likelihood(np.array([photo]), model.photos)[0]
    likeness[model.photos == photo] = likeness.min()  # a second reader must not be shown the first one's label
    lacking = (~model.labels[:, ticked]).sum(axis=1)
    before, after = posterior(np.stack([likeness, likeness + lacking * np.log(MISMATCH)])) @ model.labels
    lift = STRENGTH * np.log((after + _FLOOR) / (before + _FLOOR))
    for columns in model.groups:
        lift[columns] = 0  # a group's probabilities must keep their sum
    return expit(logit(scores) + lift) if model.calibrated else scores * np.exp(lift * np.sign(scores))
