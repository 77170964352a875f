"""The two papers' experiments, each as rows with the published figures beside ours."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from annotator.arrays import fixed_rng
from annotator.evaluation import published
from annotator.evaluation.assessment import assess
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.learning_curves import paired_difference
from annotator.evaluation.retrieval import RetrievalQuality
from annotator.evaluation.simulation import Protocol, simulate
from annotator.evaluation.tuning import configured, tune
from annotator.features.vectors import Features
from annotator.models.base import Model
from annotator.models.picsom import PicSOM

Row = dict[str, Any]
MAP_SEEDS = 3
_STEPS = 5
_STRATEGIES = ("paper", "uncertainty", "diverse", "random")


def reproduce(dataset: Dataset, min_count: int, seeds: int, report: Callable[[int, int], None]) -> dict[str, Any]:
    """Every table of the two papers, from tuned models."""
    constants = {}
    for done, name in enumerate(("rlm", "clm", "clmfl")):
        report(done, _STEPS)
        constants[name] = tune(name, dataset, min_count, fixed_rng())
    measured = {}
    for name, length in published.TABLE_1:
        model = configured(name, dataset, dataset.train, constants[name])
        measured[name, length] = assess(dataset, model, None, length, min_count).measures()
    report(3, _STEPS)
    active_learning = list(_active_learning(dataset, constants["clmfl"], min_count, seeds))
    report(4, _STEPS)
    return {
        "keywords": int(dataset.scored(min_count).sum()),
        "seeds": seeds,
        "map_seeds": MAP_SEEDS,
        "constants": constants,
        "table_1": list(_beside(published.TABLE_1, measured, ("precision", "recall", "ret_query"))),
        "table_2": list(_beside(published.TABLE_2, measured, ("pair_precision", "pair_recall"))),
        "active_learning": active_learning,
        "picsom": list(_picsom(dataset, min_count)),
    }


def _beside(
    table: Mapping[Any, tuple[float, ...]], measured: Mapping[Any, Row], names: tuple[str, ...]
) -> Iterator[Row]:
    for (model, length), figures in table.items():
        ours = {name: measured[model, length][name] for name in names}
        yield {"model": model, "length": length, **ours, "published": dict(zip(names, figures, strict=True))}


def _mean_and_spread(rows: list[Row], names: Iterable[str]) -> Row:
    columns = {name: np.array([row[name] for row in rows], float) for name in names}
    spread = {name: float(values.std(ddof=min(1, len(rows) - 1))) for name, values in columns.items()}
    return {name: float(values.mean()) for name, values in columns.items()} | {"spread": spread}


def _active_learning(dataset: Dataset, constants: Mapping[str, Any], min_count: int, seeds: int) -> Iterator[Row]:
    """Experiment III: Table 4, and Figures 1 and 2. CLMFL picks the rounds and is scored, with these constants.

    `lead` is in #Ret_Query, over random with the same seed.
    A small data set starts from a quarter of its training photos.
    """

    def tuned(_: Features) -> Model:
        return configured("clmfl", dataset, dataset.train, constants)

    initial = min(1000, len(dataset.train) // 4)
    protocol = Protocol(model=tuned, initial=initial, rounds=4, seeds=seeds, targets="test", min_count=min_count)
    rows = list(simulate(dataset, _STRATEGIES, protocol))
    for strategy, number, labels in dict.fromkeys((row["strategy"], row["round"], row["labels"]) for row in rows):
        repeats = [row for row in rows if (row["strategy"], row["round"]) == (strategy, number)]
        at_random = [row["ret_query"] for row in rows if (row["strategy"], row["round"]) == ("random", number)]
        theirs = {"ret_query": published.TABLE_4[strategy][number]} if strategy in published.TABLE_4 else {}
        yield {
            "strategy": strategy,
            "round": number,
            "labels": labels,
            **_mean_and_spread(repeats, RetrievalQuality._fields),
            "lead": asdict(paired_difference([row["ret_query"] for row in repeats], at_random)),
            "published": theirs,
        }


def _picsom(dataset: Dataset, min_count: int) -> Iterator[Row]:
    for thresholds, theirs in published.PICSOM.items():
        models = (PicSOM(dataset.features, seed=seed) for seed in range(MAP_SEEDS))
        repeats = [assess(dataset, model, thresholds, None, min_count).measures() for model in models]
        names = ("ns", "prior_ns", "delta_ns", "dtmi", "dtmi0", "entropy", "auc", "length")
        yield {"thresholds": thresholds, **_mean_and_spread(repeats, names), "published": theirs}
