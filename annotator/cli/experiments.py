"""evaluate, simulate, effort and reproduce: experiments on a data set."""

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator import plugins
from annotator.cli.shared import RegistryOption, features_option, json_option, progress_bar, show, warn

if TYPE_CHECKING:
    from annotator.evaluation.dataset import Dataset


def _summary(member: object) -> str:
    """The first sentence of the docstring of a model, a strategy or a threshold rule."""
    first_line = (member.__doc__ or "").partition("\n")[0]
    return first_line.partition(". ")[0].rstrip(".") + "."


model_option = click.option(
    "--model",
    default="clmfl",
    cls=RegistryOption,
    registry="annotator.models:MODELS",
    describe=_summary,
    help="A scikit-learn classifier as FILE.py:NAME or MODULE:NAME, or one of these models.",
)

seeds_option = click.option(
    "--seeds", type=click.IntRange(1), default=3, help="Repeats, with the seeds 0, 1, 2 and so on."
)


def min_count_option(default: int) -> Callable[[Any], Any]:
    hint = "Score only the keywords with this many training photos."
    return click.option("--min-count", type=click.IntRange(0), default=default, help=hint)


def on_dataset(default_features: tuple[str, ...] = ()) -> Callable[[Any], Any]:
    """Gives a command the arguments that name a data set, and hands it the data set."""

    def decorate(command: Callable[..., None]) -> Any:
        @click.argument("dataset", type=click.Path(path_type=Path))
        @features_option
        @click.option(
            "--reference", type=click.Path(path_type=Path), help="A table to use in place of DATASET/reference.csv."
        )
        @click.option(
            "--project", type=click.Path(path_type=Path), help="Keep features in this project's cache, not the user's."
        )
        @json_option
        @functools.wraps(command)
        def loading(
            dataset: Path, features: tuple[str, ...], reference: Path | None, project: Path | None, **options: Any
        ) -> None:
            from annotator.evaluation.leaks import leak_warning
            from annotator.workflow.experiments.datasets import load_dataset

            if "model" in options:
                plugins.add_model(options["model"])
            for strategy in options.get("strategies", ()):
                plugins.add_strategy(strategy)
            cache = project / "cache" if project else None
            with progress_bar("Indexing") as report:
                data = load_dataset(
                    dataset, features or default_features, reference=reference, cache=cache, report=report
                )
            if warning := leak_warning(data):
                warn(warning)
            command(data, **options)

        return loading

    return decorate


@click.command()
@on_dataset()
@model_option
@click.option("--length", type=click.IntRange(1), help="Give each photo this many keywords.")
@click.option(
    "--thresholds",
    cls=RegistryOption,
    registry="annotator.models.thresholds:THRESHOLDS",
    describe=_summary,
    help="One of these rules for turning scores into keywords. Each model has its default.",
)
@click.option("--labels", type=click.IntRange(0), help="Train on this many random training photos, not on all.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Chooses the photos of --labels.")
@min_count_option(1)
def evaluate(data: "Dataset", model: str, labels: int | None, seed: int, as_json: bool, **scoring: Any) -> None:
    """Train on the training split of DATASET, and score its test split."""
    import numpy as np

    from annotator.errors import member
    from annotator.evaluation.assessment import assess
    from annotator.models import MODELS

    photos = None if labels is None else data.some_training(labels, np.random.default_rng(seed))
    result = assess(data, member(MODELS, model, "model")(data.features), photos=photos, **scoring)
    measures = result.measures()
    text = "\n".join(f"{name:<16}{value:>8.4g}" for name, value in measures.items())
    details = {"by_keyword": result.by_keyword()}
    if result.confusions:
        details["confusion"] = [asdict(matrix) for matrix in result.confusions]
    for matrix in result.confusions:
        text += f"\n\nTest photos by true keyword (rows) and guess (columns).\n{matrix.table().to_string()}"
    show(measures | details, as_json, text)


@click.command()
@on_dataset()
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    default=["diverse", "random"],
    cls=RegistryOption,
    registry="annotator.selection:STRATEGIES",
    describe=_summary,
    help="One or more: your own as FILE.py:NAME or MODULE:NAME, or these strategies.",
)
@model_option
@click.option("--initial", type=click.IntRange(0), default=20, help="Random labels in round 0.")
@click.option("--batch", type=click.IntRange(1), default=20, help="Labels in each later round.")
@click.option("--rounds", type=click.IntRange(0), default=10, help="Rounds after round 0.")
@seeds_option
@click.option(
    "--targets", type=click.Choice(["pool", "test"]), default="pool", help="test is the paper's protocol, and flatters."
)
@min_count_option(1)
@click.option(
    "--measure",
    default="f1",
    cls=RegistryOption,
    registry="annotator.evaluation.comparison:CURVE_MEASURES",
    describe=lambda measure: f"{measure.title}.",
    help="The verdict and the figure go by one of these measures.",
)
@click.option(
    "--level", type=click.FloatRange(0), help="Count the labels to reach this value, by default where random ends."
)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    help="A folder or .zip for figure.pdf, figure.svg, curves.csv, table.tex and repeat.txt. They replace any there.",
)
def simulate(
    data: "Dataset",
    strategies: tuple[str, ...],
    measure: str,
    level: float | None,
    output: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run the labelling loop on DATASET, with its reference answering."""
    from annotator.cli.simulation_output import as_curves, chosen_measure, simulation_text
    from annotator.evaluation import simulation
    from annotator.workflow.experiments.bundle import bundle, write_bundle

    judged_by = chosen_measure(measure, data)
    protocol = simulation.Protocol(**settings)
    rows = []
    with progress_bar("Simulating", "round") as report:
        for row in simulation.simulate(data, strategies, protocol):
            rows.append(row)
            report(len(rows), len(strategies) * protocol.seeds * (protocol.rounds + 1))
    curves = as_curves(rows, click.get_current_context().params)
    show(rows, as_json, simulation_text(curves, judged_by, level))
    if output:
        write_bundle(bundle(curves, judged_by, level), output)
        warn(f"Wrote the figure, its numbers and the table to {output}.")


@click.command()
@on_dataset()
@click.option(
    "--plan",
    "plans",
    multiple=True,
    type=click.Choice(["guided", "labels", "random"]),
    help="guided follows the app's next step, labels its default strategy alone, and random labels at random. "
    "All three unless given, or with --goal guided.",
)
@click.option(
    "--minutes",
    multiple=True,
    type=click.FloatRange(0, 1e6),
    help="Score the collection after this much work: 10, 30 and 60 unless given, or with --goal every 10.",
)
@click.option(
    "--goal", type=click.FloatRange(0, 1, min_open=True), help="Play until the app says that this is reached."
)
@seeds_option
def effort(
    data: "Dataset", plans: tuple[str, ...], minutes: tuple[float, ...], goal: float | None, seeds: int, as_json: bool
) -> None:
    """Play a person who keywords all of DATASET, and score the collection against their time."""
    import pandas as pd

    from annotator.workflow.experiments import effort as playing

    if any(map(math.isnan, [*minutes, goal or 0])):
        raise click.UsageError("--minutes and --goal must be numbers.")
    marks = sorted(set(minutes)) or (range(10, 10**6, 10) if goal else [10, 30, 60])
    plans = plans or (("guided",) if goal else ("guided", "labels", "random"))
    runs = list(itertools.product(map(playing.Policy, dict.fromkeys(plans)), range(seeds)))
    rows = []
    with progress_bar("Playing", "run") as report:
        for done, (plan, seed) in enumerate(runs):
            report(done, len(runs))
            rows += [asdict(row) for row in playing.effort(data, plan, seed, marks, goal)]
    table = pd.DataFrame(rows)
    if goal:
        ends = table.groupby(["plan", "seed"]).last()
        text = f"When the work ended. The times rest on assumed costs.\n{ends.round(3).to_string()}"
    else:
        means = table.drop(columns=["seed", "done"]).groupby(["plan", "minutes"]).mean()
        text = f"Means of {seeds} seeds. The times rest on assumed costs.\n{means.round(3).to_string()}"
    show(rows, as_json, text)


@click.command()
@on_dataset(default_features=("blobs",))
@click.option("--seeds", type=click.IntRange(1), default=10, help="Repeats of the active learning experiment.")
@min_count_option(21)
def reproduce(data: "Dataset", seeds: int, min_count: int, as_json: bool) -> None:
    """Print the two papers' tables beside our results on DATASET. Features default to blobs."""
    from annotator.cli.tables import reproduction_text
    from annotator.evaluation import reproduction

    with progress_bar("Reproducing", "step") as report:
        result = reproduction.reproduce(data, min_count, seeds, report)
    show(result, as_json, reproduction_text(result))


COMMANDS = [evaluate, simulate, effort, reproduce]
