"""What the gallery component is given and asks for, on the Gallery, Review and Team pages."""

from dataclasses import dataclass
from enum import StrEnum

from annotator.people import Person
from annotator.project import Project
from annotator.project.kinds import ActionKind
from annotator.request_fields import ClientId, PhotoIds, Version
from annotator.ui import state
from annotator.workflow.gallery import tiles
from annotator.workflow.gallery.outcome import EditOutcome
from annotator.workflow.gallery.search import Found, NoFreeText, Query, count_conflicts, nothing_called, search
from annotator.workflow.history import undo_preview, undoing
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live import gallery_changes
from annotator.workflow.live.scheduling import begin_step, keep_up, start_stacking
from annotator.workflow.rounds.late_keywords import LateKeyword, late_keyword
from annotator.workflow.rounds.next_step import NextStep
from annotator.workflow.rounds.sweep import Grid, grid_of, next_grid
from annotator.workflow.vocabulary.browser_list import KeywordList, keywords_unless_known
from annotator.workflow.vocabulary.classes import Classes, classes_of

_PREVIEWED_PHOTOS = 24


class GalleryView(StrEnum):
    GALLERY = "gallery"
    REVIEW = "review"
    TEAM = "team"


@dataclass(frozen=True)
class Undoable:
    uid: str
    summary: str


@dataclass(frozen=True)
class GallerySurroundings:
    """What the component shows around the photos, and is sent again after each change."""

    keywords: KeywordList | None
    """Only if the page has another version."""
    classes: Classes
    undoable: Undoable | None
    """The person's latest edit that is in force."""
    conflicts: int
    targets: str
    """What the rounds aim at, in words. Empty if that is the whole collection."""


@dataclass(frozen=True)
class GalleryPage:
    """The data that the component is mounted with."""

    view: GalleryView
    start: dict[str, str]
    """What it opens on, as an address has it: the fields of the search form, `sweep` or `guided`."""
    project: str
    is_owner: bool
    has_text: bool
    shows_where: bool
    has_dates: bool
    folders: list[str]
    people: list[str]
    surroundings: GallerySurroundings


@dataclass(frozen=True)
class Photos:
    photos: PhotoIds
    doubts: bool = False
    """Show the model's keywords beside a label too."""
    guesses: bool = True
    """Without them, the reply waits for no model."""


@dataclass(frozen=True)
class SweepRequest:
    keyword: str
    of_none: bool = False
    """For a member of a group: the grid for none of its members."""
    seen: Version | None = None
    """That of the grid which showed this name."""
    folder: str = ""


@dataclass(frozen=True)
class Continue:
    """Asks for the next step, which the server alone decides."""


@dataclass(frozen=True)
class Guided:
    step: NextStep
    grid: Grid | None
    """If the step is a page."""


@dataclass(frozen=True)
class GalleryChange(gallery_changes.ChangeRequest):
    keywords_version: str = ""


@dataclass(frozen=True)
class Changed:
    outcome: EditOutcome
    surroundings: GallerySurroundings
    late_keyword: LateKeyword | None
    former_aim: gallery_changes.Aim | None
    """What new targets have taken the place of."""


@dataclass(frozen=True)
class UndoRequest:
    uid: ClientId


@dataclass(frozen=True)
class UndonePhoto:
    photo: int
    before: str
    after: str


@dataclass(frozen=True)
class UndoPreview:
    changed: int
    photos: list[UndonePhoto]
    """The first of those that change."""
    notes: list[str]
    warnings: list[str]


def surroundings(
    project: Project, snapshot: Snapshot, person: Person, keywords_version: str = ""
) -> GallerySurroundings:
    latest = undoing.latest_own(project, person, [ActionKind.EDIT])
    return GallerySurroundings(
        keywords=keywords_unless_known(snapshot, keywords_version),
        classes=classes_of(snapshot.ledger),
        undoable=Undoable(latest.uid, latest.summary) if latest else None,
        conflicts=count_conflicts(snapshot),
        targets=gallery_changes.targets_in_words(snapshot.settings),
    )


def find(request: Query, person: Person) -> Found:
    snapshot = state.snapshot()
    try:
        found = search(snapshot, request)
    except NoFreeText:
        return nothing_called(snapshot, request.text.strip())
    start_stacking(state.workspace(), snapshot.collection)
    return found


def describe(request: Photos, person: Person) -> list[tiles.Tile]:
    if not request.guesses:
        return tiles.without_guesses(state.snapshot(), request.photos)
    snapshot = state.snapshot()
    described = tiles.tiles(snapshot, request.photos, request.doubts)
    keep_up(state.workspace(), snapshot)
    return described


def detail(request: Photos, person: Person) -> list[tiles.Detail]:
    return tiles.details(state.workspace().project, state.snapshot(), request.photos)


def sweep(request: SweepRequest, person: Person) -> Grid:
    return next_grid(state.snapshot(), request.keyword, request.of_none, request.seen, request.folder)


def guide(request: Continue, person: Person) -> Guided:
    snapshot, step = begin_step(state.workspace(), person)
    rows = snapshot.collection.rows(step.photos)
    return Guided(step, grid_of(snapshot, step.keyword, rows) if step.keyword else None)


def preview_undo(request: UndoRequest, person: Person) -> UndoPreview:
    project = state.workspace().project
    action = project.history.find(request.uid)
    preview = undo_preview.preview(project, person, [action.id] if action else [])
    first = preview.photos[:_PREVIEWED_PHOTOS]
    photos = [UndonePhoto(each.photo, str(each.before), str(each.after)) for each in first]
    return UndoPreview(len(preview.photos), photos, preview.notes, preview.warnings)


def change(request: GalleryChange, person: Person) -> Changed:
    project = state.workspace().project
    former_aim = gallery_changes.current_aim(project) if isinstance(request.targets, list) else None
    outcome = gallery_changes.apply(project, person, request)
    snapshot = state.snapshot()
    around = surroundings(project, snapshot, person, request.keywords_version)
    return Changed(outcome, around, late_keyword(snapshot.ledger, person.name), former_aim)
