"""Sweep a one-of group: a grid for each class, of the photos that the model takes for it."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Indices, without
from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project import Project
from annotator.project.groups import Group
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.rebasing import Base
from annotator.request_fields import ClientId, PhotoId, Seconds, Version
from annotator.wording import counted
from annotator.workflow.gallery.editing import require_photos
from annotator.workflow.gallery.outcome import Outcome, outcome_of
from annotator.workflow.learning.chances import in_blocks
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.rounds.sweep import GRID
from annotator.workflow.vocabulary.classes import is_one_group
from annotator.workflow.vocabulary.naming import Names


@dataclass(frozen=True)
class ClassGrid:
    """One page of a group's sweep. The classes are the members, and after them "none of them"."""

    group: str
    members: list[str]
    shown: int
    """The class of these photos."""
    photos: list[int]
    """The most doubtful first."""
    chances: list[float]
    left: list[int]
    """For each class, the unanswered photos that are guessed as it, these included."""
    version: int
    """Of the ledger."""


@dataclass(frozen=True)
class Sorting:
    """A confirmed grid."""

    id: ClientId
    """Made by the browser, so that a resend is harmless."""
    members: list[str]
    """Those that were on screen, which is all that "none of them" answers."""
    photos: list[tuple[PhotoId, str | None]]
    """Each with its member, or with None."""
    base: Version
    seconds: Seconds

    def __post_init__(self) -> None:
        if not self.members or not 0 < len(self.photos) <= GRID:
            raise ValueError(f"a sorting needs members, and from 1 to {GRID} photos")
        if len(dict(self.photos)) < len(self.photos):
            raise ValueError("a photo may stand only once in photos")
        if not {member for _, member in self.photos} <= {*self.members, None}:
            raise ValueError("each photo's class must be one of members, or null")


def class_grid(snapshot: Snapshot, member: str, of_none: bool = False) -> ClassGrid:
    """The grid of a member, or that of none of its group. Where that is empty, the next one that has photos."""
    ledger = snapshot.ledger
    member = Names(ledger).resolve(member)
    group = _group_of(ledger, [member])
    rows, chances = _open_photos(snapshot, group)
    guessed = chances.argmax(axis=1)
    left = np.bincount(guessed, minlength=len(group.members) + 1)
    asked = len(group.members) if of_none else group.members.index(member)
    in_turn = np.roll(np.arange(len(left)), -asked)
    shown = int(next((each for each in in_turn if left[each]), asked))
    in_class = np.flatnonzero(guessed == shown)
    page = in_class[np.argsort(chances[in_class, shown], kind="stable")[:GRID]]
    return ClassGrid(
        group=group.name,
        members=list(group.members),
        shown=shown,
        photos=snapshot.collection.photos(rows[page]),
        chances=chances[page, shown].tolist(),
        left=left.tolist(),
        version=ledger.version,
    )


def store(project: Project, who: Person, sorting: Sorting) -> Outcome:
    """Put a confirmed grid on disk, as one action. One that was stored before changes nothing."""
    with project.database.transaction():
        if stored := project.history.find(sorting.id):
            return Outcome(stored.summary)
        require_photos(project, "sorting.photos", [photo for photo, _ in sorting.photos])
        ledger = project.history.ledger()
        names = Names(ledger)
        today = {member: names.resolve(member) for member in sorting.members}
        group = _group_of(ledger, list(today.values()))
        summary = f"Sorted {counted(len(sorting.photos), 'photo')} by {group.name}"
        with project.history.change(ActionKind.EDIT, who, summary, sorting.id) as change:
            fitted = change.answer(_entries(ledger, sorting, today), Base(sorting.base))
        outcome = outcome_of(project, ledger, fitted)
    return Outcome(summary, outcome.changed, outcome.waiting, outcome.unchanged)


def _group_of(ledger: Ledger, members: list[str]) -> Group:
    group = ledger.groups.of(members[0])
    if group is None or not set(members) <= set(group.members):
        raise AnnotatorError(f"The one-of group of {members[0]!r} has changed or is gone. Reload the page.")
    return group


def _open_photos(snapshot: Snapshot, group: Group) -> tuple[Indices, Floats]:
    """The rows whose class is open, and the probabilities of the classes, (n_rows, n_members + 1)."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    rows = without(collection.present, collection.rows(ledger.test_photos))
    open_rows = [rows[:0]]
    of_members = [np.zeros((0, len(group.members)), np.float32)]
    for block in in_blocks(snapshot, rows):
        columns = [block.keywords.index(member) for member in group.members]
        is_open = block.is_open[:, columns].any(axis=1)
        open_rows.append(block.rows[is_open])
        of_members.append(block.values[is_open][:, columns])
    chances = np.vstack(of_members)
    return np.concatenate(open_rows), np.column_stack([chances, 1 - chances.sum(axis=1)])


def _entries(ledger: Ledger, sorting: Sorting, today: dict[str, str]) -> list[Entry]:
    """An entry for each photo, with its share of the seconds. Where the group is all there is, that is a label."""
    members = frozenset(today.values())
    is_label = is_one_group(ledger) and members == ledger.counts.keys()
    seconds = sorting.seconds / len(sorting.photos)
    entries = []
    for photo, member in sorting.photos:
        chosen = frozenset([today[member]] if member else [])
        if is_label:
            entry = Entry(photo, EntryKind.COMPLETE, chosen)
        elif chosen:
            entry = Entry(photo, EntryKind.YES, chosen)
        else:
            entry = Entry(photo, EntryKind.NO, members)
        entries.append(entry._replace(reason=Reason.SWEEP, seconds=seconds))
    return entries
