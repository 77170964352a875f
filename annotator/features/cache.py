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
    def __init__(self, folder: Path) -> None:
        self.path = folder / "features.sqlite"

    def contents(self, version: str) -> set[str]:
        select = "SELECT content FROM vectors WHERE version = ?"
        return self._run(lambda connection: {content for (content,) in connection.execute(select, [version])})

    def read(self, version: str) -> dict[str, Floats]:
        return self._run(lambda connection: dict(_sound_vectors(connection, version)))

    def table(self, version: str, contents: Sequence[str]) -> tuple[Floats, Bools]:
        """A row for each of these, and which of them the cache has."""
        rows = {content: row for row, content in enumerate(contents)}

        def fill(connection: sqlite3.Connection) -> tuple[Floats, Bools]:
            table, found = np.zeros((len(contents), 0), np.float32), np.zeros(len(contents), dtype=bool)
            for content, vector in _sound_vectors(connection, version):
                if (row := rows.get(content)) is not None:
                    table = table if table.size else np.zeros((len(contents), len(vector)), np.float32)
                    table[row], found[row] = vector, True
            return table, found

        return self._run(fill)

    def write(self, version: str, vectors: Mapping[str, Floats]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            packed = ((content, vector.astype(np.float32).tobytes()) for content, vector in vectors.items())
            rows = ((version, content, vector, zlib.crc32(vector)) for content, vector in packed)
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

        self._run(insert)

    def replace(self, version: str, vectors: Mapping[str, Floats]) -> None:
        self._run(lambda connection: connection.execute("DELETE FROM vectors WHERE version = ?", [version]).rowcount)
        self.write(version, vectors)

    def _run(self, work: Callable[[sqlite3.Connection], Result], may_rebuild: bool = True) -> Result:
        """A connection for each call, so that any thread may call and a deleted file is simply made again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.executescript(_SCHEMA)
                return work(connection)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            # Text that does not decode has no code of SQLite's.
            is_damage = not isinstance(error, OSError) and getattr(error, "sqlite_errorname", _DAMAGED[0]).startswith(
                _DAMAGED
            )
            if not (is_damage and may_rebuild):
                raise AnnotatorError(f"Cannot use the cache {self.path}: {error}. {_ADVICE}") from error
        logging.getLogger(__name__).warning("The cache %s was damaged, and is being rebuilt.", self.path)
        self.path.unlink(missing_ok=True)
        return self._run(work, may_rebuild=False)


def _sound_vectors(connection: sqlite3.Connection, version: str) -> Iterator[tuple[str, Floats]]:
    """In the file's order. SQLite does not notice damage inside a value, so one that fails its checksum is deleted."""
    select, damaged = "SELECT rowid, content, vector, checksum FROM vectors NOT INDEXED WHERE version = ?", []
    for row, content, vector, checksum in connection.execute(select, [version]):
        if isinstance(vector, bytes) and zlib.crc32(vector) == checksum:
            yield content, np.frombuffer(vector, np.float32)
        else:
            damaged.append([row])
    if damaged:
        connection.executemany("DELETE FROM vectors WHERE rowid = ?", damaged)
