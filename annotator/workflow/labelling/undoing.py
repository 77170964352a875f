"""Take actions back, and decide who may. Undoing an undo redoes."""

from collections.abc import Iterable

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project import Project, activity
from annotator.project.history import Action
from annotator.project.kinds import ActionKind
from annotator.project.timeline import Timeline

BOOKKEEPING = {
    ActionKind.EXPORT: "An export cannot be undone: it changed no label, and the files that it wrote stay as they are.",
    ActionKind.DEMO_SETUP: "The demo's set-up cannot be undone: the demo is scored against it.",
}
"""The kinds of action that nobody may undo, with the reason."""


def take_back(project: Project, person: Person, target_uid: str, uid: str | None = None) -> None:
    """Undo an action. A resend, an unknown target and one that is undone already change nothing."""
    with project.database.transaction():
        target = project.history.find(target_uid)
        is_resend = uid and project.history.find(uid)
        if target is None or is_resend:
            return
        timeline = project.history.ledger().timeline
        if timeline.is_undone(target.id):
            return
        if reason := refusal(project, timeline, person, target):
            raise AnnotatorError(reason)
        project.history.undo(target.uid, person, uid)


def latest_own(project: Project, person: Person, kinds: Iterable[ActionKind]) -> Action | None:
    """A person's newest action of these kinds that is in force: the one that their Undo button takes back."""
    return activity.latest_by(project, person, kinds)


def refusal(project: Project, timeline: Timeline, person: Person, target: Action) -> str | None:
    """Why a person may not undo an action, or None if they may."""
    original = target
    if switch := timeline.switches.get(target.id):
        original = activity.by_id(project, [switch.action])[switch.action]
    if original.kind in BOOKKEEPING:
        return BOOKKEEPING[original.kind]
    if person.is_owner:
        return None
    if not original.by_guest or original.who != person.name:
        return "That was somebody else's action. Guests undo only their own, so ask the project's owner."
    if switches := timeline.switches_of(original.id):
        last = switches[-1]
        if not activity.by_id(project, [last.moment])[last.moment].by_guest:
            verb = "brought this back" if last.is_redo else "undid this"
            return f"The project's owner {verb}, so only they can change it."
    return None
