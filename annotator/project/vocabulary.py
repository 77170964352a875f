"""What each stored keyword id is called today."""

import copy
from collections.abc import Iterable
from typing import Self

from annotator.keywords import key


class Vocabulary:
    """Labels hold ids, so a rename never touches them. Ids whose names share a key are one keyword: that is a merge."""

    def __init__(self) -> None:
        self._first_spelling: dict[int, str] = {}
        self._created: dict[int, float] = {}
        self._names: dict[int, str | None] = {}
        self._ids: dict[str, tuple[int, ...]] = {}
        self._former: dict[str, int] = {}
        self._meanings: dict[int, str] = {}

    def extended(self, created: Iterable[tuple[int, str, float]]) -> Self:
        """A copy to go on with, so that readers of this one are not disturbed."""
        other = copy.copy(self)
        vars(other).update({name: dict(table) for name, table in vars(self).items()})
        for keyword, spelling, at in created:
            other._first_spelling[keyword], other._created[keyword] = spelling, at
        return other

    @property
    def last_id(self) -> int:
        return max(self._first_spelling, default=0)

    def edit(self, keyword: int, name: str | None, meaning: str | None) -> None:
        if old := self._names.get(keyword, self._first_spelling[keyword]):
            self._former[key(old)] = keyword
            self._ids[key(old)] = tuple(other for other in self._ids.get(key(old), ()) if other != keyword)
        self._give(keyword, name)
        self._names.update(dict.fromkeys(self.ids(name or ""), name))  # merged ids share one spelling
        self._meanings[keyword] = self._meanings.get(keyword, "") if meaning is None else meaning

    def name(self, keyword: int) -> str | None:
        """None for a deleted keyword."""
        if keyword not in self._names:
            self._give(keyword, self._first_spelling[keyword])
        return self._names[keyword]

    def ids(self, name: str) -> tuple[int, ...]:
        return self._ids.get(key(name), ())

    def find(self, name: str, former_too: bool = False) -> str | None:
        """Today's spelling of a name, or of the keyword that once had it."""
        if ids := self.ids(name):
            return self._names[ids[0]]
        return self._names[self._former[key(name)]] if former_too and key(name) in self._former else None

    def created_at(self, name: str) -> float:
        return min((self._created[keyword] for keyword in self.ids(name)), default=0.0)

    def former_names(self, name: str) -> list[str]:
        """The keys that this keyword once had, and that no other has now."""
        ids = self.ids(name)
        return [former for former, keyword in self._former.items() if keyword in ids and not self._ids.get(former)]

    def listed(self) -> dict[str, str]:
        """The keywords that exist even when no photo has them, with their meanings."""
        listed: dict[str, str] = {}
        for keyword, meaning in self._meanings.items():
            if name := self._names[keyword]:
                listed[name] = listed.get(name) or meaning
        return listed

    def _give(self, keyword: int, name: str | None) -> None:
        self._names[keyword] = name and (self.find(name) or name)
        if name:
            self._ids[key(name)] = (*self.ids(name), keyword)
