"""Time the curves after one more round."""

import time
from statistics import mean
from typing import Any

from annotator import Project
from annotator.project.kinds import ActionKind
from annotator.project.ledger import Entry
from annotator.workflow.progress.curves import make_curves
from annotator.workflow.workspace import Workspace

_TIMED_ROUNDS = 3
_PHOTOS_TO_A_CHECK = 10


def answer(project: Project, rounds: dict[int, dict[str, list[str]]]) -> None:
    """Store the keywords of each round's photos, which are given by path."""
    ids = {photo.path: photo.id for photo in project.catalogue.photos()}
    with project.history.change(ActionKind.LABEL, "Ann") as change:
        for number, labels in rounds.items():
            for at, (path, keywords) in enumerate(labels.items()):
                reason: Any = "diverse" if at % _PHOTOS_TO_A_CHECK else "check"
                change.add([Entry(ids[path], keywords=frozenset(keywords), round=number, reason=reason)])


def mean_seconds(folder: str, directory: str, answers: list[dict[str, list[str]]]) -> float:
    rounds = list(enumerate(answers, 1))
    with Project(folder, directory) as project:
        answer(project, dict(rounds[:-_TIMED_ROUNDS]))
        workspace = Workspace(project)
        make_curves(workspace.snapshot(), "clmfl")
        times = []
        for number, labels in rounds[-_TIMED_ROUNDS:]:
            answer(project, {number: labels})
            started = time.perf_counter()
            make_curves(workspace.snapshot(), "clmfl")
            times.append(time.perf_counter() - started)
    return mean(times)
