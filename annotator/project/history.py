"""The append-only history: write an action, take one back, and read what they add up to."""

import contextlib
import json
import sqlite3
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.keywords import MAX_KEYWORDS, clean, distinct, key
from annotator.project.database import Database
from annotator.project.kinds import ActionKind, Channel, EntryKind, stored_reason
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source

_IN_FORCE = "actions.id NOT IN (SELECT undoes FROM actions WHERE undoes IS NOT NULL)"


class Action(NamedTuple):
    uid: str
    kind: ActionKind
    who: str
    at: float
    summary: str


def _action(uid: str, kind: str, who: str, at: float, summary: str) -> Action:
    return Action(uid, ActionKind(kind), who, at, summary)


class Change:
    """One action being written. It is stored, and undone, as a whole."""

    def __init__(self, connection: sqlite3.Connection, action: int, uid: str, ledger: Ledger) -> None:
        self.uid = uid
        self._connection = connection
        self._action = action
        self.ledger = ledger
        """As it was before this action."""
        self._created: dict[str, int] = {}

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            # What the model guessed may since have been renamed or deleted, and must not come back by this door.
            guesses = [filter(self.ledger.vocabulary.ids, names) for names in (entry.guessed, entry.preticked)]
            lists = [json.dumps([*map(self._id, distinct(sorted(names)))]) for names in (entry.keywords, *guesses)]
            self._connection.execute(
                "INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (self._action, entry.photo, entry.kind, *lists, entry.source, entry.round, entry.reason, entry.seconds),
            )

    def describe(self, keyword: str, meaning: str | None = None) -> None:
        """List a keyword, whether or not a photo has it."""
        self.rename(keyword, self.ledger.vocabulary.find(keyword) or clean(keyword), meaning)

    def rename(self, keyword: str, name: str | None, meaning: str | None = None) -> None:
        """To another keyword's name merges the two; to None deletes it."""
        self._connection.executemany(
            "INSERT INTO keyword_edits VALUES (NULL, ?, ?, ?, ?)",
            [
                (self._action, each, name, meaning)
                for each in self.ledger.vocabulary.ids(keyword) or [self._id(keyword)]
            ],
        )

    def note_seen(self, channel: Channel, keywords: Mapping[int, Iterable[str]]) -> None:
        """What each photo's files of one kind say, as of this action."""
        rows = [(self._action, photo, channel, json.dumps(sorted(names))) for photo, names in keywords.items()]
        self._connection.executemany("INSERT INTO exchanges VALUES (?, ?, ?, ?)", rows)

    def _id(self, keyword: str) -> int:
        if ids := self.ledger.vocabulary.ids(keyword):
            return ids[0]
        if key(keyword) not in self._created:
            if len(self.ledger.counts) + len(self._created) >= MAX_KEYWORDS:
                raise AnnotatorError(f"Cannot add {keyword!r}: a project holds at most {MAX_KEYWORDS:,} keywords.")
            made = self._connection.execute("INSERT INTO keywords VALUES (NULL, ?, ?)", (clean(keyword), self._action))
            self._created[key(keyword)] = made.lastrowid or 0
        return self._created[key(keyword)]


class History:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = Ledger()

    @contextlib.contextmanager
    def change(self, kind: ActionKind, who: str, summary: str = "", uid: str | None = None) -> Iterator[Change]:
        """Read `ledger()` before or after, never inside: it would remember what may yet be rolled back."""
        with self._database.transaction() as connection:
            ledger, uid = self.ledger(), uid or uuid.uuid4().hex
            row = (uid, kind, who, time.time(), summary)
            action = connection.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, NULL)", row).lastrowid
            yield Change(connection, action or 0, uid, ledger)

    def undo(self, target: str, who: str, uid: str | None = None) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO actions SELECT NULL, ?, 'undo', ?, ?, summary, id FROM actions "
                "WHERE uid = ? AND kind != 'undo'",
                (uid or uuid.uuid4().hex, who, time.time(), target),
            )

    def find(self, uid: str) -> Action | None:
        rows = self._database.query("SELECT uid, kind, who, at, summary FROM actions WHERE uid = ?", uid)
        return _action(*rows[0]) if rows else None

    def latest(self, kind: ActionKind, count: int = 10) -> list[Action]:
        """The newest actions of a kind that can still be undone."""
        rows = self._database.query(
            f"SELECT uid, kind, who, at, summary FROM actions WHERE kind = ? AND {_IN_FORCE} ORDER BY id DESC LIMIT ?",
            kind,
            count,
        )
        return [_action(*row) for row in rows]

    def last_seen(self, channel: Channel) -> dict[int, tuple[str, ...]]:
        rows = self._database.query(
            f"SELECT photo, keywords FROM exchanges JOIN actions ON action = id "
            f"WHERE channel = ? AND {_IN_FORCE} ORDER BY id",
            channel,
        )
        return {photo: tuple(json.loads(names)) for photo, names in dict(rows).items()}

    def undo_all(self, who: str, but: ActionKind) -> None:
        """Take back every action that is not of the kind `but`."""
        with self._database.transaction():
            select = f"SELECT uid FROM actions WHERE kind NOT IN ('undo', ?) AND {_IN_FORCE}"
            for (uid,) in self._database.query(select, but):
                self.undo(uid, who)

    def ledger(self) -> Ledger:
        """Up to date, also with what other processes have written."""
        with self._database.transaction(write=False):
            [(version,)] = self._database.query("SELECT coalesce(max(id), 0) FROM actions")
            if version != self._ledger.version:
                rewrites_the_past = self._database.query(
                    "SELECT 1 FROM actions WHERE id > ? AND kind = 'undo' "
                    "UNION ALL SELECT 1 FROM keyword_edits WHERE action > ?",
                    *[self._ledger.version] * 2,
                )
                afresh = rewrites_the_past or version < self._ledger.version  # the latter after a restore
                self._ledger = self._replay(Ledger() if afresh else self._ledger, version)
            return self._ledger

    def _replay(self, ledger: Ledger, version: int) -> Ledger:
        query, since = self._database.query, f"JOIN actions ON action = actions.id WHERE action > ? AND {_IN_FORCE}"
        created = "SELECT keywords.id, name, at FROM keywords JOIN actions ON action = actions.id WHERE keywords.id > ?"
        vocabulary = ledger.vocabulary.extended(query(created, ledger.vocabulary.last_id))
        edits = f"SELECT keyword, name, meaning FROM keyword_edits {since} ORDER BY keyword_edits.id"
        for edit in query(edits, ledger.version):
            vocabulary.edit(*edit)

        @cache
        def names(ids: str) -> frozenset[str]:
            return frozenset(filter(None, map(vocabulary.name, json.loads(ids))))

        rows = query(
            "SELECT photo, labels.kind, keywords, guessed, preticked, source, round, reason, seconds, who, at, uid "
            f"FROM labels {since} ORDER BY action, labels.id",
            ledger.version,
        )
        entries = (
            Entry(
                photo,
                EntryKind(kind),
                names(keywords),
                names(guessed),
                names(preticked),
                Source(source),
                number,
                stored_reason(reason),
                *rest,
            )
            for photo, kind, keywords, guessed, preticked, source, number, reason, *rest in rows
        )
        return ledger.continued(version, vocabulary, entries)
