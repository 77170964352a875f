"""How often the Progress page calls a strategy different from random, on training photos alone.

python -m benchmarks.verdicts DATASET [RUNS]
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import compress

import numpy as np

from annotator import MODELS, STRATEGIES, Dataset, Protocol, load_dataset
from annotator.evaluation import live
from annotator.evaluation.live import Point, TrainingLabels
from annotator.evaluation.scorer import Labelled, Scorer
from annotator.evaluation.simulation import labelled_by_round


def trials(
    data: Dataset, strategy: str, held_out: int, runs: int, with_reference: bool, model: str = "clmfl"
) -> Iterator[list[Point]]:
    """The curves of one imagined user a run. `held_out` photos are their check photos, or their reference's test."""
    labels = [frozenset(compress(data.keywords, label)) for label in data.labels]

    def known(photos: np.ndarray) -> Labelled:
        return Labelled.of(photos, [labels[photo] for photo in photos])

    for run in range(runs):
        rng = np.random.default_rng([1, run])
        held, pool = np.split(rng.permutation(data.train)[:1500], [held_out])
        protocol = Protocol(initial=0, batch=10, rounds=held_out // 10)
        own = Dataset(data.features, data.labels, data.keywords, pool, held)
        *_, picks = labelled_by_round(own, STRATEGIES[strategy], protocol, rng)
        training = TrainingLabels(
            known(picks[:0]), known(picks), {number: 10 * number for number in range(1, protocol.rounds + 1)}
        )
        score = Scorer(partial(MODELS[model], data.features))
        if with_reference:
            yield [
                *live.quality_by_round(score, training, known(held), live.Series.SELECTED),
                *live.random_by_round(score, training, known(pool), known(held)),
            ]
        else:
            yield list(live.against_checks(score, training, known(held)))


def share_called_different(
    data: Dataset, strategy: str, held_out: int, runs: int, with_reference: bool, model: str = "clmfl"
) -> float:
    margin = live.REFERENCE_MARGIN if with_reference else live.CHECK_MARGIN
    curves = trials(data, strategy, held_out, runs, with_reference, model)
    verdicts = [live.verdict(points, live.Series.SELECTED, margin) for points in curves]
    return sum(verdict.kind != live.VerdictKind.SAME for verdict in verdicts) / runs


def main(folder: str, runs: str = "100") -> None:
    data = load_dataset(folder)
    for with_reference, held_out in [(False, 60), (False, 120), (False, 400), (True, 60)]:
        shares = {
            name: share_called_different(data, name, held_out, int(runs), with_reference)
            for name in ("random", "diverse")
        }
        print(f"{held_out} {'test' if with_reference else 'check'} photos, called different: {shares}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
