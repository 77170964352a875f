"""Rules that turn a model's scores into keywords."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Bools, Floats
from annotator.errors import member
from annotator.models.base import Model

Rule = Callable[[Floats], Bools]


def top(scores: Floats, length: int) -> Bools:
    chosen = np.zeros(scores.shape, dtype=bool)
    np.put_along_axis(chosen, np.argsort(-scores, axis=1, kind="stable")[:, :length], True, axis=1)
    return chosen


def _fixed(model: Model, length: int) -> Rule:
    return lambda scores: top(scores, length)


def _half(model: Model, length: int) -> Rule:
    return lambda scores: scores > 0.5


THRESHOLDS: dict[str, Callable[[Model, int], Rule]] = {"fixed": _fixed, "half": _half}


def rule(model: Model, thresholds: str | None = None, length: int = 5) -> Rule:
    return member(THRESHOLDS, thresholds or model.thresholds, "threshold rule")(model, length)


def annotate(model: Model, photos: ArrayLike, thresholds: str | None = None, length: int = 5) -> Bools:
    """The model's keywords for some photos, (n_photos, n_keywords). `length` belongs to the rule `fixed`."""
    return rule(model, thresholds, length)(model.scores(photos))
