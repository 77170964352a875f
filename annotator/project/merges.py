"""Which keyword ids are one keyword, and which were out of sight when an action was taken."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from annotator.project.kinds import EditKind
from annotator.project.timeline import Timeline


class KeywordEdit(NamedTuple):
    """One stored change to one keyword id."""

    action: int
    keyword: int
    kind: EditKind
    name: str | None
    meaning: str | None
    merged_into: int | None


class View(NamedTuple):
    """The keyword ids as somebody saw them at one moment."""

    survivors: dict[int, int]
    """For each id that was merged away, the one that stood for it."""
    hidden: frozenset[int]
    """Ids that were deleted, or merged away by a merge that has since been undone. The moment says nothing of them."""

    def shown_as(self, keyword: int) -> int:
        return self.survivors.get(keyword, keyword)


class Merges:
    """The merges and deletions of a history."""

    def __init__(self, edits: Iterable[KeywordEdit], timeline: Timeline) -> None:
        self._edits = [edit for edit in edits if edit.kind in (EditKind.MERGE, EditKind.DELETE)]
        self._timeline = timeline
        actions = {edit.action for edit in self._edits}
        switches = {switch.moment for action in actions for switch in timeline.switches_of(action)}
        self.turning_points = sorted({0, *actions, *switches})
        self._views: dict[int, View] = {}
        self.today = self.at(self.turning_points[-1])

    def at(self, moment: int) -> View:
        since = self.turning_points[bisect_right(self.turning_points, moment) - 1]
        if since not in self._views:
            self._views[since] = self._view([e for e in self._edits if self._timeline.was_in_force(e.action, since)])
        return self._views[since]

    @cached_property
    def ever_hidden(self) -> set[int]:
        """All the ids that are hidden at any moment, and perhaps a few more."""
        undone = self._timeline.undone
        return self.with_absorbed({e.keyword for e in self._edits if e.kind == EditKind.DELETE or e.action in undone})

    def made_by(self, actions: Set[int]) -> list[KeywordEdit]:
        """The merges that some actions made."""
        return [edit for edit in self._edits if edit.merged_into and edit.action in actions]

    def with_absorbed(self, keywords: Set[int]) -> set[int]:
        """Some ids, and all that were ever merged into them, directly or not."""
        return _reached(keywords, [(edit.merged_into, edit.keyword) for edit in self._edits if edit.merged_into])

    def with_survivors(self, keywords: Set[int]) -> set[int]:
        """Some ids, and all that they were ever merged into, directly or not."""
        return _reached(keywords, [(edit.keyword, edit.merged_into) for edit in self._edits if edit.merged_into])

    def _view(self, edits: Sequence[KeywordEdit]) -> View:
        merges: dict[int, KeywordEdit] = {}

        def path(keyword: int) -> list[int]:
            """From an id through its merges to its survivor."""
            ids = [keyword]
            while merge := merges.get(ids[-1]):
                ids.append(merge.merged_into or 0)
            return ids

        for edit in edits:
            # A redo can bring back a merge that contradicts a later one. The earlier then holds.
            if edit.merged_into and edit.keyword not in merges and path(edit.merged_into)[-1] != edit.keyword:
                merges[edit.keyword] = edit
        deleted = {edit.keyword for edit in edits if edit.kind == EditKind.DELETE} - merges.keys()
        parted = {keyword for keyword, merge in merges.items() if merge.action in self._timeline.undone}
        out_of_sight = deleted | parted
        paths = {keyword: path(keyword) for keyword in merges}
        hidden = deleted | {keyword for keyword, ids in paths.items() if out_of_sight.intersection(ids)}
        return View({keyword: ids[-1] for keyword, ids in paths.items()}, frozenset(hidden))


def _reached(start: Set[int], steps: Sequence[tuple[int, int]]) -> set[int]:
    reached = set(start)
    while further := {end for begin, end in steps if begin in reached} - reached:
        reached |= further
    return reached
