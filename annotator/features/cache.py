"""Vectors by file content and encoder version. The file may be deleted or damaged at any time."""

import contextlib
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (version TEXT, content TEXT, vector BLOB, PRIMARY KEY (version, content))"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "features.sqlite"

    def contents(self, version: str) -> set[str]:
        return {content for (content,) in self._run("SELECT content FROM vectors WHERE version = ?", [(version,)])}

    def read(self, version: str) -> dict[str, Floats]:
        rows = self._run("SELECT content, vector FROM vectors WHERE version = ?", [(version,)])
        return {content: np.frombuffer(vector, np.float32) for content, vector in rows}

    def write(self, version: str, vectors: Mapping[str, Floats]) -> None:
        rows = [(version, content, vector.astype(np.float32).tobytes()) for content, vector in vectors.items()]
        self._run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def replace(self, version: str, vectors: Mapping[str, Floats]) -> None:
        self._run("DELETE FROM vectors WHERE version = ?", [(version,)])
        self.write(version, vectors)

    def _run(self, statement: str, arguments: Sequence[Sequence[Any]]) -> list[Any]:
        """A connection for each call, so that any thread may call and a deleted file is simply made again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.execute(_SCHEMA)
                return [row for values in arguments for row in connection.execute(statement, values)]
        except (sqlite3.Error, OSError) as error:
            if not getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                raise AnnotatorError(f"Cannot use the cache {self.path}: {error}.") from error
        self.path.unlink(missing_ok=True)
        return self._run(statement, arguments)
