"""Take actions back, and decide who may. Undoing an undo redoes."""

from collections.abc import Iterable, Sequence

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


def take_back_all(project: Project, person: Person, ids: Sequence[int]) -> None:
    """Undo several actions: all of them or, if one is refused, none."""
    with project.database.transaction():
        for target in to_undo(project, person, ids):
            project.history.undo(target.uid, person)


def to_undo(project: Project, person: Person, ids: Sequence[int]) -> list[Action]:
    """The actions with these ids that are not undone yet, newest first. An unknown or refused one is an error."""
    timeline = project.history.ledger().timeline
    found = activity.by_id(project, ids)
    if unknown := set(ids) - found.keys():
        raise AnnotatorError(
            f"There is no action {min(unknown)}.",
            in_terminal="`annotator history` lists the actions by id.",
        )
    by_original: dict[int, Action] = {}
    for target in found.values():
        if timeline.is_undone(target.id):
            continue
        if reason := refusal(project, timeline, person, target):
            raise AnnotatorError(reason)
        by_original.setdefault(timeline.original(target.id), target)
    return list(by_original.values())


def all_matching(project: Project, person: Person, wanted: activity.Filter) -> list[int]:
    """The ids to undo so that the actions which pass a filter leave no trace, as far as this person may undo them."""
    timeline = project.history.ledger().timeline
    # Somebody may have done a thing, undone it and redone it. Their earliest step tells how it was before them.
    earliest = {timeline.original(action.id): action for action in activity.matching(project, wanted)}
    standing = [action for action in earliest.values() if not timeline.is_undone(action.id)]
    return [action.id for action in standing if not refusal(project, timeline, person, action)]


def latest_own(project: Project, person: Person, kinds: Iterable[ActionKind]) -> Action | None:
    """A person's newest action of these kinds that is in force: the one that their Undo button takes back."""
    return activity.latest_by(project, person, kinds)


def refusal(project: Project, timeline: Timeline, person: Person, target: Action) -> str | None:
    """Why a person may not undo an action, or None if they may."""
    original = _action(project, timeline.original(target.id)) if target.kind == ActionKind.UNDO else target
    if original.kind in BOOKKEEPING:
        return BOOKKEEPING[original.kind]
    if person.is_owner:
        return None
    if not original.by_guest or original.who != person.name:
        return "That was somebody else's action. Guests undo only their own, so ask the project's owner."
    if switches := timeline.switches_of(original.id):
        last = switches[-1]
        if not _action(project, last.moment).by_guest:
            verb = "brought this back" if last.is_redo else "undid this"
            return f"The project's owner {verb}, so only they can change it."
    return None


def _action(project: Project, action: int) -> Action:
    return activity.by_id(project, [action])[action]
