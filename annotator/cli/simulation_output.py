"""What `simulate` makes of its rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from annotator.errors import AnnotatorError, member
from annotator.evaluation.comparison import CURVE_MEASURES, Measure
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.one_of import accuracy, confusions
from annotator.workflow.experiments.repeating import command_line, versions
from annotator.workflow.experiments.series import Curves


def chosen_measure(key: str, data: Dataset) -> Measure:
    """The measure of that name, if the data set has it."""
    any_scores = np.zeros(data.labels[data.test].shape)
    if key == "accuracy" and not accuracy(confusions(data, any_scores)):
        raise AnnotatorError("The test photos have no one-of group, so they have no accuracy. Choose another measure.")
    return member(CURVE_MEASURES, key, "measure")


def as_curves(rows: list[dict[str, Any]], parameters: Mapping[str, Any]) -> Curves:
    """The rows as the curves of one run, with the command that `parameters` stand for."""
    left_out = ("dataset", "strategies", "measure", "output", "as_json")
    options = {"strategy": parameters["strategies"]}
    options |= {name: value for name, value in parameters.items() if name not in left_out}
    folder = parameters["dataset"]
    run = {
        "curves": [{"model": parameters["model"], **row} for row in rows],
        "targets": parameters["targets"],
        "commands": [command_line("simulate", folder, options)],
        "versions": versions(),
    }
    return Curves({folder.resolve().name: run})


def simulation_text(curves: Curves, measure: Measure, level: float | None) -> str:
    """The means of each round, then the standings, then the verdict."""
    (verdict,) = curves.verdicts(measure, level).values()
    means = curves.rows.drop(columns=["run", "model", "seed", "round"]).groupby(["strategy", "labels"]).mean()
    parts = [
        f"Means of {verdict.seeds} seeds.{curves.caveat()}\n{means.round(3).to_string()}",
        f"{measure.heading}\n{verdict.table().to_string(index=False)}",
        verdict.sentence(),
    ]
    return "\n\n".join(parts)
