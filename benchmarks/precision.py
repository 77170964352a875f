"""How many of the guesses of `export --auto` are right, over all unlabelled photos of a data set.

python -m benchmarks.precision DATASET [FIRST_SEED]
"""

import sys
from itertools import product

import numpy as np

from annotator import Dataset, load_dataset
from annotator.arrays import Indices
from annotator.evaluation.simulation import Protocol, labelled_by_round
from annotator.models.detectors import Detectors
from annotator.models.guesses import LOWEST_CUT, cuts_for
from annotator.selection import STRATEGIES

PRECISION = 0.9
SIZES = (40, 100, 400)
SEEDS = 3


def guessed(data: Dataset, labelled: Indices) -> tuple[int, int]:
    """How many keywords are guessed, and how many of them are right."""
    truth = data.labels
    model = Detectors(data.features)
    model.set_groups(data.groups)
    model.fit(labelled, truth[labelled], data.keywords)
    rest = np.setdiff1d(np.arange(len(truth)), labelled)
    chances = model.fair_scores(rest)
    is_guess = chances > cuts_for(chances[chances > LOWEST_CUT], np.array([PRECISION]))
    return int(is_guess.sum()), int(truth[rest][is_guess].sum())


def run(data: Dataset, strategy: str, seed: int) -> list[tuple[int, int]]:
    """`guessed` at each of the SIZES."""
    protocol = Protocol(rounds=max(SIZES) // Protocol.batch - 1)
    rounds = labelled_by_round(data, STRATEGIES[strategy], protocol, np.random.default_rng(seed))
    return [guessed(data, labelled) for labelled in rounds if len(labelled) in SIZES]


def main(folder: str, first_seed: str = "0") -> None:
    seeds = range(int(first_seed), int(first_seed) + SEEDS)
    for kinds, strategy in product((["dinov2", "siglip2"], ["dinov2"]), ("random", "diverse")):
        data = load_dataset(folder, kinds)
        guesses, right = np.transpose([run(data, strategy, seed) for seed in seeds])
        for size, counts, hits in zip(SIZES, guesses, right, strict=True):
            found = f"{hits.sum() / counts.sum():.1%} right of {counts.mean():.0f} guesses"
            print(f"{'+'.join(kinds)}, {strategy}, {size} labels: {found}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
