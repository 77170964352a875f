"""The labelling loop with the reference answering."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.errors import AnnotatorError, member
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.keystrokes import keystrokes, typing_costs
from annotator.evaluation.one_of import accuracy, confusions
from annotator.evaluation.retrieval import mean_average_precision, pair_f1, quality
from annotator.features.vectors import Features
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.language import CLMFL
from annotator.models.thresholds import rule
from annotator.selection import STRATEGIES, choose
from annotator.selection.pool import Pool, Strategy

SomeModel = TypeVar("SomeModel", bound=Model)


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """Round 0 is `initial` random photos, the same for each strategy; `rounds` rounds of `batch` photos follow."""

    model: str | Callable[[Features], Model] = "clmfl"
    """A name, or what makes the model. A CLMFL with constants of its own also picks the rounds with them."""
    initial: int = 20
    batch: int = 20
    rounds: int = 10
    seeds: int = 3
    targets: str = "pool"
    min_count: int = 1

    def __post_init__(self) -> None:
        if min(self.initial, self.rounds) < 0 or min(self.batch, self.seeds) < 1:
            raise AnnotatorError("initial and rounds must be 0 or more, and batch and seeds 1 or more.")


def simulate(
    dataset: Dataset,
    strategies: Sequence[str] | Mapping[str, Strategy] = ("diverse", "random"),
    protocol: Protocol | None = None,
) -> Iterator[dict[str, Any]]:
    """One row for each strategy, seed and round, as soon as it is known. Seeds count from 0."""
    protocol = protocol or Protocol()
    if not isinstance(strategies, Mapping):
        names = [strategies] if isinstance(strategies, str) else strategies
        strategies = {name: member(STRATEGIES, name, "strategy") for name in names}
    if protocol.initial > len(dataset.train):
        raise AnnotatorError(
            f"Cannot start from {protocol.initial} labels: there are {len(dataset.train)} to train on."
        )
    scored = dataset.scored(protocol.min_count)
    truth = dataset.labels[dataset.test]
    costs = typing_costs(dataset.keywords, dataset.labels[dataset.train].sum(axis=0))
    for name, strategy in strategies.items():
        for seed in range(protocol.seeds):
            rounds = labelled_by_round(dataset, strategy, protocol, np.random.default_rng(seed))
            for number, labelled in enumerate(rounds):
                model = _fitted(dataset, _evaluated(dataset, protocol), labelled)
                scores = model.scores(dataset.test)
                result = _measures(truth[:, scored], scores[:, scored], rule(model)(scores)[:, scored])
                result |= accuracy(confusions(dataset, scores))
                place = {"strategy": name, "seed": seed, "round": number, "labels": len(labelled)}
                yield place | result | keystrokes(model, scores, truth, costs)


def _measures(truth: Bools, scores: Floats, predicted: Bools) -> dict[str, float]:
    """The measures of one round. The matrices are (n_test, n_scored_keywords)."""
    return {
        **quality(truth, predicted)._asdict(),
        "map": mean_average_precision(truth, scores),
        "pair_f1": pair_f1(truth, predicted),
    }


def labelled_by_round(
    dataset: Dataset, strategy: Strategy, protocol: Protocol, rng: np.random.Generator
) -> Iterator[Indices]:
    """All the photos labelled so far, after each round, until the rounds or the photos run out."""
    targets = member({"pool": dataset.train, "test": dataset.test}, protocol.targets, "set of targets")
    labelled = rng.choice(dataset.train, protocol.initial, replace=False)
    yield labelled
    for _ in range(protocol.rounds):
        candidates = np.setdiff1d(dataset.train, labelled)
        if not len(candidates):
            return
        evaluated = _evaluated(dataset, protocol)
        selector = evaluated if isinstance(evaluated, CLMFL) else CLMFL(dataset.features)
        guess = partial(_scores, dataset, evaluated, labelled)
        pool = Pool(_fitted(dataset, selector, labelled), candidates, targets, guess=guess)
        labelled = np.append(labelled, choose(strategy, pool, protocol.batch, rng))
        yield labelled


def _evaluated(dataset: Dataset, protocol: Protocol) -> Model:
    make = member(MODELS, protocol.model, "model") if isinstance(protocol.model, str) else protocol.model
    return make(dataset.features)


def _fitted(dataset: Dataset, model: SomeModel, labelled: Indices) -> SomeModel:
    model.set_groups(dataset.groups)
    return model.fit(labelled, dataset.labels[labelled], dataset.keywords)


def _scores(dataset: Dataset, model: Model, labelled: Indices, photos: Indices) -> Floats:
    """The evaluated model's scores. It is fitted only for a strategy that asks."""
    return _fitted(dataset, model, labelled).scores(photos)
