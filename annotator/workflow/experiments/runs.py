"""Run an experiment for the Experiments page, and keep it."""

import json
import shutil
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from annotator.arrays import Bools
from annotator.errors import AnnotatorError
from annotator.evaluation.assessment import Assessment, assess
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.simulation import Protocol, simulate
from annotator.files import write_file
from annotator.formats.sheet import csv_text
from annotator.formats.table import join_keywords
from annotator.models import MODELS
from annotator.project import Project
from annotator.workflow.experiments.datasets import load_dataset
from annotator.workflow.experiments.repeating import command_line, versions
from annotator.workflow.experiments.series import Run
from annotator.workflow.jobs import Report

_EXAMPLES = 6
_FEWEST_LABELS = 20
LONGEST_NAME = 80


@dataclass(frozen=True)
class Experiment:
    """What to run: a data set, the models and strategies to compare on it, and how to score them."""

    title: str
    folder: Path | None
    """A data set, or None for the project's own labels."""
    features: list[str]
    models: list[str]
    strategies: list[str]
    protocol: Protocol
    thresholds: str | None = None
    length: int | None = None


def run_experiment(project: Project, experiment: Experiment, report: Report) -> str:
    """Run and keep an experiment, and return its id. A run that fails or is cancelled leaves nothing behind."""
    place = _runs_folder(project) / f"{time.time_ns() // 10**6}"
    try:
        run = _measure(project, experiment, place, report)
        write_file(place / "name.txt", _numbered_name(project, experiment.title).encode())
        write_file(place / "run.json", json.dumps(run).encode())
    except BaseException:
        shutil.rmtree(place, ignore_errors=True)
        raise
    return place.name


def kept_runs(project: Project) -> list[str]:
    """The ids of the project's runs, newest first."""
    return sorted((path.parent.name for path in _runs_folder(project).glob("*/run.json")), reverse=True)


def read_run(project: Project, run: str) -> Run:
    try:
        stored = json.loads((_runs_folder(project) / run / "run.json").read_bytes())
        return {"versions": {"annotator": "0.1.0"}, **stored}  # that release recorded none
    except (OSError, ValueError) as error:
        raise AnnotatorError(f"The run in {_runs_folder(project) / run} is damaged. Delete that folder.") from error


def run_names(project: Project) -> dict[str, str]:
    """A distinct name for each kept run, newest first. One that was given none goes by its time and title."""
    names: dict[str, str] = {}
    for run in reversed(kept_runs(project)):
        name = _given_name(project, run) or _dated_name(read_run(project, run))
        names[run] = f"{name} ({run})" if name in names.values() else name
    return dict(reversed(names.items()))


def rename_run(project: Project, run: str, name: str) -> None:
    name = " ".join(name.split())
    others = run_names(project)
    if others.pop(run, None) is None:
        raise AnnotatorError("That run has been deleted.")
    if not 0 < len(name) <= LONGEST_NAME:
        raise AnnotatorError(f"A run's name needs 1 to {LONGEST_NAME} characters.")
    if name in others.values():
        raise AnnotatorError(f"Another run is called {name}. Choose a different name.")
    write_file(_runs_folder(project) / run / "name.txt", name.encode())


def delete_run(project: Project, run: str) -> None:
    shutil.rmtree(_runs_folder(project) / run)


def _runs_folder(project: Project) -> Path:
    return project.directory / "experiments"


def _given_name(project: Project, run: str) -> str:
    path = _runs_folder(project) / run / "name.txt"
    return path.read_text("utf-8", "replace").strip() if path.exists() else ""


def _dated_name(run: Run) -> str:
    return f"{time.strftime('%d %b %H:%M:%S', time.localtime(run['started']))}, {run['title']}"


def _numbered_name(project: Project, title: str) -> str:
    """A name that starts with a number of its own, so that it differs even where it is cut short."""
    taken = [_given_name(project, run).partition(",")[0] for run in kept_runs(project)]
    number = next(number for number in count(len(taken) + 1) if f"Run {number}" not in taken)
    return f"Run {number}, {title}"[:LONGEST_NAME]


def _measure(project: Project, experiment: Experiment, place: Path, report: Report) -> Run:
    """The record of a run: each model's measures and learning curves, and the commands that repeat them."""
    folder = (experiment.folder or project.folder).resolve()
    data, data_options = _load(project, experiment, folder, place, report)
    run = _empty_run(experiment, folder, data)
    assessments: dict[str, Assessment] = {}
    scoring: dict[str, Any] = {
        "thresholds": experiment.thresholds,
        "length": experiment.length,
        "min_count": experiment.protocol.min_count,
    }

    def report_progress() -> None:
        report(len(assessments) + len(run["curves"]), _steps(experiment))

    for model in experiment.models:
        report_progress()
        assessment = assess(data, MODELS[model](data.features), **scoring)
        assessments[model] = assessment
        run["commands"].append(command_line("evaluate", folder, {**data_options, "model": model, **scoring}))
        run["measures"].append({"model": model, **assessment.measures()})
        run["confusion"] += [{"model": model, **asdict(matrix)} for matrix in assessment.confusions]
        for column, row in enumerate(assessment.by_keyword()):
            run["keywords"].append({"model": model, **row, "roc": assessment.roc(column)})
        if experiment.strategies:
            protocol = replace(experiment.protocol, model=model)
            options = {**data_options, "strategy": experiment.strategies, **asdict(protocol)}
            run["commands"].append(command_line("simulate", folder, options))
            for row in simulate(data, experiment.strategies, protocol):
                run["curves"].append({"model": model, **row})
                report_progress()
    run["examples"] = _examples(data, assessments)
    return run


def _load(
    project: Project, experiment: Experiment, folder: Path, place: Path, report: Report
) -> tuple[Dataset, dict[str, Any]]:
    """The experiment's data set, and the options with which a command loads the same one."""
    if experiment.folder:
        data = load_dataset(folder, experiment.features, report=report)
        return data, {"features": experiment.features}
    reference = _freeze_labels(project, place)
    data = load_dataset(folder, experiment.features, reference=reference, cache=project.cache, report=report)
    return data, {"features": experiment.features, "reference": reference, "project": project.directory}


def _empty_run(experiment: Experiment, folder: Path, data: Dataset) -> Run:
    return {
        "title": experiment.title,
        "started": time.time(),
        "folder": str(folder),
        "targets": experiment.protocol.targets,
        "test_photos": len(data.test),
        "versions": versions(),
        "commands": [],
        "measures": [],
        "keywords": [],
        "confusion": [],
        "curves": [],
    }


def _steps(experiment: Experiment) -> int:
    """The length of the progress bar: for each model, its assessment and every point of its curves."""
    protocol = experiment.protocol
    points = len(experiment.strategies) * protocol.seeds * (protocol.rounds + 1)
    return len(experiment.models) * (1 + points)


def _freeze_labels(project: Project, place: Path) -> Path:
    """Copy the labels into a reference table, so that the run's command gives the same result later."""
    labels = project.history.ledger().labels
    photos = [photo for photo in project.catalogue.photos() if photo.present and photo.id in labels]
    if len(photos) < _FEWEST_LABELS:
        raise AnnotatorError(
            f"An experiment needs at least {_FEWEST_LABELS} labels, and the project has {len(photos)}."
        )
    rows = [[photo.path, join_keywords(sorted(labels[photo.id])), "human"] for photo in photos]
    write_file(place / "reference.csv", csv_text([["image", "keywords", "source"], *rows]).encode())
    return place / "reference.csv"


def _examples(data: Dataset, assessments: dict[str, Assessment]) -> list[dict[str, Any]]:
    """Test photos at even steps, not the best ones, as in Table 3 of Jin, Chai & Si."""
    examples = []
    for row in np.unique(np.linspace(0, len(data.test) - 1, _EXAMPLES, dtype=int)):
        photo = int(data.test[row])
        path = data.paths[photo] if data.paths else None
        reference = _names(data.keywords, data.labels[photo])
        given = {model: _names(result.keywords, result.predicted[row]) for model, result in assessments.items()}
        examples.append({"path": path, "reference": reference, "models": given})
    return examples


def _names(keywords: Sequence[str], chosen: Bools) -> list[str]:
    return np.array(keywords)[chosen].tolist()
