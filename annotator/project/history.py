"""The append-only history: write an action, take one back, and read what they add up to."""

import contextlib
import json
import time
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from annotator.collecting import paused_collector
from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project import checkpoint, replay
from annotator.project.change import Change
from annotator.project.database import Database
from annotator.project.entries import Entry
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.project.tally import Step, Tally
from annotator.project.timeline import Timeline

WORTH_A_CHECKPOINT = 1000
"""With fewer photos to add up than this, opening is quick enough without a new checkpoint."""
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


class Exchange(NamedTuple):
    """What one photo's files said when they were read or written."""

    at: float
    photo: int
    keywords: list[str]


class History:
    """The actions of a project. Where an author is given by name alone, it is the owner."""

    def __init__(self, database: Database, checkpoint: Path | None = None) -> None:
        """With no `checkpoint` file, the first ledger replays the whole history."""
        self._database = database
        self._checkpoint = checkpoint
        self._ledger: Ledger | None = None
        self._before_change: Ledger | None = None
        self._stamp = ""
        """Of the ledger's latest action."""
        self._unsaved = 0
        """How many times a photo has been added up since the checkpoint."""

    @contextlib.contextmanager
    def change(
        self, kind: ActionKind, who: Person | str, summary: str = "", uid: str | None = None
    ) -> Iterator[Change]:
        """Write one action. Until it is whole, `ledger()` gives the ledger from before it."""
        with self._database.transaction():
            ledger = self.ledger()
            uid = uid or uuid.uuid4().hex
            action = self._insert(uid, kind, who, summary)
            self._before_change = ledger
            try:
                yield Change(self._database, action, uid, _person(who), ledger)
            finally:
                self._before_change = None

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
        latest = dict(self._database.query(f"{select} ORDER BY id", channel, self._undone()))
        lists = json.loads(f"[{','.join(latest.values())}]")  # one long text is quicker than many
        return dict(zip(latest, map(tuple, lists), strict=True))

    def ever_seen(self, channel: Channel) -> list[tuple[ActionKind, int, list[str]]]:
        """Each time that a photo's files were read or written, with what they said: oldest first, undone ones too."""
        select = "SELECT kind, photo, exchanges.keywords FROM exchanges JOIN actions ON action = id WHERE channel = ?"
        rows = self._database.query(f"{select} ORDER BY id", channel)
        return [(ActionKind(kind), photo, json.loads(names)) for kind, photo, names in rows]

    def noted(self, channel: Channel) -> list[Exchange]:
        """The same with their times."""
        select = "SELECT at, photo, exchanges.keywords FROM exchanges JOIN actions ON action = id WHERE channel = ?"
        rows = self._database.query(f"{select} ORDER BY id", channel)
        return [Exchange(at, photo, json.loads(names)) for at, photo, names in rows]

    def as_given(self, ledger: Ledger, photos: Iterable[int]) -> list[Entry]:
        """The entries about some photos with the names that their authors saw: oldest first, undone ones too."""
        tally = ledger.tally

        def names_seen(keywords: Iterable[int], moment: int) -> frozenset[str]:
            return frozenset(ledger.vocabulary.name_at(keyword, moment) for keyword in keywords)

        rows = sorted(row for photo in set(photos) for row in tally.log.rows_of(photo, tally.size))
        return [tally.log.entry(row, names_seen, ledger.vocabulary.scope_names) for row in rows]

    def timeline(self) -> Timeline:
        """The timeline of today. It needs no ledger, so it is quick in a project that was just opened."""
        with self._database.transaction(write=False):
            known = self._known_ledger()
            return replay.read_timeline(self._database, known.timeline if known else Timeline(), self._version())

    def ledger(self) -> Ledger:
        """The ledger of today, with what other processes have written."""
        with self._database.transaction(write=False):
            if self._before_change:
                return self._before_change
            version = self._version()
            ledger = self._known_ledger()
            if ledger and ledger.version == version:
                return ledger
            self._ledger = None  # its log is about to grow, and a failure may leave that half done
            if ledger:
                step = self._advanced(ledger.tally, version)
                self._ledger = ledger.continued(step)
            else:
                self._ledger = self._first_ledger(version)
            self._stamp = self._stamp_of(version)
            return self._ledger

    def if_undone(self, actions: Iterable[int]) -> tuple[Ledger, Ledger]:
        """The ledger of today, and the one that undoing the actions with these ids would give. Nothing is stored."""
        with self._database.transaction(write=False):
            ledger = self.ledger()
            undos = list(enumerate(actions, ledger.version + 1))
            step = replay.advanced(
                self._database, ledger.tally, ledger.version + len(undos), ledger.timeline.after(undos)
            )
            return ledger, ledger.continued(step)

    def keep_checkpoint(self) -> None:
        """Spare the next opening its work, if this one has left it much. A failure costs only that."""
        with self._database.lock, contextlib.suppress(AnnotatorError):
            if not self._ledger:
                return
            [(unread,)] = self._database.query("SELECT count(*) FROM labels WHERE action > ?", self._ledger.version)
            if self._unsaved + unread >= WORTH_A_CHECKPOINT:
                self._save(self.ledger().tally)

    def _known_ledger(self) -> Ledger | None:
        """The latest ledger, unless its action was rolled back, or another file has taken this one's place."""
        return self._ledger if self._ledger and self._stamp_of(self._ledger.version) == self._stamp else None

    @paused_collector()
    def _first_ledger(self, version: int) -> Ledger:
        self._unsaved = 0
        saved = self._checkpoint and checkpoint.read(self._checkpoint)
        tally = Tally()
        if saved and saved.stamp == self._stamp_of(saved.version):
            timeline = replay.read_timeline(self._database, Timeline(), saved.version)
            vocabulary = replay.read_vocabulary(self._database, timeline, saved.version)
            tally = Tally(saved.version, saved.log, len(saved.log), vocabulary, saved.photos)
        tally = self._advanced(tally, version).tally
        if self._unsaved >= WORTH_A_CHECKPOINT:
            with contextlib.suppress(AnnotatorError):
                self._save(tally)
        return Ledger.of(tally)

    def _advanced(self, tally: Tally, version: int) -> Step:
        timeline = replay.read_timeline(self._database, tally.timeline, version)
        step = replay.advanced(self._database, tally, version, timeline)
        self._unsaved += len(step.added_up)
        return step

    def _save(self, tally: Tally) -> None:
        if self._checkpoint:
            saved = checkpoint.SavedTally(tally.version, self._stamp_of(tally.version), tally.log, tally.photos)
            checkpoint.write(self._checkpoint, saved)
        self._unsaved = 0

    def _insert(self, uid: str, kind: ActionKind, who: Person | str, summary: str, undoes: int | None = None) -> int:
        author = _person(who)
        [(action,)] = self._database.query(
            _INSERT, uid, kind, author.name, not author.is_owner, time.time(), summary, undoes
        )
        return action

    def _version(self) -> int:
        [(version,)] = self._database.query("SELECT coalesce(max(id), 0) FROM actions")
        return int(version)

    def _stamp_of(self, action: int) -> str:
        """What tells an action from one that has its id in another history. A resend repeats a uid, but not a time."""
        return repr(self._database.query("SELECT uid, at FROM actions WHERE id = ?", action))

    def _undone(self) -> str:
        """The value for `_IN_FORCE`."""
        return json.dumps(list(self.timeline().undone))


def _person(who: Person | str) -> Person:
    return Person(who, is_owner=True) if isinstance(who, str) else who
