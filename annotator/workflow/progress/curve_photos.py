"""The part that each labelled photo plays in the learning curves."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.project.kinds import Reason
from annotator.project.offers import unanswered
from annotator.workflow.learning.snapshot import Snapshot

_UNCOMPARED = (Reason.TEACH, Reason.DOUBTS, Reason.BURST)
"""These labels do not try to teach the model the whole collection, so they count for neither side."""
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class CurvePhotos:
    """The indexed photos that the curves rest on. Those of the round under way are not among them."""

    given: list[int]
    """Labelled outside the rounds."""
    selected: list[int]
    checks: list[int]
    """Like `selected`, in the order of their rounds."""
    round_ends: dict[int, int]
    """How many of `selected` there were after each finished round."""


def curve_photos(snapshot: Snapshot) -> CurvePhotos:
    ledger = snapshot.ledger
    row = snapshot.collection.row
    test_photos = ledger.test_photos
    firsts = [answers[0] for answers in ledger.answers.values()]
    finished = _finished_rounds(snapshot, {first.round for first in firsts if first.round})
    last = max(finished, default=0)
    given = []
    selected = []
    checks = []
    for first in sorted(firsts, key=lambda first: (first.round or 0, first.photo)):
        if first.photo not in row or first.photo in test_photos or first.reason in _UNCOMPARED:
            continue
        if not first.round:
            given.append(first.photo)
        elif first.round > last:
            break
        elif first.reason == Reason.CHECK:
            checks.append(first.photo)
        else:
            selected.append(first)
    rounds = [first.round or 0 for first in selected]
    ends = {number: bisect_right(rounds, number) for number in sorted(finished.intersection(rounds))}
    return CurvePhotos(given, [first.photo for first in selected], checks, ends)


def stable_sample(photos: Iterable[int], most: int) -> list[int]:
    """At most this many of the photos, sorted and spread evenly over their ids. One more photo seldom changes it."""
    return sorted(heapq.nsmallest(most, photos, key=lambda photo: photo * _GOLDEN_RATIO % 1))


def _finished_rounds(snapshot: Snapshot, started: set[int]) -> set[int]:
    """The rounds that count as done. With several people at work, a few stragglers do not hold one up."""
    waiting = {offer.round for offer in unanswered(snapshot.offers, snapshot.ledger)}
    return {number for number in started if number not in waiting or number + 1 in started}
