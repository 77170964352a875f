"""What the gallery component asks for, on the Gallery, Review and Team pages."""

from dataclasses import dataclass
from typing import Any

from annotator.errors import AnnotatorError
from annotator.project.ledger import Ledger
from annotator.ui import state
from annotator.ui.panels.frame import component
from annotator.workflow.labelling import editing, review, team
from annotator.workflow.labelling.rounds import change_settings
from annotator.workflow.labelling.search import Query, search
from annotator.workflow.labelling.sweep import late_keyword, next_grid, unasked
from annotator.workflow.learning.predictions import automatic_keywords, suggestions
from annotator.workflow.people import Person


@dataclass(frozen=True)
class Photos:
    photos: list[int]
    doubts: bool = False
    """Show the model's keywords beside a complete label too."""


@dataclass(frozen=True)
class Sweep:
    keyword: str
    earlier: bool = False


@dataclass(frozen=True)
class Change:
    """One of an edit, the id of one to undo, or new targets."""

    project: str
    edit: editing.Edit | None = None
    undo: str = ""
    targets: list[int] | None = None


def show(view: str, **start: str) -> None:
    """`view` is gallery, review or team. `start` may give a text or a state to search for, or a keyword to sweep."""
    workspace = state.workspace()
    workspace.take_in_indexed()
    ledger = workspace.project.history.ledger()
    component(
        "gallery",
        view=view,
        start=start,
        project=workspace.project.settings.read().identity,
        is_owner=state.person().is_owner,
        has_text=bool(workspace.collection.features.text),
        folders=workspace.collection.folders(),
        people=sorted({entry.who for entry in team.answers(ledger)}),
        keywords=_meanings(ledger),
    )


def find(query: Query, person: Person) -> dict[str, Any]:
    workspace = state.workspace()
    learner = workspace.learner("detectors" if query.state == "doubtful" else None)
    found = search(learner, workspace.project.history.ledger(), query)
    return found._asdict() | {"are_chances": bool(found.terms) and learner.calibrated}


def tiles(asked: Photos, person: Person) -> list[dict[str, Any]]:
    workspace = state.workspace()
    ledger, learner = workspace.project.history.ledger(), workspace.learner()
    guesses, collection = automatic_keywords(learner, ledger, photos=asked.photos), learner.collection
    if asked.doubts:
        for photo, ranked in zip(asked.photos, suggestions(learner, ledger, asked.photos), strict=False):
            lacking = (item for item in ranked if item.confident and ledger.answer(photo, item.keyword) is False)
            guesses.setdefault(photo, {item.keyword: item.probability for item in lacking})
    return [
        {
            "photo": photo,
            "path": collection.paths[collection.row[photo]],
            "keywords": sorted(ledger.keywords_of(photo)),
            "guesses": list(guesses.get(photo, ())),
            "is_labelled": photo in ledger.labels,
            "is_simulated": ledger.source(photo) == "simulated",
        }
        for photo in asked.photos
        if photo in collection.row
    ]


def detail(asked: Photos, person: Person) -> list[dict[str, Any]]:
    workspace = state.workspace()
    ledger, known = workspace.project.history.ledger(), tiles(asked, person)
    ranked = suggestions(workspace.learner(), ledger, [tile["photo"] for tile in known])
    return [
        tile
        | {
            "suggestions": [item._asdict() for item in suggested],
            "history": [
                {"keywords": sorted(entry.keywords)}
                | {name: getattr(entry, name) for name in ("who", "at", "kind", "reason", "round", "source")}
                for entry in review.history(ledger, tile["photo"])
            ],
        }
        for tile, suggested in zip(known, ranked, strict=True)
    ]


def sweep(asked: Sweep, person: Person) -> dict[str, Any]:
    workspace = state.workspace()
    ledger = workspace.project.history.ledger()
    keyword = ledger.vocabulary.find(asked.keyword) or asked.keyword
    grid = next_grid(workspace.learner("detectors"), ledger, keyword, asked.earlier)
    return grid._asdict() | {
        "keyword": keyword,
        "found": ledger.counts[keyword],
        "unasked": len(unasked(ledger, keyword)),
    }


def change(asked: Change, person: Person) -> dict[str, Any]:
    project = state.workspace().project
    if asked.project != project.settings.read().identity:
        raise AnnotatorError("Another project is open now, so nothing was saved. Reload the page.")
    if asked.edit:
        editing.store(project, person.name, asked.edit)
    elif asked.undo:
        editing.take_back(project, person.name, asked.undo)
    elif not person.is_owner:
        raise AnnotatorError("Only the project's owner chooses the targets.")
    else:
        change_settings(project, targets="chosen", target_photos=asked.targets or [])
    ledger = project.history.ledger()
    return {"keywords": _meanings(ledger), "late_keyword": late_keyword(ledger, person.name)}


def _meanings(ledger: Ledger) -> list[tuple[str, str]]:
    listed = ledger.vocabulary.listed()
    return [(name, listed.get(name, "")) for name in ledger.counts]
