"""Which photos exist. A photo is known by its content, and has any number of files."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from annotator.project.database import Database

REPLACED = " (replaced)"
"""Follows the last path of a missing photo if another photo has taken it, so that the two are never confused."""


class File(NamedTuple):
    """A file in the folder. A readable one has `content`; any other has a `problem`."""

    path: str
    size: int
    modified: int
    content: str | None
    problem: str | None = None

    @property
    def is_stand_in(self) -> bool:
        """Whether it has taken over from its RAW or JPEG twin, and has not been read yet."""
        return self.size < 0


class Photo(NamedTuple):
    """A photo with the path of its first file or, if it is missing, of the last that it had."""

    id: int
    content: str
    path: str
    present: bool
    taken: float | None
    """In seconds, if it is known."""


class Counts(NamedTuple):
    """How many photos are present, how many further files they have, and how many photos are missing."""

    photos: int
    duplicates: int
    missing: int


_READABLE = "files.photo = photos.id AND files.problem IS NULL"
_FILES = "SELECT path, size, modified, content, problem FROM files LEFT JOIN photos ON photo = id"
_LISTED = "(SELECT value FROM json_each(?))"
_IS_TAKEN = "EXISTS (SELECT 1 FROM files AS other WHERE other.path = last_path AND other.photo != photos.id)"
_LAST_PATH = f"last_path || iif({_IS_TAKEN}, '{REPLACED}', '')"
_PHOTOS = (
    f"SELECT id, content, coalesce(min(path), {_LAST_PATH}), count(path) > 0, taken "
    f"FROM photos LEFT JOIN dates ON dates.photo = id LEFT JOIN files ON {_READABLE}"
)


class Catalogue:
    """The project's photos and their files."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def photos(self) -> list[Photo]:
        """All photos, missing ones too, in the order that they were found."""
        return list(map(Photo._make, self._database.query(f"{_PHOTOS} GROUP BY id ORDER BY id")))

    def by_path(self, photos: Iterable[int]) -> list[Photo]:
        """These photos, in the order of their paths."""
        rows = self._database.query(f"{_PHOTOS} WHERE id IN {_LISTED} GROUP BY id", json.dumps(list(photos)))
        return sorted(map(Photo._make, rows), key=lambda photo: photo.path)

    def unknown(self, photos: Iterable[int]) -> list[int]:
        """Those of the ids that no photo has."""
        select = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM photos)"
        return [photo for (photo,) in self._database.query(select, json.dumps(list(photos)))]

    def contents(self) -> set[str]:
        [(contents,)] = self._database.query("SELECT json_group_array(content) FROM photos")
        return set(json.loads(contents))

    def paths_of(self, contents: Iterable[str], but: Iterable[str] = ()) -> dict[str, str]:
        """The first readable file of each of these contents that has one, leaving aside the paths in `but`."""
        select = (
            f"SELECT content, min(path) FROM photos JOIN files ON {_READABLE} "
            f"WHERE content IN {_LISTED} AND path NOT IN {_LISTED} GROUP BY id"
        )
        return dict(self._database.query(select, json.dumps(list(contents)), json.dumps(list(but))))

    def held_contents(self, but: Iterable[str]) -> set[str]:
        """The contents that have a readable file, leaving aside the paths in `but`."""
        held = f"SELECT photo FROM files WHERE problem IS NULL AND path NOT IN {_LISTED}"
        select = f"SELECT json_group_array(content) FROM photos WHERE id IN ({held})"
        [(contents,)] = self._database.query(select, json.dumps(list(but)))
        return set(json.loads(contents))

    def digest(self) -> str:
        """A text that changes whenever a photo gains or loses a file, or is edited."""
        [texts] = self._database.query(
            "SELECT (SELECT group_concat(path || '/' || photo) FROM files WHERE problem IS NULL), "
            "(SELECT group_concat(content || last_path) FROM photos)"
        )
        return hashlib.sha256("".join(filter(None, texts)).encode()).hexdigest()

    def path(self, photo: int) -> str | None:
        """The first readable file of a photo."""
        [(path,)] = self._database.query("SELECT min(path) FROM files WHERE photo = ? AND problem IS NULL", photo)
        return path

    def paths(self, missing_too: bool = True) -> dict[str, int]:
        """The photo behind each path, and behind the last path of each missing one."""
        gone = f"SELECT {_LAST_PATH}, id FROM photos WHERE NOT EXISTS (SELECT 1 FROM files WHERE {_READABLE})"
        here = "SELECT path, photo FROM files WHERE problem IS NULL"
        missing = self._database.query(gone) if missing_too else []
        return dict(missing + self._database.query(here))

    def files(self) -> dict[str, File]:
        rows = self._database.query(_FILES)
        return {file.path: file for file in map(File._make, rows)}

    def files_at(self, paths: Iterable[str]) -> dict[str, File]:
        """The known files among these paths."""
        rows = self._database.query(f"{_FILES} WHERE path IN {_LISTED}", json.dumps(list(paths)))
        return {file.path: file for file in map(File._make, rows)}

    def files_of(self, photo: int) -> list[File]:
        """The readable files of a photo."""
        rows = self._database.query(f"{_FILES} WHERE photo = ? AND problem IS NULL ORDER BY path", photo)
        return list(map(File._make, rows))

    def stamps(self) -> dict[str, tuple[int, int]]:
        """The size and the time of change that each readable file had."""
        [columns] = self._database.query(  # one row is quicker than many
            "SELECT json_group_array(path), json_group_array(size), json_group_array(modified) "
            "FROM files WHERE problem IS NULL"
        )
        paths, sizes, times = map(json.loads, columns)
        return dict(zip(paths, zip(sizes, times, strict=True), strict=True))

    def unreadable(self) -> dict[str, str]:
        return dict(sorted(self._database.query("SELECT path, problem FROM files WHERE problem IS NOT NULL")))

    def copies(self) -> list[tuple[str, str]]:
        """Each further file of a photo, with its first."""
        first = "SELECT photo, min(path) AS first FROM files WHERE problem IS NULL GROUP BY photo HAVING count(*) > 1"
        return self._database.query(
            f"SELECT path, first FROM ({first}) JOIN files USING (photo) WHERE path > first AND problem IS NULL"
        )

    def counts(self) -> Counts:
        [(files, present)] = self._database.query(
            "SELECT count(*), count(DISTINCT photo) FROM files WHERE problem IS NULL"
        )
        [(known,)] = self._database.query("SELECT count(*) FROM photos")
        return Counts(present, files - present, known - present)

    def remove(self, paths: Iterable[str]) -> None:
        """Forget files that are gone. Their photos stay, with their labels, until they are back."""
        with self._database.transaction() as connection:
            for path in paths:
                connection.execute(
                    "UPDATE photos SET last_path = ? WHERE id = (SELECT photo FROM files WHERE path = ?)", (path, path)
                )
                connection.execute("DELETE FROM files WHERE path = ?", (path,))

    def stand_in(self, path: str, other: str) -> None:
        """Make `other` the file of this path's photo."""
        self._database.query("UPDATE files SET path = ?, size = -1 WHERE path = ?", other, path)

    def fingerprint(self, content: str) -> bytes | None:
        select = "SELECT max(greys) FROM fingerprints JOIN photos ON photo = id WHERE content = ?"
        [(greys,)] = self._database.query(select, content)
        return greys

    def fingerprints(self) -> dict[int, bytes]:
        return dict(self._database.query("SELECT photo, greys FROM fingerprints"))

    def count_fingerprints(self) -> int:
        [(count,)] = self._database.query("SELECT count(*) FROM fingerprints")
        return int(count)

    def content(self, photo: int) -> str:
        [(content,)] = self._database.query("SELECT content FROM photos WHERE id = ?", photo)
        return content

    def without_fingerprint(self) -> list[tuple[int, File]]:
        """The readable files of the photos that have none, each with its photo."""
        rows = self._database.query(
            f"SELECT id, path, size, modified, content FROM photos JOIN files ON {_READABLE} "
            "WHERE id NOT IN (SELECT photo FROM fingerprints)"
        )
        return [(photo, File(*file)) for photo, *file in rows]

    def keep_fingerprints(self, by_content: Mapping[str, bytes]) -> None:
        if by_content:
            with self._database.transaction() as connection:
                insert = "REPLACE INTO fingerprints SELECT id, ? FROM photos WHERE content = ?"
                connection.executemany(insert, [(greys, content) for content, greys in by_content.items()])

    def with_date_unread(self) -> list[tuple[int, str]]:
        """The photos whose present content has not been searched for a date, each with a path."""
        # By its index of contents, SQLite would visit the dates in no order, which takes five times as long.
        unread = "SELECT id FROM photos NOT INDEXED LEFT JOIN dates ON photo = id WHERE read_from IS NOT content"
        return self._database.query(
            f"SELECT photo, min(path) FROM files WHERE photo IN ({unread}) AND problem IS NULL GROUP BY photo"
        )

    def keep_dates(self, by_photo: Mapping[int, float | None]) -> None:
        """Store when photos were taken. One whose date an edit has stripped keeps it."""
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO dates SELECT id, content, ? FROM photos WHERE id = ? ON CONFLICT (photo) "
                "DO UPDATE SET read_from = excluded.read_from, taken = coalesce(excluded.taken, taken)",
                [(taken, photo) for photo, taken in by_photo.items()],
            )

    def record(self, files: Iterable[File], edited: Set[str] = frozenset()) -> dict[str, tuple[int, int]]:
        """Store what the files hold now. The paths in `edited` show the picture that they did.

        Returns the old and the new photo of each path that went to another photo.
        """
        passed_on = {}
        with self._database.transaction() as connection:
            known = "SELECT 1 FROM photos WHERE content = ?"
            # Known content goes first: a photo that moved takes its labels along before a newcomer takes its path.
            for file in sorted(files, key=lambda file: not self._database.query(known, file.content)):
                before = _photo_at(connection, file.path)
                connection.execute("DELETE FROM files WHERE path = ?", (file.path,))
                edit_of = before if file.path in edited else None
                photo = _photo_for(connection, file, edit_of) if file.content else before
                row = (file.path, file.size, file.modified, photo, file.problem)
                connection.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", row)
                if before and photo and before != photo:
                    connection.execute("UPDATE photos SET last_path = ? WHERE id = ?", (file.path, before))
                    passed_on[file.path] = (before, photo)
        return passed_on


def _photo_at(connection: sqlite3.Connection, path: str) -> int | None:
    row = connection.execute("SELECT photo FROM files WHERE path = ?", (path,)).fetchone()
    return row[0] if row else None


def _photo_for(connection: sqlite3.Connection, file: File, before: int | None) -> int | None:
    """The photo that a readable file holds. `before` is the photo that it is an edit of, if any."""
    if same := connection.execute("SELECT id FROM photos WHERE content = ?", (file.content,)).fetchone():
        return same[0]
    if before and not connection.execute("SELECT 1 FROM files WHERE photo = ?", (before,)).fetchone():
        connection.execute("UPDATE photos SET content = ? WHERE id = ?", (file.content, before))  # edited in place
        return before
    inserted = connection.execute("INSERT INTO photos VALUES (NULL, ?, ?)", (file.content, file.path))
    return inserted.lastrowid
