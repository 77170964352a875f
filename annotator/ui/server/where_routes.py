"""What the Label page and the gallery ask in order to show where a keyword is."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from annotator.models.places import Box
from annotator.people import Person
from annotator.request_fields import PhotoId
from annotator.ui import state
from annotator.workflow.gallery.where import places

_MOST_TILES = 200


@dataclass(frozen=True)
class Where:
    photo: PhotoId
    keyword: str


@dataclass(frozen=True)
class CloseUps:
    photos: Annotated[list[PhotoId], Field(max_length=_MOST_TILES)]
    keyword: str


def light(request: Where, person: Person) -> list[list[float]] | None:
    [place] = places(state.workspace().project, state.snapshot(), [request.photo], request.keyword)
    return place.light.astype(float).round(2).tolist() if place else None


def close_ups(request: CloseUps, person: Person) -> list[Box | None]:
    found = places(state.workspace().project, state.snapshot(), request.photos, request.keyword)
    return [place.box if place else None for place in found]
