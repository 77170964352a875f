"""What the gallery component is given and asks for, on the Gallery, Review and Team pages."""

from dataclasses import dataclass
from enum import StrEnum

from annotator.people import Person
from annotator.ui import state
from annotator.workflow.labelling import changes, tiles
from annotator.workflow.labelling.fields import PhotoIds
from annotator.workflow.labelling.search import Found, PhotoState, Query, search
from annotator.workflow.labelling.sweep import Grid, LateKeyword, late_keyword, next_grid


class GalleryView(StrEnum):
    GALLERY = "gallery"
    REVIEW = "review"
    TEAM = "team"


@dataclass(frozen=True)
class GalleryStart:
    """What the component opens on: a search, or a keyword to sweep."""

    text: str = ""
    state: PhotoState = PhotoState.ANY
    sweep: str = ""
    earlier: bool = False


@dataclass(frozen=True)
class GalleryPage:
    """The data that the component is mounted with."""

    view: GalleryView
    start: GalleryStart
    project: str
    is_owner: bool
    has_text: bool
    folders: list[str]
    people: list[str]
    keywords: list[tuple[str, str]]
    """Each with its meaning."""


@dataclass(frozen=True)
class Photos:
    photos: PhotoIds
    doubts: bool = False
    """Show the model's keywords beside a label too."""


@dataclass(frozen=True)
class Sweep:
    keyword: str
    earlier: bool = False


@dataclass(frozen=True)
class Changed:
    keywords: list[tuple[str, str]]
    late_keyword: LateKeyword | None


def find(request: Query, person: Person) -> Found:
    return search(state.snapshot(), request)


def describe(request: Photos, person: Person) -> list[tiles.Tile]:
    return tiles.tiles(state.snapshot(), request.photos, request.doubts)


def detail(request: Photos, person: Person) -> list[tiles.Detail]:
    return tiles.details(state.snapshot(), request.photos)


def sweep(request: Sweep, person: Person) -> Grid:
    return next_grid(state.snapshot(), request.keyword, request.earlier)


def change(request: changes.ChangeRequest, person: Person) -> Changed:
    changes.apply(state.workspace().project, person, request)
    ledger = state.snapshot().ledger
    return Changed(list(ledger.meanings.items()), late_keyword(ledger, person.name))
