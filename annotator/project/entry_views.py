"""A ledger's entries as sequences and mappings. An Entry is made only when it is asked for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence
from typing import Any, TypeVar, overload

import numpy as np

from annotator.arrays import Bools, Indices
from annotator.project.entries import Entry
from annotator.project.entry_log import ids_in
from annotator.project.tally import Tally

Value = TypeVar("Value")
_ROWS_AT_ONCE = 1000


class Entries(Sequence[Entry]):
    """Some entries, oldest first. Going through a long history is slow: narrow it, or ask for a column."""

    def __init__(self, tally: Tally, rows: Indices) -> None:
        self._tally = tally
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Entry: ...
    @overload
    def __getitem__(self, at: slice) -> "Entries": ...
    def __getitem__(self, at: int | slice) -> "Entry | Entries":
        if isinstance(at, slice):
            return Entries(self._tally, self._rows[at])
        return self._tally.entry_in(int(self._rows[at]))

    def __iter__(self) -> Iterator[Entry]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            yield from map(self._tally.entry_in, self._rows[start : start + _ROWS_AT_ONCE].tolist())

    def __reversed__(self) -> Iterator[Entry]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def where(self, field: str, *texts: str) -> "Entries":
        """Those whose `kind`, `source`, `reason` or `who` is one of these."""
        return self._only(self._is_among(field, texts))

    def where_not(self, field: str, *texts: str) -> "Entries":
        return self._only(~self._is_among(field, texts))

    def having(self, field: str) -> "Entries":
        """Those whose `keywords`, `guessed`, `preticked`, `yields` or `disputes` were stored with a keyword in them."""
        return self._only(self.numbers(field) != 0)

    def after(self, moment: int) -> "Entries":
        return self[int(np.searchsorted(self._rows, self._tally.log.rows_at(moment).stop)) :]

    def at(self, moments: Iterable[int]) -> "Entries":
        """Those of some actions."""
        return self._only(np.isin(self.numbers("moment"), list(moments)))

    def about(self, keyword: str) -> "Entries":
        """Those that name a keyword."""
        vocabulary = self._tally.vocabulary
        ids = vocabulary.merges.with_absorbed(set(vocabulary.members(keyword)))
        candidates = Entries(self._tally, self._tally.log.naming("keywords", ids, self._rows))
        return candidates._only(np.array([keyword in entry.keywords for entry in candidates], bool))

    def numbers(self, field: str) -> np.ndarray:
        """Each one's `photo`, `moment`, `at` or `seconds`, which is NaN if there is none."""
        return self._tally.log.numbers(field).take(self._rows)

    def texts(self, field: str) -> set[str]:
        """The different values of `kind`, `source`, `reason` or `who`."""
        texts = self._tally.log.texts[field]
        return {texts[code] for code in np.flatnonzero(np.bincount(self.numbers(field)))}

    def keyword_counts(self) -> Counter[str]:
        """How many of them name each keyword."""
        vocabulary = self._tally.vocabulary
        lists = self._tally.log.texts["keywords"]
        # Between two turning points a stored list means the same keywords.
        turning_points = vocabulary.merges.turning_points
        periods = np.searchsorted(turning_points, self.numbers("moment"), side="right") - 1
        pairs, times = np.unique(self.numbers("keywords") * np.int64(len(turning_points)) + periods, return_counts=True)
        counts: Counter[str] = Counter()
        for pair, count in zip(pairs.tolist(), times.tolist(), strict=True):
            code, period = divmod(pair, len(turning_points))
            for name in vocabulary.names_meant(ids_in(lists[code]), turning_points[period]):
                counts[name] += count
        return counts

    def _is_among(self, field: str, texts: Sequence[str]) -> Bools:
        is_wanted = np.array([text in texts for text in self._tally.log.texts[field]])
        return is_wanted.take(self.numbers(field))

    def _only(self, is_kept: Bools) -> "Entries":
        return self if is_kept.all() else Entries(self._tally, self._rows[is_kept])


class ByPhoto(Mapping[int, Value]):
    """A mapping whose values are made on demand, for the photos of a table."""

    def __init__(self, table: Mapping[int, Any], value_of: Callable[[int], Value]) -> None:
        self._table = table
        self._value_of = value_of

    def __getitem__(self, photo: int) -> Value:
        if photo not in self._table:
            raise KeyError(photo)
        return self._value_of(photo)

    def __contains__(self, photo: object) -> bool:
        return photo in self._table

    def __iter__(self) -> Iterator[int]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def keys(self) -> KeysView[int]:
        return self._table.keys()
