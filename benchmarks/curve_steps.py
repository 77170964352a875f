"""Time the curves after one more round, and print the mean seconds. It runs on the last release too."""

import importlib
import importlib.util
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from annotator import Project
from annotator.project.ledger import Entry
from annotator.workflow.workspace import Workspace

_TIMED_ROUNDS = 3
_PHOTOS_TO_A_CHECK = 10


def drawing(workspace: Any) -> Callable[[], object]:
    if not importlib.util.find_spec("annotator.workflow.progress"):
        return lambda: workspace.curves(wait=None)
    curves = importlib.import_module("annotator.workflow.progress.curves")
    return lambda: curves.make_curves(workspace.snapshot(), "clmfl")


def answer(project: Any, rounds: dict[int, dict[str, list[str]]]) -> None:
    """Store the keywords of each round's photos, which are given by path."""
    ids = {photo.path: photo.id for photo in project.catalogue.photos()}
    with project.history.change("label", "Ann") as change:
        for number, labels in rounds.items():
            for at, (path, keywords) in enumerate(labels.items()):
                reason: Any = "diverse" if at % _PHOTOS_TO_A_CHECK else "check"
                change.add([Entry(ids[path], keywords=frozenset(keywords), round=number, reason=reason)])


def main(folder: str, directory: str, answers: str) -> None:
    rounds = list(enumerate(json.loads(Path(answers).read_bytes()), 1))
    with Project(folder, directory) as project:
        answer(project, dict(rounds[:-_TIMED_ROUNDS]))
        draw = drawing(Workspace(project))
        draw()
        times = []
        for number, labels in rounds[-_TIMED_ROUNDS:]:
            answer(project, {number: labels})
            started = time.perf_counter()
            draw()
            times.append(time.perf_counter() - started)
    print(mean(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
