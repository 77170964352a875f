"""Fit the models to 4,500 labels, and add one more."""

import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

from annotator import load_dataset
from annotator.arrays import Indices
from annotator.models.detectors import Detectors


def main(folder: Path) -> None:
    data = load_dataset(folder)
    queue = data.test[:6]

    def milliseconds(work: Callable[[], object]) -> str:
        return f"{1000 * np.median(timeit.repeat(work, number=1, repeat=5)):.0f} ms"

    def unfitted(photos: Indices) -> Detectors:
        return Detectors(data.features).fit(photos, data.labels[photos], data.keywords)

    def one_more() -> None:
        model = unfitted(data.train)
        model.with_fit(base.followed(data.features, model.answers, data.keywords)).scores(queue)

    base = unfitted(data.train[:-1]).fit_base()
    whole = milliseconds(lambda: unfitted(data.train).scores(queue))
    print(f"The detectors at {len(data.train):,} labels: a whole fit {whole}; one label added {milliseconds(one_more)}")
