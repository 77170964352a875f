"""Learn one label and make the next suggestions, at 4,500 labels, beside a fit from scratch."""

import timeit
from pathlib import Path

import numpy as np

from annotator import MODELS, Dataset, load_dataset


def milliseconds(data: Dataset, name: str) -> tuple[float, float]:
    known = data.train[:-21]
    new = iter(data.train[-21:])
    queue = data.test[:6]
    model = MODELS[name](data.features)

    def afresh() -> None:
        model.fit(known, data.labels[known]).scores(queue)

    def one_more() -> None:
        photo = next(new)
        model.learn(photo, data.labels[photo])
        model.scores(queue)

    scratch = np.median(timeit.repeat(afresh, number=1, repeat=3))
    return 1000 * float(np.median(timeit.repeat(one_more, number=1, repeat=21))), 1000 * float(scratch)


def main(folder: Path) -> None:
    data = load_dataset(folder)
    for name in ("detectors", "clmfl"):
        refit, scratch = milliseconds(data, name)
        print(f"  Refit {name} at {len(data.train):,} labels: {refit:.0f} ms; from scratch {scratch:.0f} ms")
