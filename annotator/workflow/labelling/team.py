"""Who has labelled what, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from statistics import median
from typing import NamedTuple

import numpy as np

from annotator.evaluation.agreement import krippendorff_alpha
from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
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


def answers(ledger: Ledger) -> Iterator[Entry]:
    """The answers that people gave in the app."""
    for entry in ledger.entries:
        if entry.kind.is_answer and entry.source == Source.HUMAN and entry.reason not in (Reason.IMPORT, Reason.COPY):
            yield entry


def contributions(ledger: Ledger) -> list[Contribution]:
    """Each person's work, the most labels first."""
    by_person = defaultdict(list)
    for entry in answers(ledger):
        by_person[entry.who].append(entry)
    found = [_contribution(who, entries) for who, entries in by_person.items()]
    return sorted(found, key=lambda contribution: -contribution.labels)


def read_twice(ledger: Ledger) -> dict[int, list[frozenset[str]]]:
    """The photos that several people labelled without seeing each other's answer, with their labels."""
    found = {}
    for photo, labels in ledger.answers.items():
        readings = ledger.readings(photo) if len(labels) > 1 else {}
        if len(readings) > 1:
            found[photo] = [entry.keywords for entry in readings.values()]
    return found


def agreement(ledger: Ledger) -> list[Agreement]:
    """The agreement on each keyword, lowest first. Settling a dispute does not raise alpha."""
    labels_by_photo = read_twice(ledger)
    units = list(labels_by_photo.values())
    is_unsettled = np.array([not _is_settled(ledger, photo) for photo in labels_by_photo])
    readers = np.array([len(labels) for labels in units])
    votes = [Counter(chain.from_iterable(labels)) for labels in units]
    rows = []
    for keyword in sorted(set(chain.from_iterable(votes))):
        yes = np.array([vote[keyword] for vote in votes])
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


def _is_settled(ledger: Ledger, photo: int) -> bool:
    last_reading = max(ledger.readings(photo).values(), key=lambda entry: entry.moment)
    return any(label.settles(last_reading) for label in ledger.answers[photo])


def _contribution(who: str, entries: list[Entry]) -> Contribution:
    labelled = {entry.photo for entry in entries if entry.kind == EntryKind.COMPLETE}
    partial = sum(entry.kind != EntryKind.COMPLETE for entry in entries)
    times = [entry.seconds for entry in entries if entry.seconds and entry.kind == EntryKind.COMPLETE]
    return Contribution(who, len(labelled), partial, median(times) if times else None, entries[-1].at)
