"""`make bench` runs all of these; `make bench ARGS="refit scale"` some."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from annotator.locations import SAMPLE_DATA
from benchmarks import (
    baselines,
    growth,
    history,
    indexing,
    kills,
    latency,
    likeness,
    limits,
    refit,
    scale,
    selection,
    towns,
)
from benchmarks.places import ROOT

COREL = ROOT.parent / "shared" / "corel5k" / "photos"
ON_A_DATASET = {"selection": selection.main, "baselines": baselines.main, "refit": refit.main}
OTHERS: dict[str, Callable[[], None]] = {
    "indexing": indexing.main,
    "scale": scale.main,
    "million": partial(scale.main, [scale.MILLION]),
    "likeness": likeness.main,
    "history": history.main,
    "growth": growth.main,
    "limits": limits.main,
    "latency": latency.main,
    "towns": towns.main,
    "kills": kills.main,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*ON_A_DATASET, *OTHERS]))
@click.option("--dataset", type=click.Path(path_type=Path), default=COREL if COREL.is_dir() else SAMPLE_DATA)
def main(names: tuple[str, ...], dataset: Path) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled at each start
    for name in names or [*ON_A_DATASET, *OTHERS]:
        if name in ON_A_DATASET:
            ON_A_DATASET[name](dataset)
        else:
            OTHERS[name]()
        sys.stdout.flush()


main()
