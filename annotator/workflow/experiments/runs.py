"""Run an experiment for the Experiments page, and keep it."""

import json
import shlex
import shutil
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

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
from annotator.workflow.jobs import Report

Run = dict[str, Any]
_EXAMPLES = 6
_FEWEST_LABELS = 20


@dataclass(frozen=True)
class Experiment:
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
        return json.loads((_runs_folder(project) / run / "run.json").read_bytes())
    except (OSError, ValueError) as error:
        raise AnnotatorError(f"The run in {_runs_folder(project) / run} is damaged. Delete that folder.") from error


def delete_run(project: Project, run: str) -> None:
    shutil.rmtree(_runs_folder(project) / run)


def _runs_folder(project: Project) -> Path:
    return project.directory / "experiments"


def _measure(project: Project, experiment: Experiment, place: Path, report: Report) -> Run:
    folder = (experiment.folder or project.folder).resolve()
    protocol = experiment.protocol
    source = {} if experiment.folder else {"reference": _freeze_labels(project, place), "project": project.directory}
    cache = project.cache if source else None
    data = load_dataset(folder, experiment.features, reference=source.get("reference"), cache=cache, report=report)
    run: Run = {"title": experiment.title, "started": time.time(), "folder": str(folder), "targets": protocol.targets}
    run |= {"test_photos": len(data.test), "commands": [], "measures": [], "keywords": [], "curves": []}
    steps = len(experiment.models) * (1 + len(experiment.strategies) * protocol.seeds * (protocol.rounds + 1))
    shared = {"features": experiment.features, **source}
    results: dict[str, Assessment] = {}
    for model in experiment.models:
        report(len(results) + len(run["curves"]), steps)
        options: dict[str, Any] = {
            "thresholds": experiment.thresholds,
            "length": experiment.length,
            "min_count": protocol.min_count,
        }
        result = results[model] = assess(data, MODELS[model](data.features), **options)
        run["commands"].append(_command("evaluate", folder, shared | {"model": model} | options))
        run["measures"].append({"model": model, **result.measures()})
        run["keywords"] += [
            {"model": model, **row, "roc": result.roc(at)} for at, row in enumerate(result.by_keyword())
        ]
        if experiment.strategies:
            own = replace(protocol, model=model)
            run["commands"].append(
                _command("simulate", folder, shared | {"strategy": experiment.strategies} | asdict(own))
            )
            for row in simulate(data, experiment.strategies, own):
                run["curves"].append({"model": model, **row})
                report(len(results) + len(run["curves"]), steps)
    return run | {"examples": _examples(data, results)}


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


def _command(name: str, folder: Path, options: dict[str, Any]) -> str:
    words = ["annotator", name, str(folder)]
    for option, given in options.items():
        if given is None:
            continue
        values = given if isinstance(given, list) else [given]
        for value in values:
            words += [f"--{option.replace('_', '-')}", str(value)]
    return shlex.join(words)


def _examples(data: Dataset, results: dict[str, Assessment]) -> list[dict[str, Any]]:
    """Test photos at even steps, not the best ones, as in Table 3 of Jin, Chai & Si."""
    examples = []
    for row in np.unique(np.linspace(0, len(data.test) - 1, _EXAMPLES, dtype=int)):
        photo = int(data.test[row])
        given = {model: np.array(result.keywords)[result.predicted[row]].tolist() for model, result in results.items()}
        reference = np.array(data.keywords)[data.labels[photo]].tolist()
        examples.append({"path": data.paths[photo] if data.paths else None, "reference": reference, "models": given})
    return examples
