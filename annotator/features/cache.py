"""Vectors by file content and encoder version. The file may be deleted or damaged at any time."""

import contextlib
import logging
import sqlite3
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError

_SCHEMA = """CREATE TABLE IF NOT EXISTS vectors
    (version TEXT, content TEXT, vector BLOB, checksum INTEGER, PRIMARY KEY (version, content))"""
_ADVICE = "Check that its disk is connected, has room and can be written."
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "features.sqlite"

    def contents(self, version: str) -> set[str]:
        return {content for (content,) in self._run("SELECT content FROM vectors WHERE version = ?", [(version,)])}

    def read(self, version: str) -> dict[str, Floats]:
        """SQLite does not notice damage inside a value, so each has a checksum. One that fails is computed again."""
        rows = self._run("SELECT content, vector, checksum FROM vectors WHERE version = ?", [(version,)])
        sound = {
            content: np.frombuffer(vector, np.float32)
            for content, vector, checksum in rows
            if isinstance(vector, bytes) and zlib.crc32(vector) == checksum
        }
        if len(sound) < len(rows):
            self.replace(version, sound)
        return sound

    def write(self, version: str, vectors: Mapping[str, Floats]) -> None:
        packed = ((content, vector.astype(np.float32).tobytes()) for content, vector in vectors.items())
        rows = [(version, content, vector, zlib.crc32(vector)) for content, vector in packed]
        self._run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def replace(self, version: str, vectors: Mapping[str, Floats]) -> None:
        self._run("DELETE FROM vectors WHERE version = ?", [(version,)])
        self.write(version, vectors)

    def _run(self, statement: str, arguments: Sequence[Sequence[Any]], may_rebuild: bool = True) -> list[Any]:
        """A connection for each call, so that any thread may call and a deleted file is simply made again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.execute(_SCHEMA)
                return [row for values in arguments for row in connection.execute(statement, values)]
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            # Text that does not decode has no code of SQLite's.
            is_damage = not isinstance(error, OSError) and getattr(error, "sqlite_errorname", _DAMAGED[0]).startswith(
                _DAMAGED
            )
            if not (is_damage and may_rebuild):
                raise AnnotatorError(f"Cannot use the cache {self.path}: {error}. {_ADVICE}") from error
        logging.getLogger(__name__).warning("The cache %s was damaged, and is being rebuilt.", self.path)
        self.path.unlink(missing_ok=True)
        return self._run(statement, arguments, may_rebuild=False)
