"""The shots around a photo, and one answer for those of its burst."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from annotator.arrays import Indices, indices
from annotator.project.kinds import Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.rounds.offering import is_for_second_reader, open_offers

GAP_SECONDS = 10
"""Between two shots of a burst."""
MOST_SHOTS = 10
"""No more are covered than can be shown."""
_ON_EACH_SIDE = 2
_CHECKS = (Reason.CHECK, Reason.AUDIT)


class Apart(StrEnum):
    """Why a shot shares no answer with its burst."""

    CHECK = auto()
    """Or a second reading."""
    ANSWERED = auto()
    SET_ASIDE = auto()


@dataclass(frozen=True)
class Frame:
    """A photo, or one of its neighbours."""

    photo: int
    taken: float | None
    """Seconds since 1970, with the camera's clock read as UTC."""
    can_cover: bool
    """Whether the photo's answer may be given for this shot too."""
    is_covered: bool
    """Whether it was, so that a correction follows."""
    apart: Apart | None
    """Why not, if it is of the burst. The photo's own frame has it if its answer can cover none."""


class ShotOrder:
    """The photos of each folder by their time, or else by name. Two cameras' folders are never mixed."""

    def __init__(self, collection: Collection) -> None:
        rows = collection.by_path
        numbers: dict[str, int] = {}
        names = (collection.paths[row].rpartition("/")[0] for row in rows.tolist())
        folders = indices(numbers.setdefault(name, len(numbers)) for name in names)
        order = np.lexsort((collection.taken[rows], folders))
        self._rows = rows[order]
        self._folders = folders[order]
        self._places = np.full(len(collection.ids), -1)
        self._places[self._rows] = np.arange(len(rows))
        is_close = np.diff(collection.taken[self._rows]) <= GAP_SECONDS
        self._bursts = np.append(0, np.cumsum(~is_close))

    def around(self, row: int) -> tuple[Indices, Indices]:
        """The rows of a photo with its neighbours, in order, and those of them that are its burst."""
        place = self._places[row]
        if place < 0:
            return indices([row]), indices([row])
        near = np.arange(max(0, place - MOST_SHOTS), min(len(self._rows), place + MOST_SHOTS))
        near = near[self._folders[near] == self._folders[place]]
        burst = near[self._bursts[near] == self._bursts[place]]
        burst = burst[np.argsort(abs(burst - place), kind="stable")[:MOST_SHOTS]]
        shown = np.union1d(burst, near[abs(near - place) <= _ON_EACH_SIDE])
        return self._rows[shown], self._rows[burst]


def frames(snapshot: Snapshot, offer: Offer) -> list[Frame]:
    """An offer's photo among its neighbours. A check or a second reading is answered by itself."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    shot_order = snapshot.results.kept(ShotOrder, None, lambda: ShotOrder(collection))
    shown, burst = shot_order.around(collection.row[offer.photo])
    shots = set(collection.photos(burst)) - {offer.photo}
    is_alone = offer.reason in _CHECKS or is_for_second_reader(ledger, offer)
    drawn = _drawn(snapshot) if shots else set()
    apart = {offer.photo: Apart.CHECK} if is_alone else {shot: _why_apart(ledger, shot, drawn) for shot in shots}
    return [
        Frame(
            photo=photo,
            taken=None if np.isnan(taken) else taken,
            can_cover=photo in apart and not apart[photo],
            is_covered=photo in shots and _follows(ledger, photo, offer.photo),
            apart=apart.get(photo),
        )
        for photo, taken in zip(collection.photos(shown), collection.taken[shown].tolist(), strict=True)
    ]


def _why_apart(ledger: Ledger, shot: int, drawn: Container[int]) -> Apart | None:
    if not _is_open(ledger, shot):
        return Apart.ANSWERED if ledger.is_complete(shot) else Apart.SET_ASIDE
    return Apart.CHECK if shot in drawn else None


def _drawn(snapshot: Snapshot) -> set[int]:
    """The photos that were drawn at random, which somebody must look at one by one."""
    offered = {offer.photo for offer in open_offers(snapshot) if offer.reason in _CHECKS}
    return offered.union(*(draw.photos for draw in snapshot.draws))


def shots_to_label(snapshot: Snapshot, photo: int, asked: Container[int]) -> list[int]:
    """Those of the shots `asked` for that a photo's label may cover, and those that an earlier one did cover."""
    offer = snapshot.offers.latest.get(photo)
    if offer is None or photo not in snapshot.collection.row:
        return []
    around = frames(snapshot, offer)
    return [frame.photo for frame in around if frame.is_covered or (frame.can_cover and frame.photo in asked)]


def copies(ledger: Ledger, label: Entry, shots: Iterable[int]) -> list[Entry]:
    """A label for other shots. On each, it is about only the keywords that nobody else has answered there."""
    asked = label.scope or label.keywords.union(ledger.counts)
    made = []
    for shot in shots:
        if _follows(ledger, shot, label.photo):
            earlier = ledger.entries_of(shot)[-1].scope
            answered = set() if earlier is None else ledger.counts.keys() - earlier - ledger.open_keywords(shot)
        elif _is_open(ledger, shot):
            answered = set(ledger.partial.get(shot, ()))
        else:
            continue
        scope = asked - answered if answered else label.scope
        made.append(Entry(shot, keywords=label.keywords - answered, reason=Reason.BURST, scope=scope))
    return made


def _is_open(ledger: Ledger, shot: int) -> bool:
    is_set_aside = shot in ledger.skipped or shot in ledger.test_photos or shot in ledger.conflicts
    return not is_set_aside and not ledger.is_complete(shot)


def _follows(ledger: Ledger, shot: int, photo: int) -> bool:
    """Whether the last word on a shot is a copy of the last word on the photo."""
    if shot not in ledger.labels or photo not in ledger.labels:
        return False
    last = ledger.entries_of(shot)[-1]
    source = ledger.entries_of(photo)[-1]
    return last.reason == Reason.BURST != source.reason and last.moment == source.moment
