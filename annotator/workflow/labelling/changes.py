"""The changes that the gallery component can ask for."""

from dataclasses import dataclass

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project import Project
from annotator.project.settings import Targets
from annotator.workflow.labelling import editing
from annotator.workflow.labelling.fields import ClientId, PhotoIds
from annotator.workflow.labelling.rounds import change_settings


@dataclass(frozen=True)
class ChangeRequest:
    """Exactly one of: an edit, the id of one to undo, or new targets."""

    project: ClientId
    edit: editing.Edit | None = None
    undo: ClientId | None = None
    targets: PhotoIds | None = None

    def __post_init__(self) -> None:
        if [self.edit, self.undo, self.targets].count(None) != 2:
            raise ValueError("give exactly one of edit, undo and targets")


def apply(project: Project, person: Person, request: ChangeRequest) -> None:
    if request.project != project.settings.read().identity:
        raise AnnotatorError("Another project is open now, so nothing was saved. Reload the page.")
    if request.edit is not None:
        editing.store(project, person, request.edit)
    if request.undo is not None:
        editing.take_back(project, person, request.undo)
    if request.targets is not None:
        _aim(project, person, request.targets)


def _aim(project: Project, person: Person, photos: list[int]) -> None:
    if not person.is_owner:
        raise AnnotatorError("Only the project's owner chooses the targets.")
    editing.require_photos(project, "targets", photos)
    change_settings(project, targets=Targets.CHOSEN, target_photos=photos)
