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

KEPT = 3
RENEWED_AFTER_SECONDS = 24 * 3600
_MOST_PHOTOS_NAMED = 20


class Backups:
    """The copies of one project file, in a folder beside it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._folder = path.parent / "backups"

    def kept(self) -> list[Path]:
        """The copies, newest first. Each is named by the second that it was begun."""
        return sorted(self._folder.glob("[0-9]" * 10 + ".sqlite"), reverse=True)

    def are_needed(self) -> bool:
        """Whether the project file must be restored. With no backup, a missing or empty file is a new project."""
        has_content = self._path.exists() and self._path.stat().st_size > 0
        if not has_content and not self.kept():
            return False
        return not is_sound(self._path)

    def roll(self) -> None:
        """Begin a new copy of a sound project file, unless a recent one is up to date."""
        kept = self.kept()
        now = int(time.time())
        latest = int(kept[0].stem) if kept else 0
        is_recent = now - latest < RENEWED_AFTER_SECONDS
        if is_recent and self.follow() and is_sound(kept[0]):
            return
        # A read-only or full disk must not keep the project shut.
        with contextlib.suppress(sqlite3.Error, OSError, AnnotatorError):
            self._folder.mkdir(exist_ok=True)
            _copy(self._path, self._folder / f"{max(now, latest + 1)}.sqlite")
            for old in kept[KEPT - 1 :]:
                old.unlink()

    def follow(self) -> bool:
        """Add the project's new rows to the newest copy. After a failure, the next call catches up."""
        kept = self.kept()
        if not kept:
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
        copy = next(filter(is_sound, kept), None)
        if not copy:
            raise ProjectError(
                f"{self._path} is damaged, and {self._folder} has no sound backup of it. Put a copy of your own in "
                f"its place, or move {self._path.parent} away and import your latest export."
            )
        [(last_action, last_time)] = _ask(copy, "SELECT coalesce(max(id), 0), max(at) FROM actions")
        lost = _photos_answered_after(last_action, [self._path, *kept])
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
        sentences = [
            f"{self._path} was damaged or gone, and has been restored from its backup.",
            _what_is_missing(time.ctime(last_time or int(copy.stem)), lost),
        ]
        if aside.exists():
            sentences.append(f"The damaged file is kept as {aside.name}.")
        return " ".join(sentences)


def is_sound(file: Path) -> bool:
    """Whether this is an undamaged project file. An empty one is not; a locked or unreachable one raises no alarm."""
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


def _photos_answered_after(action: int, files: list[Path]) -> list[str]:
    """The paths of the photos that have a later answer in any of these files."""
    later = "SELECT DISTINCT last_path FROM labels JOIN photos ON photo = photos.id WHERE action > ?"
    paths: set[str] = set()
    for file in files:
        paths.update(path for (path,) in _ask(file, later, action))
    return sorted(paths)


def _what_is_missing(latest: str, lost: list[str]) -> str:
    if not lost:
        return f"That holds every label up to {latest}; a later one, if there was any, is missing."
    names = ", ".join(lost[:_MOST_PHOTOS_NAMED])
    if len(lost) > _MOST_PHOTOS_NAMED:
        names += ", …"
    return f"What was saved after {latest} is missing: the answers for {counted(len(lost), 'photo')} ({names})."


def _shares_its_past(copy: sqlite3.Connection) -> bool:
    """Whether the copy is an earlier state of the project file: not after a migration, or if the file was swapped."""
    ours = copy.execute("PRAGMA main.user_version").fetchone()
    theirs = copy.execute("PRAGMA project.user_version").fetchone()
    latest = "SELECT id, uid FROM main.actions ORDER BY id DESC LIMIT 1"
    foreign = f"SELECT 1 FROM ({latest}) AS ours WHERE uid IS NOT (SELECT uid FROM project.actions WHERE id = ours.id)"
    return ours == theirs and not copy.execute(foreign).fetchone()


def _add_new_rows(copy: sqlite3.Connection) -> None:
    """Append the rows that the copy lacks.

    The history only grows. What is changed in place is about files, and the next indexing finds that again.
    """
    copy.execute(
        "REPLACE INTO photos SELECT * FROM project.photos WHERE id IN "  # a photo that was edited has a new file row
        "(SELECT photo FROM project.files WHERE rowid > (SELECT max(rowid) FROM main.files))"
    )
    tables = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    for (table,) in tables.fetchall():
        names = [name for _, name, *_ in copy.execute(f"PRAGMA main.table_info({table})")]
        columns = ", ".join(["rowid", *names])
        copy.execute(
            f"REPLACE INTO {table} ({columns}) SELECT {columns} FROM project.{table} "
            f"WHERE rowid > (SELECT coalesce(max(rowid), 0) FROM main.{table})"
        )


def _copy(source: Path, target: Path) -> None:
    """Copy a database whole or not at all, also while another process writes."""
    with (
        atomically(target) as draft,
        contextlib.closing(sqlite3.connect(source)) as original,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)


def _ask(file: Path, question: str, *values: object) -> list[Any]:
    """The rows of a query, or none if the file is gone or too damaged to tell."""
    if file.exists():
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(file)) as connection:
            return connection.execute(question, values).fetchall()
    return []
