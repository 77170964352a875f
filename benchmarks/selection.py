"""Choose rounds of 20, beside scikit-activeml. CLMFL is trained on each side's picks."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from annotator import MODELS, STRATEGIES, Dataset, Protocol, annotate, load_dataset
from annotator.arrays import Indices
from annotator.evaluation.retrieval import quality
from annotator.evaluation.simulation import labelled_by_round
from benchmarks.places import PEER_PYTHON, PEERS

ROUNDS = 9
SEEDS = 5


def ours(data: Dataset, seed: int) -> tuple[Indices, list[float]]:
    rounds = labelled_by_round(data, STRATEGIES["diverse"], Protocol(rounds=ROUNDS), np.random.default_rng(seed))
    picks, times = zip(*((labelled, time.perf_counter()) for labelled in rounds), strict=True)
    return picks[-1], np.diff(times).tolist()


def theirs(data: Dataset, seed: int, strategy: str, initial: Indices) -> tuple[Indices, list[float]]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "pool.npz")
        np.savez(file, vectors=data.features.vectors[data.train], initial=np.searchsorted(data.train, initial))
        command = [PEER_PYTHON, PEERS / "active_learning.py", file, strategy, ROUNDS, seed]
        result = json.loads(subprocess.check_output([*map(str, command)]))
    return data.train[result["picks"]], result["seconds"]


def f1(data: Dataset, labelled: Indices) -> float:
    model = MODELS["clmfl"](data.features).fit(labelled, data.labels[labelled])
    scored = data.scored()
    return quality(data.labels[data.test][:, scored], annotate(model, data.test)[:, scored]).f1


def main(folder: Path) -> None:
    data = load_dataset(folder)
    rows = []
    for seed in range(SEEDS):
        runs = {"diverse": ours(data, seed)}
        runs |= {name: theirs(data, seed, name, runs["diverse"][0][:20]) for name in ("MaxHerding", "TypiClust")}
        for name, (picks, seconds) in runs.items():
            scores = {f"F1 at {count}": 100 * f1(data, picks[:count]) for count in (100, 200)}
            rows.append({"strategy": name, "seconds": np.median(seconds), **scores})
    print(f"Choose 20 of {len(data.train):,}\n{pd.DataFrame(rows).groupby('strategy').agg(['mean', 'sem']).round(3)}")
