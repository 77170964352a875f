"""Time steps on one project."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from annotator import Project
from annotator.project.ledger import Entry
from annotator.workflow.vocabulary import upkeep

_TURNS = 3
_LABELS = 15
_LAST_PHOTO = 100_000


class Steps:
    """The milliseconds that steps took. Each includes the ledger that follows it, and that one's counts."""

    def __init__(self) -> None:
        self.took: dict[str, list[float]] = defaultdict(list)

    def open(self, step: str, directory: Path) -> Any:
        started = time.perf_counter()
        project = Project(directory.parent, directory)
        self._note(step, project, started)
        return project

    def run(self, step: str, work: Callable[..., object], project: Project, *arguments: object) -> None:
        started = time.perf_counter()
        work(project, "Ann", *arguments)
        self._note(step, project, started)

    def _note(self, step: str, project: Project, started: float) -> None:
        assert project.history.ledger().counts
        self.took[step].append(1000 * (time.perf_counter() - started))


def label(project: Any, who: str, photo: int) -> None:
    with project.history.change("label", who, uid=f"label-{photo}") as change:
        change.add([Entry(photo, keywords=frozenset(["keyword 7", "keyword 70"]))])


def undo(project: Any, who: str, uid: str) -> None:
    project.history.undo(uid, who)


def timings(directory: Path) -> dict[str, float]:
    """The median milliseconds of each step."""
    steps = Steps()
    Project(directory.parent, directory).close()  # it is migrated and backed up
    shutil.rmtree(directory / "cache", ignore_errors=True)
    steps.open("open with no cache, once", directory).close()
    for _ in range(_TURNS - 1):
        steps.open("open", directory).close()
    with steps.open("open", directory) as project:
        for photo in range(_LAST_PHOTO, _LAST_PHOTO - _LABELS, -1):
            steps.run("label", label, project, photo)
        for turn in range(_TURNS):
            steps.run("undo a label", undo, project, f"label-{_LAST_PHOTO - turn}")
            steps.run("rename a typical keyword", upkeep.rename, project, f"keyword {100 + turn}", f"typical {turn}")
            steps.run("merge two typical ones", upkeep.merge, project, f"typical {turn}", f"keyword {200 + turn}")
            commonest = next(iter(project.history.ledger().counts))
            steps.run("rename the commonest", upkeep.rename, project, commonest, f"commonest {turn}")
        steps.run("merge it, once", upkeep.merge, project, f"commonest {_TURNS - 1}", "keyword 2")
        steps.run("undo that, once", undo, project, project.history.latest("keywords")[0].uid)
    return {step: median(times) for step, times in steps.took.items()}
