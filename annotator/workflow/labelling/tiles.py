"""What the Gallery shows of a photo: small in the grid, and large in the editor."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry
from annotator.sources import Source
from annotator.workflow.labelling import review
from annotator.workflow.learning.predictions import Suggestion, automatic_keywords, suggestions
from annotator.workflow.learning.snapshot import Snapshot


@dataclass(frozen=True)
class Tile:
    photo: int
    path: str
    keywords: list[str]
    """All that people have said yes to."""
    guesses: list[str]
    is_labelled: bool
    is_simulated: bool


@dataclass(frozen=True)
class HistoryLine:
    """One entry about a photo."""

    who: str
    at: float
    kind: EntryKind
    keywords: list[str]
    reason: str
    round: int | None
    source: Source


@dataclass(frozen=True)
class Detail(Tile):
    suggestions: list[Suggestion]
    history: list[HistoryLine]


def tiles(snapshot: Snapshot, photos: Sequence[int], with_doubts: bool = False) -> list[Tile]:
    """The tiles of those that are indexed. `with_doubts`, a label gets the confident guesses that it lacks."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    indexed = [photo for photo in photos if photo in collection.row]
    guesses = {photo: list(found) for photo, found in automatic_keywords(snapshot, photos=indexed).items()}
    if with_doubts:
        guesses = _doubts(snapshot, indexed) | guesses
    return [
        Tile(
            photo=photo,
            path=collection.paths[collection.row[photo]],
            keywords=sorted(ledger.keywords_of(photo)),
            guesses=guesses.get(photo, []),
            is_labelled=photo in ledger.labels,
            is_simulated=ledger.source(photo) == Source.SIMULATED,
        )
        for photo in indexed
    ]


def details(snapshot: Snapshot, photos: Sequence[int]) -> list[Detail]:
    shown = tiles(snapshot, photos)
    ranked = suggestions(snapshot.learner(), snapshot.ledger, [tile.photo for tile in shown])
    made = []
    for tile, suggested in zip(shown, ranked, strict=True):
        history = [_line(entry) for entry in review.history(snapshot.ledger, tile.photo)]
        made.append(Detail(**vars(tile), suggestions=suggested, history=history))
    return made


def _doubts(snapshot: Snapshot, photos: list[int]) -> dict[int, list[str]]:
    """For each photo, the keywords that the model is confident of and that a person has said no to."""
    ledger = snapshot.ledger
    doubts = {}
    for photo, ranked in zip(photos, suggestions(snapshot.learner(), ledger, photos), strict=True):
        confident = (suggestion.keyword for suggestion in ranked if suggestion.confident)
        doubts[photo] = [keyword for keyword in confident if not ledger.answer(photo, keyword)]
    return doubts


def _line(entry: Entry) -> HistoryLine:
    return HistoryLine(entry.who, entry.at, entry.kind, sorted(entry.keywords), entry.reason, entry.round, entry.source)
