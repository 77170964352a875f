"""The SQLite file: opening it, bringing it up to date, and saying plainly why it cannot be used."""

import contextlib
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.project.schema import MIGRATIONS

_READ_ONLY = "it cannot be written. Give --project a folder that can, or mend its permissions"
_DAMAGED = "it is damaged. Open the project again to restore it from its backup"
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


class DamagedProject(ProjectError):
    pass


class Database:
    """One connection, shared by threads. It keeps SQLite's rollback journal, which also works on network drives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            self.query("PRAGMA synchronous = FULL")
            self.query("PRAGMA foreign_keys = ON")
            self._migrate()
        except AnnotatorError:
            self.close()
            raise

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def query(self, statement: str, *values: Any) -> list[Any]:
        with self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextlib.contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when it ends. An inner one joins the outer one."""
        with self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection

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
                    for statement in MIGRATIONS[version].split(";"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {version + 1}")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self.lock:
                yield
        except sqlite3.Error as error:
            cause = _CAUSES.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]), str(error))
            kind = DamagedProject if cause == _DAMAGED else ProjectError
            raise kind(f"Cannot use the project file {self.path}: {cause}.") from error
