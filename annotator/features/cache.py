"""Vectors by file content and encoder version. The files may be deleted or damaged at any time."""

import contextlib
import json
import logging
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Bools, Floats, Indices, indices
from annotator.errors import AnnotatorError

Result = TypeVar("Result")
_SCHEMA = """CREATE TABLE IF NOT EXISTS vectors
    (version TEXT, content TEXT, vector BLOB, checksum INTEGER, PRIMARY KEY (version, content))"""
_SELECT = "SELECT rowid, content, vector, checksum FROM vectors"
_SELECT_IN_FILE_ORDER = f"{_SELECT} NOT INDEXED"
"""Quicker where a large share of the file is wanted."""
_ROWS_AT_ONCE = 128
_ADVICE = "Check that its disk is connected, has room and can be written."
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class _CacheFile:
    """An SQLite file of arrays. Any thread may use it, and it rebuilds itself when it is damaged."""

    def __init__(self, path: Path, page_size: int) -> None:
        self.path = path
        self._schema = f"PRAGMA page_size = {page_size}; {_SCHEMA}"

    def contents(self, version: str) -> set[str]:
        """The content ids that have a vector of this version."""
        if not self.path.exists():  # a read-only folder could not take a new file
            return set()
        select = "SELECT json_group_array(content) FROM vectors WHERE version = ?"  # one row is quicker than many
        return self._run(lambda connection: set(json.loads(connection.execute(select, [version]).fetchone()[0])))

    def count(self, version: str) -> int:
        if not self.path.exists():
            return 0
        select = "SELECT count(*) FROM vectors WHERE version = ?"
        return int(self._run(lambda connection: connection.execute(select, [version]).fetchone()[0]))

    def _some(self, version: str, contents: Iterable[str]) -> dict[str, bytes]:
        select = f"{_SELECT} WHERE version = ? AND content IN (SELECT value FROM json_each(?))"
        wanted = [version, json.dumps(list(contents))]
        return self._run(lambda connection: dict(_sound(connection, connection.execute(select, wanted))))

    def _insert(self, version: str, values: Mapping[str, NDArray[Any]], kind: type[np.generic]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            blobs = ((content, array.astype(kind).tobytes()) for content, array in values.items())
            rows = ((version, content, blob, zlib.crc32(blob)) for content, blob in blobs)
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

        self._run(insert)

    def _run(self, work: Callable[[sqlite3.Connection], Result], may_rebuild: bool = True) -> Result:
        """Do `work` in a transaction on a connection of its own, so that a deleted file is simply made again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.executescript(self._schema)
                return work(connection)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if not (may_rebuild and _is_damage(error)):
                raise AnnotatorError(f"Cannot use the cache {self.path}: {error}. {_ADVICE}") from error
        logging.getLogger(__name__).warning("The cache %s was damaged, and is being rebuilt.", self.path)
        with contextlib.suppress(OSError):  # on Windows another thread may have it open; the next try names the fault
            self.path.unlink()
        return self._run(work, may_rebuild=False)


class WindowCache(_CacheFile):
    """The vectors of each photo's windows, a byte a number. Only their directions are kept."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "windows.sqlite", page_size=4096)  # a large page would hold one photo and a gap

    def write(self, version: str, windows: Mapping[str, Floats]) -> None:
        """Keep a table (n_windows, width) for each content."""
        values = {}
        for content, vectors in windows.items():
            largest = np.abs(vectors).max(axis=1, keepdims=True)
            values[content] = np.round(127 * vectors / largest)
        if values:
            self._insert(version, values, np.int8)

    def some(self, version: str, contents: Iterable[str]) -> dict[str, NDArray[np.int8]]:
        """The flattened tables of those of the contents that have one."""
        return {content: np.frombuffer(value, np.int8) for content, value in self._some(version, contents).items()}


class FeatureCache(_CacheFile):
    """A vector for each content. The windows have a file of their own, which most work never opens."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "features.sqlite", page_size=32768)
        self.windows = WindowCache(folder)

    def read(self, version: str) -> dict[str, Floats]:
        return self._run(lambda connection: dict(_sound_vectors(connection, _SELECT, version)))

    def some(self, version: str, contents: Iterable[str]) -> dict[str, Floats]:
        """The vectors of those of a few contents that have one."""
        return {content: np.frombuffer(value, np.float32) for content, value in self._some(version, contents).items()}

    def table(self, version: str, contents: Sequence[str]) -> tuple[Floats, Bools]:
        """A table with a row for each of these contents, and which of the rows the cache could fill."""
        width = self.width(version)

        def fill(blocks: Iterator[tuple[Indices, Floats]]) -> tuple[Floats, Bools]:
            table = np.zeros((len(contents), width), np.float32)
            is_found = np.zeros(len(contents), bool)
            for rows, vectors in blocks:
                table[rows] = vectors
                is_found[rows] = True
            return table, is_found

        return self.in_blocks(version, contents, fill)

    def width(self, version: str) -> int:
        """How many numbers a vector of this version has; 0 if there is none."""

        def of_first(connection: sqlite3.Connection) -> int:
            rows = connection.execute(f"{_SELECT} WHERE version = ?", [version])
            return next((len(value) // 4 for _, value in _sound(connection, rows)), 0)

        return self._run(of_first)

    def in_blocks(
        self, version: str, contents: Sequence[str], take: Callable[[Iterator[tuple[Indices, Floats]]], Result]
    ) -> Result:
        """What `take` makes of these contents' vectors, which come a few at a time with their places in the list."""
        places = {content: place for place, content in enumerate(contents)}
        width = self.width(version)

        def blocks(connection: sqlite3.Connection) -> Iterator[tuple[Indices, Floats]]:
            found = _sound_vectors(connection, _SELECT_IN_FILE_ORDER, version)
            wanted = ((content, vector) for content, vector in found if content in places and len(vector) == width)
            while block := dict(islice(wanted, _ROWS_AT_ONCE)):
                yield indices(map(places.__getitem__, block)), np.array(list(block.values()))

        return self._run(lambda connection: take(blocks(connection)))

    def write(self, version: str, vectors: Mapping[str, Floats]) -> None:
        self._insert(version, vectors, np.float32)

    def replace(self, version: str, vectors: Mapping[str, Floats]) -> None:
        """Make these the only vectors of their version."""
        self._run(lambda connection: connection.execute("DELETE FROM vectors WHERE version = ?", [version]).rowcount)
        self.write(version, vectors)


def _is_damage(error: Exception) -> bool:
    """Whether the file's content is at fault, and not its disk."""
    if isinstance(error, OSError):
        return False
    code: str | None = getattr(error, "sqlite_errorname", None)
    return code is None or code.startswith(_DAMAGED)  # text that does not decode has no code of SQLite's


def _sound_vectors(connection: sqlite3.Connection, select: str, version: str) -> Iterator[tuple[str, Floats]]:
    """Each content with its vector."""
    rows = connection.execute(f"{select} WHERE version = ?", [version])
    return ((content, np.frombuffer(value, np.float32)) for content, value in _sound(connection, rows))


def _sound(connection: sqlite3.Connection, rows: Iterable[tuple[int, str, object, int]]) -> Iterator[tuple[str, bytes]]:
    """The content and value of each of these rows of `_SELECT`.

    SQLite does not notice damage inside a value, so one that fails its checksum is deleted here.
    """
    damaged = []
    for row, content, value, checksum in rows:
        if isinstance(value, bytes) and zlib.crc32(value) == checksum:
            yield content, value
        else:
            damaged.append([row])
    if damaged:
        connection.executemany("DELETE FROM vectors WHERE rowid = ?", damaged)
