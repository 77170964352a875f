"""Look actions up in the history."""

import json
from collections.abc import Iterable

from annotator.people import Person
from annotator.project import Project
from annotator.project.history import Action
from annotator.project.kinds import ActionKind

_AMONG = "IN (SELECT value FROM json_each(?))"


def by_id(project: Project, ids: Iterable[int]) -> dict[int, Action]:
    """The actions that have these ids, newest first."""
    return {action.id: action for action in project.history.actions(f"id {_AMONG}", json.dumps(list(ids)))}


def latest_by(project: Project, person: Person, kinds: Iterable[ActionKind]) -> Action | None:
    """A person's newest action of some kinds that is in force."""
    undone = project.history.ledger().timeline.undone
    condition = f"who = ? AND by_guest = ? AND kind {_AMONG} AND id NOT {_AMONG}"
    values = (person.name, not person.is_owner, json.dumps(list(kinds)), json.dumps(list(undone)))
    return next(iter(project.history.actions(condition, *values, limit=1)), None)
