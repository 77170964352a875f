"""The append-only history: write an action, take one back, and read what they add up to."""

import contextlib
import json
import time
import uuid
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotator.people import Person
from annotator.project import replay
from annotator.project.change import Change
from annotator.project.database import Database
from annotator.project.entries import Entry
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.project.timeline import Timeline

_ACTIONS = "SELECT id, uid, kind, who, by_guest, at, summary FROM actions"
_IN_FORCE = "actions.id NOT IN (SELECT value FROM json_each(?))"
_INSERT = (
    "INSERT INTO actions (uid, kind, who, by_guest, at, summary, undoes) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id"
)


class Action(NamedTuple):
    id: int
    uid: str
    kind: ActionKind
    who: str
    by_guest: bool
    at: float
    summary: str


class History:
    """The actions of a project. Where an author is given by name alone, it is the owner."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = Ledger()
        self._latest_uid: str | None = None

    @contextlib.contextmanager
    def change(
        self, kind: ActionKind, who: Person | str, summary: str = "", uid: str | None = None
    ) -> Iterator[Change]:
        """Write one action. Inside, read `Change.ledger`: `ledger()` would keep what may yet be rolled back."""
        with self._database.transaction():
            ledger = self.ledger()
            uid = uid or uuid.uuid4().hex
            action = self._insert(uid, kind, who, summary)
            yield Change(self._database, action, uid, _person(who), ledger)

    def undo(self, target: str, who: Person | str, uid: str | None = None) -> None:
        """Take back the action with this uid. Undoing an undo redoes. Who may do so is for the caller to decide."""
        with self._database.transaction():
            if action := self.find(target):
                self._insert(uid or uuid.uuid4().hex, ActionKind.UNDO, who, action.summary, action.id)

    def undo_all(self, who: str, but: ActionKind) -> None:
        """Take back every action that is not of the kind `but`."""
        with self._database.transaction():
            for action in self.actions(f"kind NOT IN ('undo', ?) AND {_IN_FORCE}", but, self._undone()):
                self.undo(action.uid, who)

    def actions(self, condition: str, *values: object, limit: int = -1) -> list[Action]:
        """The actions that meet an SQL condition, newest first. It is for this package's use."""
        rows = self._database.query(f"{_ACTIONS} WHERE {condition} ORDER BY id DESC LIMIT ?", *values, limit)
        return [
            Action(number, uid, ActionKind(kind), who, bool(by_guest), at, summary)
            for number, uid, kind, who, by_guest, at, summary in rows
        ]

    def authors(self) -> list[str]:
        """Everybody who has done anything, even if it was undone."""
        return [who for (who,) in self._database.query("SELECT DISTINCT who FROM actions WHERE who != '' ORDER BY who")]

    def find(self, uid: str) -> Action | None:
        return next(iter(self.actions("uid = ?", uid)), None)

    def latest(self, kind: ActionKind, count: int = 10) -> list[Action]:
        """The newest actions of a kind that are in force."""
        return self.actions(f"kind = ? AND {_IN_FORCE}", kind, self._undone(), limit=count)

    def last_seen(self, channel: Channel) -> dict[int, tuple[str, ...]]:
        """What each photo's files of one kind said when they were last read or written."""
        select = f"SELECT photo, keywords FROM exchanges JOIN actions ON action = id WHERE channel = ? AND {_IN_FORCE}"
        rows = self._database.query(f"{select} ORDER BY id", channel, self._undone())
        return {photo: tuple(json.loads(names)) for photo, names in dict(rows).items()}

    def ever_seen(self, channel: Channel) -> list[tuple[ActionKind, int, list[str]]]:
        """Each time that a photo's files were read or written, with what they said: oldest first, undone ones too."""
        select = "SELECT kind, photo, exchanges.keywords FROM exchanges JOIN actions ON action = id WHERE channel = ?"
        rows = self._database.query(f"{select} ORDER BY id", channel)
        return [(ActionKind(kind), photo, json.loads(names)) for kind, photo, names in rows]

    def as_given(self, ledger: Ledger, photos: Iterable[int]) -> list[Entry]:
        """The entries about some photos with the names that their authors saw: oldest first, undone ones too."""
        with self._database.transaction(write=False):
            vocabulary = self.ledger().vocabulary
            entries = replay.read_entries(self._database, list(photos), vocabulary.name_at)
            return [entry for entry, _ in entries if entry.moment <= ledger.version]

    def ledger(self) -> Ledger:
        """The ledger of today, with what other processes have written."""
        with self._database.transaction(write=False):
            if self._uid_of(self._ledger.version) != self._latest_uid:  # another file has taken this one's place
                self._ledger = Ledger()
            [(version,)] = self._database.query("SELECT coalesce(max(id), 0) FROM actions")
            if version != self._ledger.version:
                timeline = replay.read_timeline(self._database, self._ledger.timeline)
                self._ledger = replay.advanced(self._database, self._ledger, version, timeline)
            self._latest_uid = self._uid_of(version)
            return self._ledger

    def if_undone(self, actions: Iterable[int]) -> tuple[Ledger, Ledger]:
        """The ledger of today, and the one that undoing the actions with these ids would give. Nothing is stored."""
        with self._database.transaction(write=False):
            ledger = self.ledger()
            undos = list(enumerate(actions, ledger.version + 1))
            timeline = Timeline([*ledger.timeline.undos, *undos])
            return ledger, replay.advanced(self._database, ledger, ledger.version + len(undos), timeline)

    def _insert(self, uid: str, kind: ActionKind, who: Person | str, summary: str, undoes: int | None = None) -> int:
        author = _person(who)
        [(action,)] = self._database.query(
            _INSERT, uid, kind, author.name, not author.is_owner, time.time(), summary, undoes
        )
        return action

    def _uid_of(self, action: int) -> str | None:
        [(uid,)] = self._database.query("SELECT max(uid) FROM actions WHERE id = ?", action)
        return uid

    def _undone(self) -> str:
        """The value for `_IN_FORCE`."""
        return json.dumps(list(replay.read_timeline(self._database, Timeline()).undone))


def _person(who: Person | str) -> Person:
    return Person(who, is_owner=True) if isinstance(who, str) else who
