"""The conditions that a photo must meet to be found at all."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import assert_never

import numpy as np

from annotator.arrays import Floats, Indices, among, indices, without
from annotator.errors import AnnotatorError
from annotator.file_names import folded
from annotator.workflow.history import review, team
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.confusion import photos_behind

_EPOCH = date(1970, 1, 1)
_DAY_SECONDS = 86_400


class PhotoState(StrEnum):
    ANY = ""
    LABELLED = "labelled"
    UNLABELLED = "unlabelled"
    PARTIAL = "partial"
    WITHOUT_KEYWORDS = "without-keywords"
    SKIPPED = "skipped"
    DISPUTED = "disputed"
    DOUBTFUL = "doubtful"


@dataclass(frozen=True, kw_only=True)
class Filters:
    state: PhotoState = PhotoState.ANY
    folder: str = ""
    who: str = ""
    said: str = ""
    taken_for: str = ""
    """A cell of a confusion matrix: people's class, and the model's."""
    name: str = ""
    """A part of the file's name."""
    since: date | None = None
    until: date | None = None
    """The first and the last day on which it may have been taken."""


def filtered(snapshot: Snapshot, filters: Filters) -> Indices:
    """The rows of the present photos that pass every filter."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    rows = _in_state(snapshot, filters.state)
    if filters.folder:
        rows = among(rows, in_folder(collection, filters.folder))
    if filters.said or filters.taken_for:
        rows = among(rows, photos_behind(snapshot, filters.said, filters.taken_for))
    if filters.who:
        answered = team.answers(ledger).where("who", filters.who).numbers("photo").tolist()
        rows = among(rows, collection.rows(answered))
    if part := folded(filters.name.strip()):
        rows = indices(row for row in rows if part in folded(collection.paths[row].rpartition("/")[2]))
    return _taken_between(collection, rows, filters.since, filters.until)


def in_folder(collection: Collection, folder: str) -> Indices:
    """The rows of a folder's photos. An old address may name one that is gone."""
    rows = collection.in_folder(folder)
    if not len(rows):
        raise AnnotatorError(f"The folder {folder!r} has no photos any more. Choose another, or “All folders”.")
    return rows


def day_numbers(taken: Floats) -> Floats:
    """The days since 1970 by the camera's clock; NaN for a photo with no date."""
    return np.floor(taken / _DAY_SECONDS)


def _in_state(snapshot: Snapshot, state: PhotoState) -> Indices:
    """The rows of the present photos in a state: by path, but the doubtful ones by their doubt."""
    collection = snapshot.collection
    ledger = snapshot.ledger

    def by_path(photos: Iterable[int]) -> Indices:
        return among(collection.by_path, collection.rows(photos))

    match state:
        case PhotoState.ANY:
            return collection.by_path
        case PhotoState.LABELLED:
            return by_path(ledger.labels)
        case PhotoState.UNLABELLED:
            return without(collection.by_path, collection.rows(ledger.labels))
        case PhotoState.PARTIAL:
            return by_path(ledger.partial)
        case PhotoState.WITHOUT_KEYWORDS:
            keyworded = filter(ledger.keywords_of, ledger.photos)
            return without(collection.by_path, collection.rows(keyworded))
        case PhotoState.SKIPPED:
            return by_path(ledger.skipped)
        case PhotoState.DISPUTED:
            return by_path(team.disputed(ledger))
        case PhotoState.DOUBTFUL:
            return among(collection.rows(review.doubtful(snapshot)), collection.present)
        case unknown:
            assert_never(unknown)


def _taken_between(collection: Collection, rows: Indices, since: date | None, until: date | None) -> Indices:
    """Both days count. A photo with no date lies in no range."""
    if not since and not until:
        return rows
    first = (since or date.min) - _EPOCH
    last = (until or date.max) - _EPOCH
    if first > last:
        raise AnnotatorError(f"The range of dates ends on {until}, before it begins on {since}.")
    days = day_numbers(collection.taken[rows])
    return rows[(days >= first.days) & (days <= last.days)]
