"""Fit the weights that the detectors' probabilities start from, on training photos alone.

python -m benchmarks.calibration DATASET...
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from annotator import Dataset, load_dataset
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


def start_weights(datasets: Iterable[Dataset]) -> list[float]:
    rows = np.vstack([part for data in datasets for part in pairs(data)])
    weights = logistic(rows[:, :-1], rows[:, -1] > 0, np.ones(len(rows)), np.zeros(rows.shape[1] - 1), pull=0.01)
    return weights.round(2).tolist()


def main(*folders: str) -> None:
    print("START", start_weights(load_dataset(folder, "dinov2") for folder in folders))
    with_text = [
        load_dataset(folder, kinds) for folder, kinds in product(folders, [["siglip2"], ["dinov2", "siglip2"]])
    ]
    print("START_WITH_REGIONS", start_weights(with_text))
    for data in with_text:
        assert data.features.text
        data.features.text.windows = None
    print("START_WITH_TEXT", start_weights(with_text))


if __name__ == "__main__":
    main(*sys.argv[1:])
