"""Bring labels, a reference or a keyword list into a project: first a plan, then all of it in one action."""

import math
from dataclasses import replace
from typing import assert_never

from annotator.errors import AnnotatorError
from annotator.formats.input_file import InputFile
from annotator.formats.reading import keywords_in, records_in
from annotator.formats.record import Hints, keys
from annotator.project import Project
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.importing.list_import import plan_list
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.options import Role


def plan_file(
    project: Project,
    ledger: Ledger,
    name: str,
    data: bytes,
    role: Role,
    hints: Hints | None = None,
    complete: bool = False,
    saved: float = math.inf,
) -> Plan:
    """What importing one file would change. An upload does not tell when it was `saved`."""
    file = InputFile(name, data, replace(hints or Hints(), known_keys=frozenset(keys(ledger.counts))))
    match role:
        case Role.VOCABULARY:
            plan = plan_list(ledger, name, keywords_in(file))
        case Role.LABELS | Role.REFERENCE:
            plan = plan_records(project, ledger, name, records_in(file), role, complete, saved)
        case _:
            assert_never(role)
    if file.assumed_encoding:
        plan.assumed_encodings[name] = file.assumed_encoding
    return plan


def apply(project: Project, plan: Plan, who: str, kind: ActionKind = ActionKind.IMPORT) -> None:
    """Store a plan as one action."""
    if not (plan.has_changes or any(plan.seen.values())):
        return
    with project.database.transaction():
        with project.history.change(kind, who, f"Imported {plan.amount()} from {plan.origin}") as change:
            for keyword, meaning in plan.meanings.items():
                change.describe(keyword, meaning or None)
                change.add_synonyms(keyword, plan.synonyms.get(keyword, ()))
            change.add(plan.entries)
            for channel, keywords in plan.seen.items():
                change.note_seen(channel, keywords)
        _mark_places(project, plan)


def _mark_places(project: Project, plan: Plan) -> None:
    if names := {name for entry in plan.entries if entry.channel == Channel.PLACES for name in entry.keywords}:
        vocabulary = project.history.ledger().vocabulary
        ids = {member for name in names for member in vocabulary.members(name)}
        project.settings.update(places=sorted(ids.union(project.settings.read().places)))


def apply_unless_overtaken(project: Project, plan: Plan, who: str, version: int) -> bool:
    """Store a plan that was begun at this version of the history. False if it has to be made again.

    Planning may take minutes, so it holds no lock, and a label that was saved meanwhile does not overtake it.
    """
    with project.database.transaction():
        rivals = (ActionKind.IMPORT, ActionKind.EXPORT, ActionKind.UPKEEP)
        if any(action.id > version for kind in rivals for action in project.history.latest(kind, 1)):
            return False
        apply(project, plan, who)
        return True


def undo_latest(project: Project, who: str, dry_run: bool = False) -> str:
    """Take back the latest import, and return what it had brought in."""
    latest = project.history.latest(ActionKind.IMPORT, 1)
    if not latest:
        raise AnnotatorError("There is no import to take back.")
    if not dry_run:
        project.history.undo(latest[0].uid, who)
    return latest[0].summary.removeprefix("Imported ")
