"""The SQLite file: opening it, bringing it up to date, and saying plainly why it cannot be used."""

import contextlib
import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from annotator.errors import AnnotatorError
from annotator.project.schema import MIGRATIONS, migrate

_OLDEST_SQLITE = (3, 35)
_READ_ONLY = "it cannot be written. Mend its permissions, or keep the project in a folder that can"
_DAMAGED = "it was damaged. It is restored from its backup, so try again"
_GONE = "it is gone. If it is on another drive, connect that drive; all that was saved is safe there"
_MOVED = "it was deleted or replaced just now. Try again, and it is restored from its backup"
_CAUSES = {
    "SQLITE_FULL": "the disk is full. Free some space; all that was saved before is safe",
    "SQLITE_IOERR": "the disk reported an error. Check that it is connected and not full; all that was saved is safe",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": _READ_ONLY,
    "SQLITE_BUSY": "another program has held it for a minute. Let that finish, then try again",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
}


class ProjectError(AnnotatorError):
    """The project file cannot be used just now. Trying again later may work."""


class _FileState(NamedTuple):
    """What the system says about a file. All is 0 for one that is gone."""

    inode: int = 0
    size: int = 0
    modified: int = 0


def existing(path: Path) -> str:
    """SQLite's name for a file that it must not create."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


def connect(path: Path) -> sqlite3.Connection:
    """A connection to a file that exists. Its commits survive a power cut."""
    connection = sqlite3.connect(existing(path), uri=True, timeout=60, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
    except sqlite3.Error:
        connection.close()  # Windows cannot replace a damaged file that is still open
        raise
    return connection


class Database:
    """One connection, shared by threads. It keeps SQLite's rollback journal, which also works on network drives.

    `recover` is called before the file is used, if something else has changed it. It is told whether to suspect damage.
    """

    def __init__(self, path: Path, after_commit: Callable[[], object], recover: Callable[[bool], None]) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise AnnotatorError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Annotator needs 3.35 or later. "
                "Install it with a Python from python.org, uv or conda-forge, which bring their own."
            )
        self.path = path
        self._after_commit = after_commit
        self._recover = recover
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._in_memory: sqlite3.Connection | None = None
        self._is_in_use = False
        self._has_failed = False
        self._outside_changes = 0
        if not path.exists():
            with contextlib.suppress(sqlite3.Error):  # the first query names the cause
                sqlite3.connect(path).close()
        self._seen = self._file_state()
        try:
            self._migrate()
        except AnnotatorError:
            self.close()
            raise

    def outside_changes(self) -> int:
        """A count that rises when another program has changed the file. What was read before may then be stale."""
        with self._connected():
            return self._outside_changes

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()

    def query(self, statement: str, *values: Any) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(statement, values).fetchall()

    @contextlib.contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction: all or nothing, and on disk when it ends. An inner one joins the outer one."""
        with self._connected() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with connection:
                yield connection

    def _migrate(self) -> None:
        [(found,)] = self.query("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise ProjectError(
                f"Cannot open {self.path}: its format is version {found} and this release reads up to "
                f"{len(MIGRATIONS)}. Upgrade Annotator, then open it again."
            )
        if 0 < found < len(MIGRATIONS) and not self._keep_version(found):
            self._migrate_in_memory(found)
            return
        for version in range(found, len(MIGRATIONS)):
            with self.transaction() as connection:
                if self.query("PRAGMA user_version") == [(version,)]:  # or else another process was quicker
                    migrate(connection, version)
            self._seen = self._file_state()

    def _keep_version(self, version: int) -> bool:
        """Copy the file before it is migrated. False where nothing can be written."""
        if not os.access(self.path, os.W_OK):
            return False
        try:
            shutil.copy(self.path, self.path.with_suffix(f".version-{version}.sqlite"))
        except OSError:
            return False
        return True

    def _migrate_in_memory(self, found: int) -> None:
        """Read an older file that cannot be written through a migrated copy, which refuses writes as the file would."""
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        with self._connected() as connection:
            connection.backup(copy)
            for version in range(found, len(MIGRATIONS)):
                migrate(copy, version)
            copy.execute("PRAGMA query_only = ON")
        self.close()
        self._connection = self._in_memory = copy

    @contextlib.contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """The connection, for one thread at a time.

        After a fault the next call connects anew: a drive that has come back does not know the old connection.
        Damage is mended at once, since the next command would open the file with no suspicion.
        """
        with self.lock:
            try:
                if self._is_in_use and self._connection:
                    yield self._connection
                else:
                    yield from self._outermost_use()
            except (sqlite3.Error, json.JSONDecodeError) as error:
                cause = self._cause(error)
                self._has_failed = cause == _DAMAGED
                if not self._has_failed:  # or else it is closed before the restore, which Windows requires
                    self._connection = self._in_memory
                raise ProjectError(f"Cannot use the project file {self.path}: {cause}.") from error
            finally:
                if self._has_failed and not (self._is_in_use or self._in_memory):
                    self._follow_outside_change()

    def _outermost_use(self) -> Iterator[sqlite3.Connection]:
        """Yield the connection once, with a look at the file before, and at what was written afterwards."""
        if not self._in_memory and (self._has_failed or self._file_state() != self._seen):
            self._follow_outside_change()
        connection = self._connection = self._connection or self._connect()
        changes = connection.total_changes
        self._is_in_use = True
        try:
            yield connection
        finally:
            self._is_in_use = False
        if connection.total_changes != changes:
            written = self._file_state()
            if written.inode != self._seen.inode:
                raise ProjectError(f"Cannot use the project file {self.path}: {_MOVED}.")
            self._seen = written
            self._after_commit()

    def _follow_outside_change(self) -> None:
        if not self.path.parent.exists():
            raise ProjectError(f"Cannot use the project file {self.path}: {_GONE}.")
        self.close()
        self._connection = None
        found = self._file_state()
        self._recover(self._has_failed or found.inode != self._seen.inode or found.size < self._seen.size)
        self._has_failed = False
        self._seen = self._file_state()
        self._outside_changes += 1

    def _file_state(self) -> _FileState:
        try:
            status = self.path.stat()
        except OSError:
            return _FileState()
        return _FileState(status.st_ino, status.st_size, status.st_mtime_ns)

    def _cause(self, error: Exception) -> str:
        """What went wrong and the way out, in a user's words."""
        if not self.path.parent.exists():
            return _GONE
        code = getattr(error, "sqlite_errorname", "")
        if not code and isinstance(error, sqlite3.OperationalError | json.JSONDecodeError):  # a text cannot be decoded
            return _DAMAGED
        if code == "SQLITE_READONLY_DBMOVED":
            return _MOVED
        primary_code = "_".join(code.split("_")[:2])  # SQLITE_IOERR_WRITE is an SQLITE_IOERR
        return _CAUSES.get(primary_code, str(error))

    def _connect(self) -> sqlite3.Connection:
        connection = connect(self.path)
        # Without recursive triggers, a row that REPLACE deletes would not be noted for the backup.
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON")
        return connection
