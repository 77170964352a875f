"""Fit the weights that the detectors' probabilities start from, on training photos alone.

python -m benchmarks.calibration DATASET...
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np

from annotator import Dataset, load_dataset
from annotator.arrays import Floats
from annotator.models.calibration import logistic
from annotator.models.detectors import Detectors


def pairs(data: Dataset) -> Iterator[np.ndarray]:
    """Rows of terms with the outcome last, from models with few labels."""
    for labels in (count for count in (0, 5, 20, 100, 400) if count + 150 <= len(data.train)):
        for seed in range(4):
            train, held = np.split(np.random.default_rng(seed).permutation(data.train)[: labels + 150], [labels])
            model = Detectors(data.features).fit(train, data.labels[train], data.keywords)
            columns = np.broadcast_arrays(*model.evidence(held).terms(), data.labels[held])
            yield np.stack(columns, axis=-1)[:, model.known_keywords()].reshape(-1, len(columns))


def main(*folders: str) -> None:
    for name, choices in {"START": [["dinov2"]], "START_WITH_TEXT": [["siglip"], ["dinov2", "siglip"]]}.items():
        parts: list[Floats] = []
        for folder, kinds in product(folders, choices):
            parts += pairs(load_dataset(folder, kinds))
        rows = np.vstack(parts)
        weights = logistic(rows[:, :-1], rows[:, -1] > 0, np.ones(len(rows)), np.zeros(rows.shape[1] - 1), pull=0.01)
        print(name, weights.round(2).tolist())


if __name__ == "__main__":
    main(*sys.argv[1:])
