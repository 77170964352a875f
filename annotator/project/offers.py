"""The photos picked for each round, kept so that a restart goes on where it stopped."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import attrgetter, not_

from annotator.project.database import Database
from annotator.project.kinds import EntryKind, Reason, StrategyName, stored_reason
from annotator.project.ledger import Ledger


@dataclass(frozen=True, slots=True)
class Offer:
    """One photo of a round."""

    round: int
    photo: int
    reason: Reason | StrategyName
    resembles: list[int]
    readers: int = 1
    """How many people should label it; 0 once it is withdrawn."""
    id: int | None = None


class OfferList(tuple[Offer, ...]):
    """Offers, oldest first. A year's work makes tens of thousands, so what a request asks of them is looked up."""

    @cached_property
    def latest(self) -> dict[int, Offer]:
        """By photo."""
        return {offer.photo: offer for offer in self}

    @cached_property
    def by_round(self) -> dict[int, list[Offer]]:
        rounds = defaultdict(list)
        for offer in self:
            rounds[offer.round].append(offer)
        return dict(rounds)

    @cached_property
    def read_twice(self) -> list[Offer]:
        return [offer for offer in self if offer.readers > 1]

    def standing(self, answered: Container[int]) -> list[Offer]:
        """The offers that are not withdrawn, but for those of some photos."""
        return list(compress(self._standing, map(not_, map(answered.__contains__, self._standing_photos))))

    def has(self, photo: int, reason: Reason | StrategyName) -> bool:
        """Whether a photo was ever offered for this reason."""
        latest = self.latest.get(photo)
        if latest is None:
            return False
        return latest.reason == reason or any(offer.photo == photo and offer.reason == reason for offer in self)

    @cached_property
    def _standing(self) -> list[Offer]:
        return [offer for offer in self if offer.readers]

    @cached_property
    def _standing_photos(self) -> list[int]:
        return [offer.photo for offer in self._standing]


def unanswered(offers: OfferList, ledger: Ledger) -> list[Offer]:
    """The offers that still wait for a label: their first or, for a check, one that answers every keyword."""
    waiting = [offer for offer in offers.standing(ledger.labels) if offer.photo not in ledger.skipped]
    for offer in offers.by_round[offers[-1].round] if offers else ():
        is_checked_again = offer.reason == Reason.AUDIT and offer.readers and offer.photo in ledger.labels
        if is_checked_again and ledger.open_keywords(offer.photo):
            waiting += [offer] if ledger.entries_of(offer.photo)[-1].kind != EntryKind.SKIP else []
    return [offer for offer in waiting if offer.photo not in ledger.test_photos]


class Offers:
    """The table of offers. Only the app writes it, so what was read is kept until then, or until the file changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known = OfferList()
        self._known_at = 0
        self._unread_from: int | None = 0
        """The lowest id that was written since the last reading."""

    def all(self) -> OfferList:
        with self._database.lock:
            changes = self._database.outside_changes()
            first = self._unread_from if self._known_at == changes else 0
            if first is not None:
                unchanged = self._known[: bisect_left(self._known, first, key=attrgetter("id"))]
                self._known = OfferList((*unchanged, *self._read(first)))
                self._known_at = changes
                self._unread_from = None
            return self._known

    def add(self, offers: Iterable[Offer]) -> None:
        rows = [
            (offer.round, offer.photo, offer.reason, json.dumps(offer.resembles), offer.readers) for offer in offers
        ]
        with self._database.transaction():
            [(last,)] = self._database.query("SELECT coalesce(max(id), 0) FROM offers")
            self._write("INSERT INTO offers VALUES (NULL, ?, ?, ?, ?, ?)", rows, last + 1)

    def withdraw(self, offers: Iterable[Offer]) -> None:
        """They are no longer handed out, but an answer that is on its way still counts."""
        ids = [offer.id or 0 for offer in offers]
        if ids:
            self._write("UPDATE offers SET readers = 0 WHERE id = ?", [(each,) for each in ids], min(ids))

    def clear(self) -> None:
        self._write("DELETE FROM offers", [()], 0)

    def _read(self, first: int) -> list[Offer]:
        select = "SELECT round, photo, reason, resembles, readers, id FROM offers WHERE id >= ? ORDER BY id"
        return [
            Offer(number, photo, stored_reason(reason), json.loads(resembles), readers, row_id)
            for number, photo, reason, resembles, readers, row_id in self._database.query(select, first)
        ]

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]], first: int) -> None:
        with self._database.transaction() as connection:
            self._unread_from = first if self._unread_from is None else min(first, self._unread_from)
            connection.executemany(statement, rows)
