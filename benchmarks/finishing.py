"""How well Review finds spoiled labels, on a data set's training photos.

python -m benchmarks.finishing DATASET
"""

import sys

import numpy as np

from annotator import MODELS, Dataset, load_dataset
from annotator.arrays import Bools
from annotator.evaluation.doubt import are_doubtful, doubts


def spoiled(labels: Bools, rng: np.random.Generator) -> Bools:
    """5% of the photo-keyword pairs are removed, and half of those replaced by a keyword from another photo."""
    pairs = np.argwhere(labels)
    result = labels.copy()
    for photo, keyword in rng.choice(pairs, round(0.05 * len(pairs)), replace=False):
        result[photo, keyword] = False
        if rng.random() < 0.5:
            result[photo, rng.choice(pairs[~labels[photo, pairs[:, 1]], 1])] = True
    return result


def review(data: Dataset, seed: int) -> tuple[float, float, float, float]:
    """The share of spoiled labels among the first 20, the listed ones and all 400, and the share of them listed."""
    rng = np.random.default_rng(seed)
    photos = rng.permutation(data.train)[:400]
    labels = spoiled(data.labels[photos], rng)
    held_out = MODELS["detectors"](data.features).fit(photos, labels).held_out_scores()
    order = np.argsort(-doubts(held_out, labels))
    listed = order[are_doubtful(held_out, labels)[order]]
    is_spoiled = (labels != data.labels[photos]).any(axis=1)
    found = is_spoiled[listed].sum() / is_spoiled.sum()
    return is_spoiled[listed[:20]].mean(), is_spoiled[listed].mean(), is_spoiled.mean(), found


def main(folder: str) -> None:
    data = load_dataset(folder)
    first, listed, chance, found = np.mean([review(data, seed) for seed in range(10)], axis=0)
    print(f"Review: {first:.1%} of the first 20 photos are spoiled; by chance {chance:.1%}", flush=True)
    print(f"Review: {listed:.1%} of the listed photos are spoiled, which is {found:.1%} of the spoiled", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
