"""How good the detectors are with few labels, on a data set's test split.

python -m benchmarks.quality DATASET
"""

import sys

import numpy as np
import pandas as pd

from annotator import Dataset, Protocol, load_dataset, simulate

SEEDS = 3
SIZES = (0, 40, 100, 400, 1200)


def curve(data: Dataset, strategy: str, model: str, labels: int) -> pd.DataFrame:
    protocol = Protocol(model=model, initial=20, rounds=labels // 20 - 1, seeds=SEEDS)
    return pd.DataFrame(simulate(data, [strategy], protocol)).drop(columns="strategy").groupby("labels").mean()


def at_random(data: Dataset, labels: int, model: str = "detectors") -> pd.Series:
    rows = simulate(data, ["random"], Protocol(model=model, initial=labels, rounds=0, seeds=SEEDS))
    return pd.DataFrame(rows).drop(columns="strategy").mean()


def main(folder: str) -> None:
    for kinds in (["dinov2"], ["siglip2"], ["dinov2", "siglip2"]):
        data = load_dataset(folder, kinds)
        many = min(400, len(data.train) // 40 * 20)
        few = pd.DataFrame({labels: at_random(data, labels) for labels in SIZES if labels < len(data.train)})
        print(kinds, few.loc[["map", "f1", "keystrokes", "keystrokes_typing"]].round(3), sep="\n", flush=True)
        for model in ("clmfl", "detectors") if kinds == ["dinov2"] else ():
            f1 = curve(data, "diverse", model, many)["f1"].cummax()
            goal = at_random(data, many, model)["f1"]
            print(
                f"{model}: diverse needs {np.interp(goal, f1, f1.index):.0f} labels for the F1 of {many} random ones",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
