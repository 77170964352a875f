"""Every stored entry in memory, undone ones too. It is kept by column, so that a long history is few objects."""

import json
import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from annotator.arrays import Indices
from annotator.project.database import Database
from annotator.project.entries import Entry
from annotator.project.kinds import Channel, EntryKind, Reason, stored_reason
from annotator.sources import Source

NO_KEYWORDS = "[]"
"""A stored list of keyword ids that is empty."""
NO_ROW = -1
NO_SCOPE = 0
_NULL = -1
_KINDS = {kind.value: kind for kind in EntryKind}
_SOURCES = {source.value: source for source in Source}
_CHANNELS = {channel.value: channel for channel in Channel}
_NONE = frozenset[str]()
_LISTS = ("keywords", "guessed", "preticked", "yields", "disputes")
_TEXTS = {
    "kind": "labels.kind",
    "action": "uid",
    **{name: name for name in (*_LISTS, "source", "reason", "channel", "who")},
}
_WHOLE_NUMBERS = {
    "photo": "photo",
    "moment": "action",
    "round": f"coalesce(round, {_NULL})",
    "base": f"coalesce(base, {_NULL})",
    "scope": f"coalesce(scope, {NO_SCOPE})",
    "by_guest": "by_guest",
}
_TIMES = {"at": "at", "seconds": "seconds"}
_FIELDS = _TEXTS | _WHOLE_NUMBERS | _TIMES
"""For each field of an Entry, its SQL."""
_SELECT = f"""
    SELECT {", ".join(_FIELDS.values())} FROM labels JOIN actions ON action = actions.id
    WHERE action > ? ORDER BY action, photo, labels.id"""
_ROWS_AT_ONCE = 10_000


class StoredEntry(NamedTuple):
    """What adding up needs to know of an entry. Its keywords are ids."""

    kind: EntryKind
    moment: int
    base: int | None
    keywords: frozenset[int]
    yields: frozenset[int]
    disputes: frozenset[int]
    scope: int
    channel: Channel | None
    reason: str

    @property
    def is_volunteered(self) -> bool:
        """Whether it is a yes to a question that nobody put, so that no noes came with it."""
        return self.kind == EntryKind.YES and (self.channel is not None or self.reason == Reason.GALLERY)


class EntryLog:
    """The entries by row, oldest first. It only grows, so ledgers share one and each reads up to a size of its own."""

    def __init__(
        self, columns: dict[str, "array[Any]"] | None = None, texts: dict[str, list[str]] | None = None
    ) -> None:
        self.columns = columns or {name: array("d" if name in _TIMES else "i") for name in [*_FIELDS, "previous"]}
        """By the field of an Entry. `previous` is the row before this one that is about the same photo."""
        self.texts = texts or {name: [NO_KEYWORDS] for name in _TEXTS}
        """For the columns of text, what each number in them stands for. One text may have several numbers."""
        self._codes = {name: {NO_KEYWORDS: 0} for name in _TEXTS}
        self._latest = dict(zip(self.columns["photo"], range(len(self)), strict=True))

    def __len__(self) -> int:
        return len(self.columns["previous"])

    def catch_up(self, database: Database) -> None:
        """Take in the entries of the actions that are newer than its last."""
        with database.transaction(write=False) as connection:
            cursor = connection.execute(_SELECT, [self.columns["moment"][-1] if len(self) else 0])
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                self._extend(dict(zip(_FIELDS, zip(*rows, strict=True), strict=True)))

    def rows_of(self, photo: int, size: int) -> list[int]:
        """The rows about a photo among the first `size`, oldest first."""
        previous = self.columns["previous"]
        rows = []
        row = self._latest.get(photo, NO_ROW)
        while row != NO_ROW:
            if row < size:
                rows.append(row)
            row = previous[row]
        return rows[::-1]

    def rows_at(self, moment: int) -> range:
        """The rows of one action."""
        moments = self.columns["moment"]
        return range(bisect_left(moments, moment), bisect_right(moments, moment))

    def text(self, field: str, row: int) -> str:
        code: int = self.columns[field][row]
        return self.texts[field][code]

    def numbers(self, field: str) -> np.ndarray:
        """A whole column. It is a copy, since an array cannot grow while numpy holds it."""
        return np.asarray(self.columns[field][:])

    def naming(self, field: str, keywords: Set[int], rows: Indices) -> Indices:
        """Those of the rows whose list in a field holds one of these keyword ids."""
        codes, place = np.unique(self.numbers(field)[rows], return_inverse=True)
        lists = json.loads(f"[{','.join(map(self.texts[field].__getitem__, codes.tolist()))}]")
        lacks = np.fromiter(map(keywords.isdisjoint, lists), bool)
        return rows[~lacks[place]]

    def stored(self, row: int) -> StoredEntry:
        columns = self.columns
        texts = self.texts
        base = columns["base"][row]
        return StoredEntry(
            _KINDS[texts["kind"][columns["kind"][row]]],
            columns["moment"][row],
            None if base == _NULL else base,
            ids_in(texts["keywords"][columns["keywords"][row]]),
            ids_in(texts["yields"][columns["yields"][row]]),
            ids_in(texts["disputes"][columns["disputes"][row]]),
            columns["scope"][row],
            _CHANNELS.get(texts["channel"][columns["channel"][row]]),
            texts["reason"][columns["reason"][row]],
        )

    def entry(
        self,
        row: int,
        names_of: Callable[[frozenset[int], int], frozenset[str]],
        scope_names: Callable[[int], frozenset[str] | None],
    ) -> Entry:
        """The entry in a row. `names_of` takes some keyword ids and the entry's moment."""
        columns = self.columns
        texts = self.texts
        moment = columns["moment"][row]
        number = columns["round"][row]
        seconds = columns["seconds"][row]
        base = columns["base"][row]
        keywords, guessed, preticked, yields, disputes = [
            names_of(ids_in(texts[field][code]), moment) if (code := columns[field][row]) else _NONE for field in _LISTS
        ]
        return Entry(
            columns["photo"][row],
            _KINDS[texts["kind"][columns["kind"][row]]],
            keywords,
            guessed,
            preticked,
            _SOURCES[texts["source"][columns["source"][row]]],
            None if number == _NULL else number,
            stored_reason(texts["reason"][columns["reason"][row]]),
            None if math.isnan(seconds) else seconds,
            None if base == _NULL else base,
            yields,
            disputes,
            scope_names(columns["scope"][row]),
            _CHANNELS.get(texts["channel"][columns["channel"][row]]),
            texts["who"][columns["who"][row]],
            bool(columns["by_guest"][row]),
            columns["at"][row],
            texts["action"][columns["action"][row]],
            moment,
        )

    def _extend(self, values: dict[str, Any]) -> None:
        for field in _TEXTS:
            self.columns[field].extend(self._coded(field, values[field]))
        for field in _WHOLE_NUMBERS:
            self.columns[field].extend(values[field])
        for field in _TIMES:
            self.columns[field].extend(math.nan if value is None else value for value in values[field])
        # A row is linked in last, so that another thread finds it whole or not at all.
        for row, photo in enumerate(values["photo"], len(self)):
            self.columns["previous"].append(self._latest.get(photo, NO_ROW))
            self._latest[photo] = row

    def _coded(self, field: str, values: tuple[str, ...]) -> Iterable[int]:
        codes = self._codes[field]
        texts = self.texts[field]
        for text in dict.fromkeys(values):
            if text not in codes:
                codes[text] = len(texts)
                texts.append(text)
        return map(codes.__getitem__, values)


@lru_cache(maxsize=10_000)
def ids_in(stored: str) -> frozenset[int]:
    """The keyword ids of a stored list."""
    return frozenset(json.loads(stored))
