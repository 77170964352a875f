"""Rolling copies of the project file. The newest follows every change, so that a restore loses no label."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.files import atomically
from annotator.project.database import ProjectError
from annotator.project.schema import MIGRATIONS
from annotator.wording import counted

KEPT, RENEWED_AFTER_SECONDS = 3, 24 * 3600
_NAMED = 20


class Backups:
    def __init__(self, path: Path) -> None:
        self._path, self._folder = path, path.parent / "backups"

    def kept(self) -> list[Path]:
        """Newest first. Each is named by the second that it was begun."""
        return sorted(self._folder.glob("[0-9]" * 10 + ".sqlite"), reverse=True)

    def are_needed(self) -> bool:
        """With no backup, a missing or empty file is a new project."""
        is_new = not self.kept() and not (self._path.exists() and self._path.stat().st_size)
        return not is_new and not is_sound(self._path)

    def roll(self) -> None:
        """Begin a new copy of a sound project file, unless a recent one is up to date."""
        kept, now = self.kept(), int(time.time())
        latest = int(kept[0].stem) if kept else 0
        if now - latest < RENEWED_AFTER_SECONDS and self.follow() and is_sound(kept[0]):
            return
        with contextlib.suppress(
            sqlite3.Error, OSError, AnnotatorError
        ):  # a read-only or full disk must not keep the project shut
            self._folder.mkdir(exist_ok=True)
            _copy(self._path, self._folder / f"{max(now, latest + 1)}.sqlite")
            for old in kept[KEPT - 1 :]:
                old.unlink()

    def follow(self) -> bool:
        """Add the project's new rows to the newest copy. After a failure, the next call catches up."""
        if not (kept := self.kept()):
            return False
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(kept[0])) as copy, copy:
            copy.execute("ATTACH ? AS project", [str(self._path)])
            copy.execute("BEGIN")
            if _shares_its_past(copy):
                _add_new_rows(copy)
                copy.commit()
                return True
        return False

    def restore(self) -> str:
        """Put the newest sound copy in the project file's place, and say what that has cost."""
        kept = self.kept()
        if not (copy := next(filter(is_sound, kept), None)):
            raise ProjectError(
                f"{self._path} is damaged, and {self._folder} has no sound backup of it. Put a copy of your own in "
                f"its place, or move {self._path.parent} away and import your latest export."
            )
        [(action, at)] = _ask(copy, "SELECT coalesce(max(id), 0), max(at) FROM actions")
        later = "SELECT DISTINCT last_path FROM labels JOIN photos ON photo = photos.id WHERE action > ?"
        lost = sorted({path for file in (self._path, *kept) for (path,) in _ask(file, later, action)})
        aside = self._path.with_suffix(f".damaged-{int(time.time())}.sqlite")
        try:
            if self._path.exists():
                shutil.copy(self._path, aside)
            Path(f"{self._path}-journal").unlink(missing_ok=True)  # it belongs to the damaged file
            _copy(copy, self._path)
        except (sqlite3.Error, OSError) as error:
            raise ProjectError(
                f"{self._path} is damaged, and {copy} could not be put in its place: {error}."
            ) from error
        return (
            f"{self._path} was damaged or gone, and has been restored from its backup. "
            + _what_is_missing(time.ctime(at or int(copy.stem)), lost)
            + (f" The damaged file is kept as {aside.name}." if aside.exists() else "")
        )


def is_sound(file: Path) -> bool:
    """An empty file is not. A file that is merely locked or out of reach raises no alarm here."""
    if not file.exists():
        return False
    try:
        with contextlib.closing(sqlite3.connect(file, timeout=60)) as connection:
            connection.text_factory = bytes
            [(version,)] = connection.execute("PRAGMA user_version")
            if version > len(MIGRATIONS):  # a newer release's file is not ours to judge
                return True
            return version > 0 and connection.execute("PRAGMA quick_check(1)").fetchall() == [(b"ok",)]
    except sqlite3.Error as error:
        return not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"))
    except UnicodeDecodeError:  # SQLite's message quotes the damaged schema
        return False


def _what_is_missing(latest: str, lost: list[str]) -> str:
    if not lost:
        return f"That holds every label up to {latest}; a later one, if there was any, is missing."
    names = ", ".join(lost[:_NAMED]) + (", …" if lost[_NAMED:] else "")
    return f"What was saved after {latest} is missing: the answers for {counted(len(lost), 'photo')} ({names})."


def _shares_its_past(copy: sqlite3.Connection) -> bool:
    """Not so after a migration, or where somebody has put another file in the project's place."""
    ours, theirs = (copy.execute(f"PRAGMA {name}.user_version").fetchone() for name in ("main", "project"))
    latest = "SELECT id, uid FROM main.actions ORDER BY id DESC LIMIT 1"
    foreign = f"SELECT 1 FROM ({latest}) AS ours WHERE uid IS NOT (SELECT uid FROM project.actions WHERE id = ours.id)"
    return ours == theirs and not copy.execute(foreign).fetchone()


def _add_new_rows(copy: sqlite3.Connection) -> None:
    """The history only grows. What is changed in place is about files, and the next indexing finds that again."""
    copy.execute(
        "REPLACE INTO photos SELECT * FROM project.photos WHERE id IN "  # a photo that was edited has a new file row
        "(SELECT photo FROM project.files WHERE rowid > (SELECT max(rowid) FROM main.files))"
    )
    tables = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    for (table,) in tables.fetchall():
        columns = ", ".join(["rowid", *(column[1] for column in copy.execute(f"PRAGMA main.table_info({table})"))])
        copy.execute(
            f"REPLACE INTO {table} ({columns}) SELECT {columns} FROM project.{table} "
            f"WHERE rowid > (SELECT coalesce(max(rowid), 0) FROM main.{table})"
        )


def _copy(source: Path, target: Path) -> None:
    """Whole or not at all, also while another process writes."""
    with (
        atomically(target) as draft,
        contextlib.closing(sqlite3.connect(source)) as original,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)


def _ask(file: Path, question: str, *values: object) -> list[Any]:
    """As much as a damaged file can tell."""
    if file.exists():
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(file)) as connection:
            return connection.execute(question, values).fetchall()
    return []
