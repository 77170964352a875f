"""What people have said about photos and keywords: yes, no, or nothing. Nobody's silence is a no."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotator.arrays import Bools, Indices, in_blocks, indices

# The states of a pair. They are plain numbers, since numpy is slow to compare with an enum.
UNKNOWN = 0
UNTAGGED = 1
"""Unknown too, but the photo was tagged without this keyword, in a library that uses it."""
NO = 2
YES = 3
VOLUNTEERED = 4
"""A yes that nobody asked for, such as a tag. It is as true as any, but has no noes to be weighed against."""

States = NDArray[np.int8]


@dataclass(frozen=True)
class Answers:
    """A sparse table of photos by keywords. Photos are rows of a collection's features, and keywords are columns."""

    photos: Indices
    """Those with any answer, ascending. The arrays below have a row for each."""
    given: csr_array
    """The pairs that were answered one by one: NO, YES or VOLUNTEERED, (n_photos, n_keywords)."""
    silence: Indices
    """For each photo, the row of `silences` that holds its other pairs."""
    silences: States
    """What labels and tags leave unsaid: NO, UNTAGGED or UNKNOWN, (n_kinds_of_silence, n_keywords)."""
    groups: Sequence[Sequence[int]] = field(default_factory=list)
    """The columns of each one-of group."""

    @classmethod
    def of(cls, photos: Indices, states: States, groups: Sequence[Sequence[int]] = ()) -> Self:
        """The answers with these states (n_photos, n_keywords) for some distinct photos."""
        order = np.argsort(photos)
        order = order[states[order].max(axis=1, initial=UNKNOWN) > UNKNOWN]
        states = states[order]
        is_label = np.asarray((states >= NO).all(axis=1))
        given = np.where(is_label[:, None] & (states == NO), np.int8(UNKNOWN), states)
        silences = np.repeat(np.array([[UNKNOWN], [NO]], np.int8), states.shape[1], axis=1)
        return cls(photos[order], csr_array(given), is_label.astype(np.intp), silences, groups)

    @property
    def keyword_count(self) -> int:
        return self.silences.shape[1]

    def states(self, photos: Indices) -> States:
        """The state of every pair of some photos, (n_photos, n_keywords). A yes in a group is a no for the rest."""
        states = np.zeros((len(photos), self.keyword_count), np.int8)
        has_answers = np.isin(photos, self.photos)
        rows = np.searchsorted(self.photos, photos[has_answers])
        given = self.given[rows].toarray()
        states[has_answers] = np.where(given, given, self.silences[self.silence[rows]])
        for columns in self.groups:
            members = states[:, columns]
            is_chosen = (members >= YES).any(axis=1, keepdims=True)
            states[:, columns] = np.where(is_chosen, np.maximum(members, NO), members)
        return states

    @cached_property
    def yeses(self) -> csr_array:
        """True at each yes, (n_photos, n_keywords)."""
        return self.given >= YES

    @property
    def is_described(self) -> Bools:
        """Which photos have a label or tags, and not just answers about single keywords, (n_photos,)."""
        return np.asarray(self.silences.any(axis=1))[self.silence]

    @cached_property
    def complete(self) -> Indices:
        """The photos with no open pair."""
        return self.answering(range(self.keyword_count))

    def answering(self, columns: Sequence[int]) -> Indices:
        """The photos that have an answer for each of these keywords."""
        has_all = np.asarray((self.silences[:, columns] == NO).all(axis=1))[self.silence]
        has_all[~has_all] = in_blocks(
            lambda photos: self.states(photos)[:, columns].min(axis=1, initial=NO) >= NO,
            self.photos[~has_all],
            self.keyword_count,
        )
        return self.photos[has_all]

    def about(self, columns: Sequence[int]) -> tuple[Self, Indices]:
        """The answers about some keywords and the others of their groups, and the columns that those had."""
        groups = [group for group in self.groups if not set(group).isdisjoint(columns)]
        kept = np.unique(indices(chain(columns, *groups)))
        groups = [np.searchsorted(kept, group).tolist() for group in groups]
        return replace(self, given=self.given[:, kept], silences=self.silences[:, kept], groups=groups), kept

    def without(self, photos: Indices) -> Self:
        """The answers about all other photos."""
        kept = np.flatnonzero(~np.isin(self.photos, photos))
        return replace(self, photos=self.photos[kept], given=self.given[kept], silence=self.silence[kept])


def states_of(labels: Bools) -> States:
    """The states of whole labels, (n_photos, n_keywords)."""
    return np.where(labels, np.int8(YES), np.int8(NO))
