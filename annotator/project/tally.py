"""What the history adds up to by keyword id. A ledger gives it names."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotator.arrays import Indices
from annotator.project.entries import Entry
from annotator.project.entry_log import EntryLog
from annotator.project.photo_answers import PhotoAnswers, add_up
from annotator.project.timeline import Timeline
from annotator.project.vocabulary import Vocabulary


@dataclass(frozen=True)
class Tally:
    """Each photo's answers at one version, and the entries that they come from."""

    version: int = 0
    """The id of the latest action."""
    log: EntryLog = field(default_factory=EntryLog)
    size: int = 0
    """How many rows the log had at that version."""
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    photos: dict[int, PhotoAnswers] = field(default_factory=dict)
    """Each photo that has an entry in force."""
    named: dict[int, Entry] = field(default_factory=dict)
    """By row, the entries that have been asked for. Tallies share it for as long as no name changes."""

    @property
    def timeline(self) -> Timeline:
        return self.vocabulary.timeline

    @cached_property
    def rows_in_force(self) -> Indices:
        is_undone = np.zeros(self.version + 1, bool)
        is_undone[np.fromiter(self.timeline.undone, np.intp)] = True
        return np.flatnonzero(~is_undone[self.log.numbers("moment")[: self.size]])

    def entry_in(self, row: int) -> Entry:
        """An entry, with today's names."""
        if row not in self.named:
            self.named[row] = self.log.entry(row, self.vocabulary.names_meant, self.vocabulary.scope_names)
        return self.named[row]

    def rows_of(self, photo: int) -> list[int]:
        """The rows in force about a photo, oldest first."""
        moments = self.log.columns["moment"]
        undone = self.timeline.undone
        return [row for row in self.log.rows_of(photo, self.size) if moments[row] not in undone]

    def added_up(self, photo: int, counts: Callable[[Entry], bool] | None = None) -> PhotoAnswers:
        """A photo's answers from its entries in force, or else from those that `counts` picks, undone or not."""
        if counts:
            rows = [row for row in self.log.rows_of(photo, self.size) if counts(self.entry_in(row))]
        else:
            rows = self.rows_of(photo)
        return add_up(rows, self.log, self.vocabulary, self.entry_in)


class Step(NamedTuple):
    """A later tally, and the photos in which it differs."""

    tally: Tally
    added_up: Set[int]
    """Those whose entries were added up again."""
    renamed: Set[int]
    """Those with an answer about a keyword whose name, ids or group changed."""
