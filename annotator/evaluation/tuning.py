"""Choose a language model's constants by cross-validation on training photos alone, as the paper does."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from annotator.arrays import Bools, Indices
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.retrieval import quality
from annotator.features.vectors import BlobFeatures
from annotator.models.base import Model
from annotator.models.language import CLM, CLMFL, RLM
from annotator.models.thresholds import annotate

FOLDS = 9  # of Corel5k's 4,500 training photos, each fold is as large as its test split
_SMOOTHINGS = (0.5, 0.7, 0.8, 0.9)
_GRIDS: dict[str, tuple[type[Model], dict[str, tuple[float, ...]]]] = {
    "rlm": (RLM, {"word_smoothing": (0.1, 0.5)}),
    "clm": (CLM, {"prior_strength": (0.03, 0.3, 1.0), "steps": (1, 2)}),
    "clmfl": (CLMFL, {"prior_strength": (0.03, 0.1, 0.3), "steps": (1, 2)}),
}


def configured(name: str, dataset: Dataset, train: Indices, constants: Mapping[str, Any]) -> Model:
    """A model with these constants. With blobs, the background comes from the training photos, as in Eq. 2."""
    features = dataset.features
    own = dict(constants)
    if isinstance(features, BlobFeatures):
        features = features.smoothed(own.pop("blob_smoothing"), train)
    return _GRIDS[name][0](features, **own)


def tune(name: str, dataset: Dataset, min_count: int, rng: np.random.Generator) -> dict[str, Any]:
    """The constants with the best mean F1."""
    folds = np.array_split(rng.permutation(dataset.train), min(FOLDS, len(dataset.train)))
    frequent = dataset.labels[dataset.train].sum(axis=0) >= min_count

    def total_f1(constants: Mapping[str, Any]) -> float:
        return sum(_f1(name, dataset, constants, fold, frequent) for fold in folds)

    return max(_candidates(name, dataset), key=total_f1)


def _candidates(name: str, dataset: Dataset) -> Iterator[dict[str, Any]]:
    """Every combination of a model's constants."""
    _, grid = _GRIDS[name]
    if isinstance(dataset.features, BlobFeatures):
        grid = {"blob_smoothing": _SMOOTHINGS} | grid
    return (dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values()))


def _f1(name: str, dataset: Dataset, constants: Mapping[str, Any], held: Indices, scored: Bools) -> float:
    rest = np.setdiff1d(dataset.train, held)
    model = configured(name, dataset, rest, constants).fit(rest, dataset.labels[rest])
    predicted = annotate(model, held)
    return quality(dataset.labels[held][:, scored], predicted[:, scored]).f1
