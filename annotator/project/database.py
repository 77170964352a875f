"""The SQLite file: opening it, bringing it up to date, and saying plainly why it cannot be used."""

import contextlib
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.project.schema import MIGRATIONS, migrate

_READ_ONLY = "it cannot be written. Give --project a folder that can, or mend its permissions"
_DAMAGED = "it is damaged. Open the project again to restore it from its backup"
_GONE = "it is gone. If it is on another drive, connect that drive; all that was saved is safe there"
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


class Database:
    """One connection, shared by threads. It keeps SQLite's rollback journal, which also works on network drives."""

    def __init__(self, path: Path, after_commit: Callable[[], object]) -> None:
        self.path = path
        self._after_commit = after_commit
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        try:
            self._migrate()
        except AnnotatorError:
            self.close()
            raise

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
            if write:
                self._after_commit()

    def _migrate(self) -> None:
        [(found,)] = self.query("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise ProjectError(
                f"Cannot open {self.path}: its format is version {found} and this release reads up to "
                f"{len(MIGRATIONS)}. Upgrade Annotator, then open it again."
            )
        if 0 < found < len(MIGRATIONS):
            shutil.copy(self.path, self.path.with_suffix(f".version-{found}.sqlite"))
        for version in range(found, len(MIGRATIONS)):
            with self.transaction() as connection:
                if self.query("PRAGMA user_version") == [(version,)]:  # or else another process was quicker
                    migrate(connection, version)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """The connection, for one thread at a time.

        After a fault the next call connects anew: a drive that has come back does not know the old connection.
        """
        with self.lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except sqlite3.Error as error:
                self._connection = None
                raise ProjectError(f"Cannot use the project file {self.path}: {self._cause(error)}.") from error

    def _cause(self, error: sqlite3.Error) -> str:
        """What went wrong and the way out, in a user's words."""
        if not self.path.parent.exists():
            return _GONE
        code = getattr(error, "sqlite_errorname", "")
        primary_code = "_".join(code.split("_")[:2])  # SQLITE_IOERR_WRITE is an SQLITE_IOERR
        return _CAUSES.get(primary_code, str(error))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        return connection
