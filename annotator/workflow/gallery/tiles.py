"""What the Gallery shows of a photo: small in the grid, and large in the editor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotator.project import Project
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.history import conflicts, team
from annotator.workflow.learning.guessing import guessed, guesses_at_once
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.suggestions import Suggestion, scored, suggester, suggestions
from annotator.workflow.vocabulary.classes import Classes, choices, classes_of


@dataclass(frozen=True)
class Tile:
    photo: int
    path: str
    taken: str | None
    """The day and time by the camera's clock."""
    keywords: list[str]
    """All that people have said yes to."""
    guesses: list[str]
    is_labelled: bool
    is_simulated: bool
    version: int
    """Of the ledger: the base of an answer that is given on the strength of this."""


@dataclass(frozen=True)
class HistoryLine:
    """One entry about a photo, with the names that its author saw."""

    who: str
    at: float
    kind: EntryKind
    keywords: list[str]
    reason: str
    round: int | None
    source: Source
    is_undone: bool
    not_applied: list[str]
    """The keywords on which another answer stands instead."""
    is_waiting: bool
    """Whether it waits in Review."""


@dataclass(frozen=True)
class Detail(Tile):
    suggestions: list[Suggestion]
    classes: Classes
    history: list[HistoryLine]
    """Newest first."""
    once_named: list[str]
    """Today's keywords that some answer about it has named."""
    sides: list[conflicts.Side]
    """Empty, unless the photo waits for the owner's word."""


def tiles(snapshot: Snapshot, photos: Sequence[int], with_doubts: bool = False) -> list[Tile]:
    """The tiles of those that are indexed. `with_doubts`, a label gets the confident guesses that it lacks."""
    plain = without_guesses(snapshot, photos)
    indexed = [tile.photo for tile in plain]
    found = guessed(snapshot, snapshot.collection.rows(indexed), guesses_at_once(snapshot))
    guesses = {photo: list(keywords) for photo, keywords in found.by_photo.items()}
    if with_doubts:
        guesses = guesses | _doubts(snapshot, [photo for photo in indexed if photo in snapshot.ledger.labels])
    return [replace(tile, guesses=guesses.get(tile.photo, [])) for tile in plain]


def without_guesses(snapshot: Snapshot, photos: Sequence[int]) -> list[Tile]:
    """The tiles as far as they need no model."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    return [
        Tile(
            photo=photo,
            path=collection.paths[collection.row[photo]],
            taken=_day_and_time(collection.taken[collection.row[photo]]),
            keywords=sorted(ledger.keywords_of(photo)),
            guesses=[],
            is_labelled=photo in ledger.labels,
            is_simulated=ledger.source(photo) == Source.SIMULATED,
            version=ledger.version,
        )
        for photo in photos
        if photo in collection.row
    ]


def details(project: Project, snapshot: Snapshot, photos: Sequence[int]) -> list[Detail]:
    ledger = snapshot.ledger
    shown = tiles(snapshot, photos)
    scores = scored(suggester(snapshot)[0], snapshot.collection, photos)
    disputed = set(team.disputed(ledger))
    made = []
    for tile in shown:
        answers = [entry for entry in ledger.entries_of(tile.photo) if entry.kind.is_answer]
        detail = Detail(
            **vars(tile),
            suggestions=choices(ledger, scores, tile.photo),
            classes=classes_of(ledger),
            history=_history(project, ledger, tile.photo),
            once_named=sorted({keyword for entry in answers for keyword in entry.keywords}),
            sides=conflicts.sides(ledger, tile.photo) if tile.photo in disputed else [],
        )
        made.append(detail)
    return made


def _day_and_time(seconds: float) -> str | None:
    if np.isnan(seconds):
        return None
    return str(np.datetime64(int(seconds // 60), "m")).replace("T", " ")


def _doubts(snapshot: Snapshot, photos: list[int]) -> dict[int, list[str]]:
    """For each photo, the keywords that the model is confident of and that a person has said no to."""
    ledger = snapshot.ledger
    never = snapshot.never_guessed()
    doubts = {}
    for photo, ranked in zip(photos, suggestions(snapshot, photos), strict=True):
        confident = (suggestion.keyword for suggestion in ranked if suggestion.confident)
        doubts[photo] = [
            keyword for keyword in confident if keyword not in never and ledger.answer(photo, keyword) is False
        ]
    return doubts


def _history(project: Project, ledger: Ledger, photo: int) -> list[HistoryLine]:
    """A reference is nobody's answer, so it is left out."""
    entries = project.history.as_given(ledger, [photo])
    return [_line(ledger, entry) for entry in reversed(entries) if not entry.kind.is_reference]


def _line(ledger: Ledger, entry: Entry) -> HistoryLine:
    def stands(keyword: str) -> bool:
        today = ledger.vocabulary.find(keyword, former_too=True) or keyword
        return ledger.answer(entry.photo, today) == entry.says(keyword)

    return HistoryLine(
        who=entry.who,
        at=entry.at,
        kind=entry.kind,
        keywords=sorted(entry.keywords),
        reason=entry.reason,
        round=entry.round,
        source=entry.source,
        is_undone=ledger.timeline.is_undone(entry.moment),
        not_applied=sorted(keyword for keyword in entry.yields if not stands(keyword)),
        is_waiting=any(late.moment == entry.moment for late in ledger.conflicts.get(entry.photo, ())),
    )
