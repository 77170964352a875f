"""What the neighbours in time add on real photos with made-up trips, and what they cost when the dates are random.

python -m benchmarks.dates DATASET FEATURES
"""

import sys

import numpy as np

from annotator import load_dataset
from annotator.arrays import Bools, Floats
from annotator.models.detectors import Detectors

DAY = 86_400
TRIPS = 20
COUNTRIES = 8


def trips(count: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Dates (n_photos,) on trips of ten days, some back to back, and countries that no eye can tell."""
    starts = 10 * DAY * rng.choice(3 * TRIPS, TRIPS, replace=False)
    trip = rng.integers(TRIPS, size=count)
    return starts[trip] + rng.uniform(0, 10 * DAY, count), np.eye(COUNTRIES, dtype=bool)[trip % COUNTRIES]


def figures(chances: Floats, truth: Bools) -> list[float]:
    """The F1 over all pairs, and the expected errors as a share of the true ones."""
    guessed = chances >= 0.5
    f1 = 2 * (guessed & truth).sum() / (guessed.sum() + truth.sum())
    return [f1, np.minimum(chances, 1 - chances).sum() / (guessed != truth).sum()]


def main(folder: str, kind: str) -> None:
    data = load_dataset(folder, kind)
    print("labels, dates: F1 and expected / true errors of the countries, then of the real keywords")
    for count in (40, 100, 400):
        results: dict[str, list[list[float]]] = {"none": [], "trips": [], "random": []}
        for seed in range(3):
            rng = np.random.default_rng(seed)
            taken, countries = trips(len(data.features), rng)
            labels = np.hstack([countries, data.labels])
            train = rng.choice(data.train, count, replace=False)
            for name, dates in zip(results, (None, taken, rng.permutation(taken)), strict=True):
                data.features.taken = dates
                chances = Detectors(data.features).fit(train, labels[train]).scores(data.test)
                of_countries, of_others = np.hsplit(chances, [COUNTRIES])
                row = figures(of_countries, countries[data.test]) + figures(of_others, data.labels[data.test])
                results[name].append(row)
        for name, rows in results.items():
            print(count, name, np.mean(rows, axis=0).round(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
