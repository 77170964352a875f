"""Who has labelled what, and how far they agree."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from annotator.evaluation.agreement import krippendorff_alpha
from annotator.project.entry_views import Entries
from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Ledger
from annotator.sources import Source


class Contribution(NamedTuple):
    """One person's work."""

    who: str
    labels: int
    partial: int
    seconds: float | None
    """The median for one photo on the Label page."""
    latest: float


class Agreement(NamedTuple):
    """How far people agree on one keyword, among the photos that several of them labelled."""

    keyword: str
    alpha: float | None
    given: int
    """Photos that at least one of their readers gave it to."""
    in_dispute: int
    """Those of them on which the readers differ, and which the owner has not settled."""


def answers(ledger: Ledger) -> Entries:
    """The answers that people gave in the app."""
    by_people = ledger.entries.where("source", Source.HUMAN).where_not("reason", Reason.IMPORT, Reason.COPY)
    return by_people.where("kind", *(kind for kind in EntryKind if kind.is_answer))


@lru_cache(maxsize=1)
def contributions(ledger: Ledger) -> list[Contribution]:
    """Each person's work, the most labels first."""
    entries = answers(ledger)
    found = [_contribution(who, entries.where("who", who)) for who in sorted(entries.texts("who"))]
    return sorted(found, key=lambda contribution: -contribution.labels)


@lru_cache(maxsize=1)
def read_twice(ledger: Ledger) -> Mapping[int, list[frozenset[str]]]:
    """The photos that several people labelled without seeing each other's answer, with their labels."""
    found = {}
    for photo in _labelled_by_several(ledger):
        readings = ledger.readings(photo)
        if len(readings) > 1:
            found[photo] = [entry.keywords for entry in readings.values()]
    return found


def agreement(ledger: Ledger) -> list[Agreement]:
    """The agreement on each keyword, lowest first. Settling a dispute does not raise alpha."""
    labels_by_photo = read_twice(ledger)
    is_unsettled = np.array([not _is_settled(ledger, photo) for photo in labels_by_photo])
    readers = np.array([len(labels) for labels in labels_by_photo.values()])
    votes = defaultdict(list)
    """For each keyword, the place of a photo each time that a reader gave it."""
    for place, labels in enumerate(labels_by_photo.values()):
        for keyword in chain.from_iterable(labels):
            votes[keyword].append(place)
    rows = []
    for keyword in sorted(votes):
        yes = np.bincount(votes[keyword], minlength=len(readers))
        alpha = krippendorff_alpha(np.column_stack([yes, readers - yes]))
        is_given = yes > 0
        is_disputed = is_given & (yes < readers) & is_unsettled
        rows.append(Agreement(keyword, alpha, int(is_given.sum()), int(is_disputed.sum())))
    return sorted(rows, key=lambda row: 1 if row.alpha is None else row.alpha)


def disputed(ledger: Ledger) -> list[int]:
    """The photos that wait for the owner's word: their readers differ, answers clash, or they have two classes."""
    differing = (photo for photo, labels in read_twice(ledger).items() if len(set(labels)) > 1)
    unsettled = {photo for photo in differing if not _is_settled(ledger, photo)}
    return sorted(unsettled | ledger.conflicts.keys() | ledger.doubled.keys())


def _labelled_by_several(ledger: Ledger) -> list[int]:
    labels = ledger.entries.where("kind", EntryKind.COMPLETE)
    people = labels.texts("who")
    if len(people) < 2:
        return []
    photos = [np.flatnonzero(np.bincount(labels.where("who", who).numbers("photo"))) for who in people]
    return np.flatnonzero(np.bincount(np.concatenate(photos)) > 1).tolist()


def _is_settled(ledger: Ledger, photo: int) -> bool:
    last_reading = max(ledger.readings(photo).values(), key=lambda entry: entry.moment)
    return any(label.settles(last_reading) for label in ledger.answers[photo])


def _contribution(who: str, entries: Entries) -> Contribution:
    labels = entries.where("kind", EntryKind.COMPLETE)
    seconds = labels.numbers("seconds")
    timed = seconds[seconds > 0]
    return Contribution(
        who,
        labels=len(np.unique(labels.numbers("photo"))),
        partial=len(entries) - len(labels),
        seconds=float(np.median(timed)) if len(timed) else None,
        latest=entries[-1].at,
    )
