"""The photos picked for each round, kept so that a restart goes on where it stopped."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.project.database import Database
from annotator.project.kinds import Reason, StrategyName, stored_reason


@dataclass(frozen=True)
class Offer:
    """One photo of a round."""

    round: int
    photo: int
    reason: Reason | StrategyName
    resembles: list[int]
    readers: int = 1
    """How many people should label it; 0 once it is withdrawn."""
    id: int | None = None


class Offers:
    """The table of offers. Only the app writes it, so what was read is kept until then, or until the file changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[Offer, ...] | None = None
        self._known_at = 0

    def all(self) -> tuple[Offer, ...]:
        with self._database.lock:
            changes = self._database.outside_changes()
            if self._known is None or self._known_at != changes:
                self._known_at = changes
                rows = self._database.query("SELECT round, photo, reason, resembles, readers, id FROM offers")
                self._known = tuple(
                    Offer(number, photo, stored_reason(reason), json.loads(resembles), readers, row_id)
                    for number, photo, reason, resembles, readers, row_id in rows
                )
            return self._known

    def add(self, offers: Iterable[Offer]) -> None:
        rows = [
            (offer.round, offer.photo, offer.reason, json.dumps(offer.resembles), offer.readers) for offer in offers
        ]
        self._write("INSERT INTO offers VALUES (NULL, ?, ?, ?, ?, ?)", rows)

    def withdraw(self, offers: Iterable[Offer]) -> None:
        """They are no longer handed out, but an answer that is on its way still counts."""
        self._write("UPDATE offers SET readers = 0 WHERE id = ?", [(offer.id,) for offer in offers])

    def clear(self) -> None:
        self._write("DELETE FROM offers", [()])

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._database.transaction() as connection:
            self._known = None
            connection.executemany(statement, rows)
