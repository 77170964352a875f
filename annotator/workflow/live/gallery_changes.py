"""The changes that the gallery component can ask for."""

from dataclasses import dataclass
from typing import assert_never

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project import Project
from annotator.project.settings import Settings, Targets
from annotator.request_fields import ClientId, PhotoIds
from annotator.wording import counted
from annotator.workflow.gallery import editing
from annotator.workflow.gallery.outcome import EditOutcome
from annotator.workflow.history import undoing
from annotator.workflow.rounds import sweep as sweeping
from annotator.workflow.rounds.offering import change_settings


@dataclass(frozen=True)
class Aim:
    """What the rounds aim at."""

    targets: Targets
    photos: PhotoIds


@dataclass(frozen=True)
class ChangeRequest:
    """Exactly one of: an edit, a sweep, the id of one to undo, or targets: photos, none, or an aim to put back."""

    project: ClientId
    edit: editing.Edit | None = None
    undo: ClientId | None = None
    targets: PhotoIds | Aim | None = None
    sweep: sweeping.ConfirmedGrid | None = None

    def __post_init__(self) -> None:
        if [self.edit, self.undo, self.targets, self.sweep].count(None) != 3:
            raise ValueError("give exactly one of edit, sweep, undo and targets")


def apply(project: Project, person: Person, request: ChangeRequest) -> EditOutcome:
    if request.project != project.settings.read().identity:
        raise AnnotatorError("Another project is open now, so nothing was saved. Reload the page.")
    if request.edit is not None:
        return editing.store(project, person, request.edit)
    if request.sweep is not None:
        return sweeping.store(project, person, request.sweep)
    if request.undo is not None:
        return _undo(project, person, request.undo)
    if isinstance(request.targets, Aim):
        _aim(project, person, request.targets)
        return EditOutcome("The rounds aim at what they did before")
    photos = request.targets
    if not photos:
        _aim(project, person, Aim(Targets.ALL, []))
        return EditOutcome("The next rounds aim at the whole collection")
    _aim(project, person, Aim(Targets.CHOSEN, photos))
    return EditOutcome(f"The next rounds aim at {counted(len(photos), 'photo')}")


def current_aim(project: Project) -> Aim:
    settings = project.settings.read()
    return Aim(settings.targets, settings.target_photos)


def targets_in_words(settings: Settings) -> str:
    """What the rounds aim at. Empty if that is the whole collection."""
    match settings.targets:
        case Targets.ALL:
            return ""
        case Targets.TEST:
            return "the test photos"
        case Targets.FOLDER:
            return settings.target_folder and f"the folder {settings.target_folder}"
        case Targets.CHOSEN:
            return counted(len(settings.target_photos), "chosen photo")
        case unknown:
            assert_never(unknown)


def _undo(project: Project, person: Person, target: str) -> EditOutcome:
    before = project.history.ledger()
    action = project.history.find(target)
    if action is None or before.timeline.is_undone(action.id):
        return EditOutcome("That was undone already")
    undoing.take_back(project, person, target)
    changed = len(project.history.ledger().changed_since(before))
    return EditOutcome(f"Undid “{action.summary or 'an edit'}”, which changed {counted(changed, 'photo')}", changed)


def _aim(project: Project, person: Person, aim: Aim) -> None:
    if not person.is_owner:
        raise AnnotatorError("Only the project's owner chooses the targets.")
    editing.require_photos(project, "targets", aim.photos)
    change_settings(project, targets=aim.targets, target_photos=aim.photos)
