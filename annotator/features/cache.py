"""Vectors by file content and encoder version. The file may be deleted or damaged at any time."""

import contextlib
import logging
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.errors import AnnotatorError

Result = TypeVar("Result")
_SCHEMA = """PRAGMA page_size = 32768; CREATE TABLE IF NOT EXISTS vectors
    (version TEXT, content TEXT, vector BLOB, checksum INTEGER, PRIMARY KEY (version, content))"""
_ADVICE = "Check that its disk is connected, has room and can be written."
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class FeatureCache:
    """An SQLite file of vectors. Any thread may use it, and it rebuilds itself when it is damaged."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "features.sqlite"

    def contents(self, version: str) -> set[str]:
        """The content ids that have a vector of this version."""
        select = "SELECT content FROM vectors WHERE version = ?"
        return self._run(lambda connection: {content for (content,) in connection.execute(select, [version])})

    def read(self, version: str) -> dict[str, Floats]:
        return self._run(lambda connection: dict(_sound_vectors(connection, version)))

    def table(self, version: str, contents: Sequence[str]) -> tuple[Floats, Bools]:
        """A table with a row for each of these contents, and which of the rows the cache could fill."""
        rows = {content: row for row, content in enumerate(contents)}

        def fill(connection: sqlite3.Connection) -> tuple[Floats, Bools]:
            table = np.zeros((len(contents), 0), np.float32)
            found = np.zeros(len(contents), dtype=bool)
            for content, vector in _sound_vectors(connection, version):
                if content not in rows:
                    continue
                if not table.size:  # the first vector tells the width
                    table = np.zeros((len(contents), len(vector)), np.float32)
                table[rows[content]] = vector
                found[rows[content]] = True
            return table, found

        return self._run(fill)

    def write(self, version: str, vectors: Mapping[str, Floats]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            for content, vector in vectors.items():
                packed = vector.astype(np.float32).tobytes()
                row = (version, content, packed, zlib.crc32(packed))
                connection.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", row)

        self._run(insert)

    def replace(self, version: str, vectors: Mapping[str, Floats]) -> None:
        """Make these the only vectors of their version."""
        self._run(lambda connection: connection.execute("DELETE FROM vectors WHERE version = ?", [version]).rowcount)
        self.write(version, vectors)

    def _run(self, work: Callable[[sqlite3.Connection], Result], may_rebuild: bool = True) -> Result:
        """Do `work` in a transaction on a connection of its own, so that a deleted file is simply made again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.executescript(_SCHEMA)
                return work(connection)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if not (may_rebuild and _is_damage(error)):
                raise AnnotatorError(f"Cannot use the cache {self.path}: {error}. {_ADVICE}") from error
        logging.getLogger(__name__).warning("The cache %s was damaged, and is being rebuilt.", self.path)
        self.path.unlink(missing_ok=True)
        return self._run(work, may_rebuild=False)


def _is_damage(error: Exception) -> bool:
    """Whether the file's content is at fault, and not its disk."""
    if isinstance(error, OSError):
        return False
    code: str | None = getattr(error, "sqlite_errorname", None)
    return code is None or code.startswith(_DAMAGED)  # text that does not decode has no code of SQLite's


def _sound_vectors(connection: sqlite3.Connection, version: str) -> Iterator[tuple[str, Floats]]:
    """Each content with its vector, in the file's order.

    SQLite does not notice damage inside a value, so one that fails its checksum is deleted here.
    """
    select = "SELECT rowid, content, vector, checksum FROM vectors NOT INDEXED WHERE version = ?"
    damaged = []
    for row, content, vector, checksum in connection.execute(select, [version]):
        if isinstance(vector, bytes) and zlib.crc32(vector) == checksum:
            yield content, np.frombuffer(vector, np.float32)
        else:
            damaged.append([row])
    if damaged:
        connection.executemany("DELETE FROM vectors WHERE rowid = ?", damaged)
