"""What the Label page asks for."""

from dataclasses import dataclass

from annotator.people import Person
from annotator.request_fields import PhotoId
from annotator.ui import state
from annotator.workflow.learning.suggestions import Suggestion, suggestions
from annotator.workflow.live.exchange import Receipt, Stale, Sync, Work, exchange


@dataclass(frozen=True)
class Ticks:
    photo: PhotoId
    ticked: list[str]


def sync(request: Sync, person: Person) -> Stale | Work | Receipt:
    return exchange(state.workspace(), request, person)


def suggest(request: Ticks, person: Person) -> list[Suggestion]:
    snapshot = state.snapshot()
    ranked = suggestions(snapshot, [request.photo], request.ticked)
    return ranked[0] if ranked else []
