"""The draws of random checks, each with what was claimed for its photos before anybody answered them."""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache

from annotator.project.database import Database


@dataclass(frozen=True, kw_only=True)
class StoredDraw:
    """Photos and keywords are ids. The fields stand in project files, so their names and meanings never change."""

    version: int
    """Of the ledger."""
    basis: str
    """Stands for the settings that decide what is guessed."""
    after: int
    through: int
    """It was drawn among the photos with ids after the one and up to the other."""
    population: int
    """How many of those were present."""
    photos: list[int] = field(default_factory=list)
    """None, where it only notes that people had answered everything."""
    weights: list[float] = field(default_factory=list)
    claimed: list[list[int]] = field(default_factory=list)
    sure: list[list[int]] = field(default_factory=list)
    heaviest: float = 1
    believed: float = 0
    """These five are those of `selection.checks.Draw`."""


class Draws:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> tuple[StoredDraw, ...]:
        """Oldest first."""
        return tuple(_parsed(text) for (text,) in self._database.query("SELECT batch FROM checks ORDER BY id"))

    def add(self, draw: StoredDraw) -> None:
        with self._database.transaction():
            self._database.query("INSERT INTO checks VALUES (NULL, ?)", json.dumps(asdict(draw)))

    def clear(self) -> None:
        self._database.query("DELETE FROM checks")


@lru_cache(maxsize=1000)
def _parsed(text: str) -> StoredDraw:
    return StoredDraw(**json.loads(text))
