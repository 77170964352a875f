"""The corner of the Label page, which repeats in small what Progress leads with."""

from dataclasses import dataclass

from annotator.people import Person
from annotator.workflow.learning.derived import CORNER_BURST
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import account
from annotator.workflow.progress.curves import CurveRow, learning_curves
from annotator.workflow.progress.report import headline
from annotator.workflow.rounds.next_step import next_step
from annotator.workflow.workspace import Workspace

_OPENING_PATIENCE_SECONDS = 0.2


@dataclass(frozen=True)
class Corner:
    points: list[CurveRow]
    """Empty unless the curves lead."""
    line: str
    ahead: str = ""
    """How far the goal is. The next step is not named, since the rest of the round may change it."""


def curves_lead(workspace: Workspace, snapshot: Snapshot) -> bool:
    """Whether the curves against random come before the account."""
    return workspace.is_demo or snapshot.settings.is_study


def corner(workspace: Workspace, snapshot: Snapshot, person: Person, is_opening: bool) -> Corner:
    """What is ready to show. A page that is opening waits a moment, since much may have been answered elsewhere."""
    if not curves_lead(workspace, snapshot):
        wait = _OPENING_PATIENCE_SECONDS if is_opening and not snapshot.collection.is_large else 0
        counted = account.latest(snapshot, wait=wait, burst=CORNER_BURST).result
        step = next_step.latest(snapshot, person, burst=CORNER_BURST).result if len(snapshot.collection.ids) else None
        ahead = step.time_left if step and not step.task.is_checking else ""
        return Corner([], headline(counted) if counted and counted.keywords else "", ahead)
    drawn = learning_curves.latest(snapshot, snapshot.settings.curves_model, burst=CORNER_BURST).result
    if not drawn or not drawn.quality:
        return Corner([], "Curves appear here after the first round.")
    return Corner(drawn.leading_rows, drawn.sentence())
