"""What the Label page asks for."""

from dataclasses import dataclass

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project.screen import Screen
from annotator.request_fields import PhotoId, Version
from annotator.ui import state
from annotator.workflow.learning.suggestions import Suggestion, suggestions
from annotator.workflow.live.exchange import Receipt, Stale, Sync, Work, exchange
from annotator.workflow.rounds.whereabouts import whereabouts


@dataclass(frozen=True)
class Ticks:
    photo: PhotoId
    ticked: list[str]
    named_at: Version | None = None


@dataclass(frozen=True)
class Photo:
    photo: PhotoId


def place(request: Photo, person: Person) -> str:
    return whereabouts(state.workspace().project, state.snapshot(), request.photo, person)


def sync(request: Sync, person: Person) -> Stale | Work | Receipt:
    return exchange(state.workspace(), request, person)


def suggest(request: Ticks, person: Person) -> list[Suggestion]:
    snapshot = state.snapshot()
    if Screen(snapshot.ledger, request.named_at).renamed:  # a card must not mix the names of two versions
        raise AnnotatorError("The keywords have changed. The next exchange brings their names.")
    ranked = suggestions(snapshot, [request.photo], request.ticked)
    return ranked[0] if ranked else []
