"""Rolling copies of the project file. The newest follows every change, so that a restore loses no label."""

import contextlib
import shutil
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.files import atomically
from annotator.project.database import ProjectError, connect, existing
from annotator.project.mirroring import catch_up, has_strayed, is_earlier_state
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
        self._is_following = False

    def kept(self) -> list[Path]:
        """The copies, newest first. Each is named by the second that it was begun."""
        return sorted(self._folder.glob("[0-9]" * 10 + ".sqlite"), reverse=True)

    def are_needed(self) -> bool:
        """Whether the project file must be restored. With no backup, a missing or empty file is a new project."""
        has_content = self._path.exists() and self._path.stat().st_size > 0
        if not has_content and not self.kept():
            return False
        # A new copy is about to replace the oldest, and must not take over damage that a quick look misses.
        return not is_sound(self._path, is_quick=self._is_recent())

    def show_damage(self) -> bool:
        """Whether a close look finds the project file damaged. It reads all of that and of the newest copy."""
        if not is_sound(self._path):
            return True
        if not self.follow():
            return False
        with contextlib.suppress(sqlite3.Error), self._newest_beside_project() as copy:
            return has_strayed(copy)
        return False

    def roll(self) -> None:
        """Begin a new copy of a sound project file, unless a recent one is up to date."""
        kept = self.kept()
        now = int(time.time())
        latest = int(kept[0].stem) if kept else 0
        if self._is_recent() and self.follow() and is_sound(kept[0], is_quick=True):
            return
        # A read-only or full disk must not keep the project shut.
        with contextlib.suppress(sqlite3.Error, OSError, AnnotatorError):
            self._folder.mkdir(exist_ok=True)
            _copy(self._path, self._folder / f"{max(now, latest + 1)}.sqlite")
            self._is_following = True
            for old in kept[KEPT - 1 :]:
                old.unlink()

    def _is_recent(self) -> bool:
        return any(time.time() - int(copy.stem) < RENEWED_AFTER_SECONDS for copy in self.kept()[:1])

    def follow(self) -> bool:
        """Bring the newest copy up to date. After a failure, the next call catches up."""
        with contextlib.suppress(sqlite3.Error, FileNotFoundError), self._newest_beside_project() as copy:
            self._is_following = is_earlier_state(copy)
            if self._is_following:
                catch_up(copy)
                copy.commit()
                return True
        return False

    def have_lost_track(self) -> bool:
        """Whether the file that the newest copy was following has given way to another. It is a quick check."""
        try:
            with self._newest_beside_project() as copy:
                return self._is_following and not is_earlier_state(copy)
        except sqlite3.Error as error:
            return _is_damage(error) and not is_sound(self._path)
        except FileNotFoundError:
            return False

    @contextlib.contextmanager
    def _newest_beside_project(self) -> Iterator[sqlite3.Connection]:
        """A transaction on the newest copy, with the project file attached."""
        kept = self.kept()
        if not kept:
            raise FileNotFoundError(self._folder)
        with contextlib.closing(connect(kept[0])) as copy:
            copy.execute("ATTACH ? AS project", [existing(self._path)])
            copy.execute("BEGIN")
            yield copy

    def restore(self, is_damaged: bool = True) -> str:
        """Put the newest sound copy in the project file's place, and say what that has cost."""
        kept = self.kept()
        fault = _fault_of(self._path) if is_damaged else "was replaced by another file while it was open"
        copy = next(filter(is_sound, kept), None)
        if not copy:
            raise ProjectError(
                f"{self._path} {fault}, and {self._folder} has no sound backup of it. Put a copy of your own in "
                f"its place, or move {self._path.parent} away and import your latest export."
            )
        [(last_action, last_time)] = _ask(copy, "SELECT coalesce(max(id), 0), max(at) FROM actions")
        lost = _photos_answered_after(last_action, [self._path, *kept])
        aside = self._path.with_suffix(f".damaged-{time.time_ns()}.sqlite")
        try:
            if self._path.exists():
                shutil.copy(self._path, aside)
            Path(f"{self._path}-journal").unlink(missing_ok=True)  # it belongs to the damaged file
            _copy(copy, self._path)
        except (sqlite3.Error, OSError) as error:
            raise ProjectError(f"{self._path} {fault}, and {copy} could not be put in its place: {error}.") from error
        sentences = [
            f"{self._path} {fault}, and has been restored from its backup.",
            _what_is_missing(time.ctime(last_time or int(copy.stem)), lost),
        ]
        if aside.exists():
            sentences.append(f"The file that was in its place is kept as {aside.name}.")
        return " ".join(sentences)


def is_sound(file: Path, is_quick: bool = False) -> bool:
    """Whether this is an undamaged project file. An empty one is not; a locked or unreachable one raises no alarm.

    A quick look does not compare the indexes with their tables.
    """
    if not file.exists():
        return False
    try:
        with contextlib.closing(connect(file)) as connection:
            connection.text_factory = bytes
            [(version,)] = connection.execute("PRAGMA user_version")
            if version > len(MIGRATIONS):  # a newer release's file is not ours to judge
                return True
            [(page_size,)] = connection.execute("PRAGMA page_size")
            if file.stat().st_size % page_size:  # SQLite would read the missing end as zeros
                return False
            check = "quick_check" if is_quick else "integrity_check"
            return version > 0 and connection.execute(f"PRAGMA {check}(1)").fetchall() == [(b"ok",)]
    except sqlite3.Error as error:
        return not _is_damage(error)
    except UnicodeDecodeError:  # SQLite's message quotes the damaged schema
        return False


def _is_damage(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"))


def _fault_of(file: Path) -> str:
    """Why an unsound project file needs restoring, as the words that follow its name."""
    if not file.exists():
        return "was deleted"
    return "was damaged or cut short" if file.stat().st_size else "was damaged (it was empty)"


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


def _copy(source: Path, target: Path) -> None:
    """Copy a database whole or not at all, also while another process writes."""
    with (
        atomically(target) as draft,
        contextlib.closing(connect(source)) as original,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)


def _ask(file: Path, question: str, *values: object) -> list[Any]:
    """The rows of a query, or none if the file is gone or too damaged to tell."""
    if file.exists():
        with contextlib.suppress(sqlite3.Error), contextlib.closing(connect(file)) as connection:
            return connection.execute(question, values).fetchall()
    return []
