"""What a one-of group gains on the sample photos, with the first word of a file's name as its class."""

import re
from pathlib import Path

import numpy as np

from annotator import load_dataset
from annotator.arrays import Bools, Indices
from annotator.models.detectors import Detectors
from annotator.models.thresholds import annotate

SEEDS = 10


def measure(model: Detectors, photos: Indices, truth: Bools) -> list[float]:
    """The share of photos whose guesses are their class alone, the share with several, and two measures of the
    probabilities: the share right above a half, and their mean sum."""
    guesses = annotate(model, photos)
    scores = model.scores(photos)
    exact = [(chosen == truth).all(axis=1).mean() for chosen in (guesses, scores > 0.5)]
    return [exact[0], (guesses.sum(axis=1) > 1).mean(), exact[1], scores.sum(axis=1).mean()]


def main() -> None:
    sample = load_dataset()
    kinds = np.array([re.split("[^a-z]", Path(path).name)[0] for path in sample.paths])
    truth = np.equal.outer(kinds, np.unique(kinds))
    print(f"{truth.shape[1]} classes. labels, grouped: exact, several, exact at 0.5, sum")
    for labels in (40, 100, 200):
        for groups in ([], [range(truth.shape[1])]):
            results = []
            for seed in range(SEEDS):
                known, rest = np.split(np.random.default_rng(seed).permutation(len(truth)), [labels])
                model = Detectors(sample.features).fit(known, truth[known])
                model.set_groups(groups)
                results.append(measure(model, rest, truth[rest]))
            print(labels, bool(groups), np.mean(results, axis=0).round(3))


if __name__ == "__main__":
    main()
