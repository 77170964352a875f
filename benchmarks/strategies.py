"""Every strategy against random on some data sets, as a Markdown table.

python -m benchmarks.strategies DATASET...
"""

import sys
from dataclasses import replace

import pandas as pd

from annotator import STRATEGIES, Protocol, load_dataset, simulate
from annotator.evaluation.learning_curves import Estimate, mean_over_seeds, paired_difference

PROTOCOL = Protocol(rounds=4, seeds=5)


def in_points(estimate: Estimate, sign: str) -> str:
    assert estimate.interval
    return f"{100 * estimate.mean:{sign}.1f} ± {100 * (estimate.interval[1] - estimate.mean):.1f}"


def column(folder: str) -> dict[str, str]:
    """Random's F1 after the last round, and each other strategy's lead over it, with 95% intervals."""
    data = load_dataset(folder)
    data = replace(data, features=data.features.with_cosines_kept())
    rows = pd.DataFrame(simulate(data, list(STRATEGIES), PROTOCOL))
    f1 = rows[rows["round"] == PROTOCOL.rounds].pivot(index="seed", columns="strategy", values="f1")
    random = f1.pop("random")
    leads = {name: in_points(paired_difference(f1[name], random), "+") for name in f1}
    return {"random": in_points(mean_over_seeds(random), ""), **leads}


def main(*folders: str) -> None:
    table = pd.DataFrame({folder: column(folder) for folder in folders})
    for name, cells in table.iterrows():
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
