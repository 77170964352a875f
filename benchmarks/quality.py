"""How good the detectors' keywords and probabilities are on a data set's test split.

python -m benchmarks.quality DATASET
"""

import sys

import numpy as np
import pandas as pd

from annotator import MODELS, Dataset, Protocol, load_dataset, simulate
from annotator.evaluation.assessment import assess

SEEDS = 5


def curve(data: Dataset, strategy: str, model: str, labels: int) -> pd.DataFrame:
    protocol = Protocol(model=model, initial=20, rounds=labels // 20 - 1, seeds=SEEDS)
    return pd.DataFrame(simulate(data, [strategy], protocol)).drop(columns="strategy").groupby("labels").mean()


def at_random(data: Dataset, labels: int, model: str = "detectors") -> pd.Series:
    rows = simulate(data, ["random"], Protocol(model=model, initial=labels, rounds=0, seeds=SEEDS))
    return pd.DataFrame(rows).drop(columns="strategy").mean()


def reliability(data: Dataset, labels: int) -> pd.DataFrame:
    """By band of probability: how many of those keywords are right, and their share of all the true ones."""
    draws = [np.random.default_rng(seed).choice(data.train, labels, replace=False) for seed in range(SEEDS)]
    models = (MODELS["detectors"](data.features).fit(train, data.labels[train], data.keywords) for train in draws)
    said = np.ravel([model.scores(data.test) for model in models])
    pairs = pd.DataFrame({"said": said, "right": np.tile(data.labels[data.test].ravel(), SEEDS)})
    bands = pairs.groupby(pd.cut(said, [0.1, 0.3, 0.5, 0.7, 0.9, 1]), observed=True)
    return bands.mean().assign(of_all_true=bands["right"].sum() / pairs["right"].sum()).round(3)


def main(folder: str) -> None:
    for kinds in (["dinov2"], ["siglip2"], ["dinov2", "siglip2"]):
        data = load_dataset(folder, kinds)
        many = min(400, len(data.train) // 40 * 20)
        print(f"\n{kinds}: F1 with all labels {assess(data, MODELS['detectors'](data.features)).measures()['f1']:.3f}")
        few = pd.DataFrame({labels: at_random(data, labels) for labels in (0, 5, 20, 100, many)})
        print(few.loc[["f1", "keystrokes", "keystrokes_typing"]].round(3), reliability(data, many), sep="\n")
        for model in ("clmfl", "detectors") if kinds == ["dinov2"] else ():
            f1 = curve(data, "diverse", model, many)["f1"].cummax()
            goal = at_random(data, many, model)["f1"]
            print(
                f"{model}: diverse needs {np.interp(goal, f1, f1.index):.0f} labels for the F1 of {many} random ones",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
