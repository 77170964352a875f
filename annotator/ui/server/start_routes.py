"""What the first run's screen asks for, and the notice of a failed download."""

from dataclasses import dataclass

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.request_fields import Limit
from annotator.ui import state
from annotator.wording import duration
from annotator.workflow.indexing.pace import text_encoder_seconds_a_photo
from annotator.workflow.live import downloads, first_run
from annotator.workflow.workspace import Workspace


@dataclass(frozen=True)
class Nothing:
    pass


@dataclass(frozen=True)
class Amount:
    photos: Limit


@dataclass(frozen=True)
class PaceEstimate:
    time: str | None
    """None while there is no pace to go by."""


def findings(request: Nothing, person: Person) -> first_run.Findings:
    return first_run.findings(_owners_workspace(person).project)


def pace(request: Amount, person: Person) -> PaceEstimate:
    seconds = text_encoder_seconds_a_photo(_owners_workspace(person).project)
    return PaceEstimate(None if seconds is None else duration(max(1, seconds * request.photos)))


def start(request: first_run.Setup, person: Person) -> Nothing:
    first_run.set_up(_owners_workspace(person), person.name, request)
    return Nothing()


def download_again(request: Nothing, person: Person) -> Nothing:
    downloads.try_again(_owners_workspace(person))
    return Nothing()


def go_on_without(request: Nothing, person: Person) -> Nothing:
    downloads.go_on_without(_owners_workspace(person))
    return Nothing()


def _owners_workspace(person: Person) -> Workspace:
    if not person.is_owner:
        raise AnnotatorError("Only the owner sets a project up.")
    return state.workspace()
