"""simulate: experiments on a data set."""

from pathlib import Path
from typing import Any

import click

from annotator.cli.shared import features_option, json_option, progress_bar, show

dataset_argument = click.argument("dataset", type=click.Path(path_type=Path))
model_option = click.option("--model", default="clmfl", help="The model that is scored.")
min_count_option = click.option(
    "--min-count", type=click.IntRange(0), default=1, help="Score only keywords with this many training photos."
)
unused_project_option = click.option("--project", expose_value=False, hidden=True)


@click.command()
@dataset_argument
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    default=["diverse", "random"],
    help="diverse, paper, random, uncertainty or coverage.",
)
@model_option
@features_option
@click.option("--initial", type=click.IntRange(0), default=20, help="Random labels in round 0.")
@click.option("--batch", type=click.IntRange(1), default=20, help="Labels in each later round.")
@click.option("--rounds", type=click.IntRange(0), default=10, help="Rounds after round 0.")
@click.option("--seeds", type=click.IntRange(1), default=3, help="Repeats, with the seeds 0, 1, 2 and so on.")
@click.option(
    "--targets", type=click.Choice(["pool", "test"]), default="pool", help="test is the paper's protocol, and flatters."
)
@min_count_option
@unused_project_option
@json_option
def simulate(
    dataset: Path, strategies: tuple[str, ...], features: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Run the labelling loop on DATASET, with its reference answering."""
    import pandas as pd

    from annotator.evaluation import simulation
    from annotator.workflow.datasets import load_dataset

    protocol, rows = simulation.Protocol(**settings), []
    with progress_bar("Indexing") as report:
        data = load_dataset(dataset, features or ["dinov2"], report)
    with progress_bar("Simulating", "round") as report:
        for row in simulation.simulate(data, strategies, protocol):
            rows.append(row)
            report(len(rows), len(strategies) * protocol.seeds * (protocol.rounds + 1))
    means = pd.DataFrame(rows).drop(columns=["seed", "round"]).groupby(["strategy", "labels"]).mean()
    show(rows, as_json, f"Means of {protocol.seeds} seeds\n{means.round(3).to_string()}")


COMMANDS = [simulate]
