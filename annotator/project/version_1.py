"""Spell out what format version 1 left implied. It stored a name for each keyword id, and equal names were a merge."""

import json
import math
import sqlite3
from collections import defaultdict
from typing import NamedTuple

from annotator.keywords import key
from annotator.project.kinds import EditKind


class _Edit(NamedTuple):
    action: int
    row: int
    keyword: int
    name: str | None
    meaning: str | None


def classify_keyword_edits(connection: sqlite3.Connection) -> None:
    """Fill in `kind` and `merged_into`, so that each keyword has the photos and the meaning that it had."""
    names = _Names(connection)
    merges: dict[int, tuple[int, int]] = {}
    """For each id that is merged away, the action and the survivor."""
    for edit in names.edits:
        # An edit of a merged keyword was stored for each of its ids. The survivor's says it all.
        kind, survivor = (EditKind.DESCRIBE, None) if edit.keyword in merges else names.classify(edit, merges)
        update = "UPDATE keyword_edits SET kind = ?, merged_into = ? WHERE id = ?"
        connection.execute(update, (kind, survivor, edit.row))
        if survivor and names.stands(edit.action):
            merges[edit.keyword] = (edit.action, survivor)
    _keep_meanings(connection, names, merges)
    _widen_noes(connection, names)


class _Names:
    """What each keyword id was called, edit by edit."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        undos = "SELECT undoes, min(id) FROM actions WHERE undoes IS NOT NULL GROUP BY undoes"
        self._undone_at: dict[int, int] = dict(connection.execute(undos).fetchall())
        edits = connection.execute("SELECT action, id, keyword, name, meaning FROM keyword_edits ORDER BY id")
        self.edits = list(map(_Edit._make, edits))
        keywords = connection.execute("SELECT action, 0, id, name, NULL FROM keywords")
        self._steps: dict[int, list[_Edit]] = defaultdict(list)
        """By id: its making, then its edits."""
        self._ever_called: dict[str, set[int]] = defaultdict(set)
        for step in [*map(_Edit._make, keywords), *self.edits]:
            self._steps[step.keyword].append(step)
            self._ever_called[key(step.name or "")].add(step.keyword)

    def stands(self, action: int, moment: float = math.inf) -> bool:
        return action not in self._undone_at or self._undone_at[action] > moment

    def before(self, keyword: int, action: float, seen_at: float = math.inf) -> str:
        """An id's name before an action, under the undos up to `seen_at`. Empty if it was deleted or not yet made."""
        making, *edits = self._steps[keyword]
        standing = [edit for edit in edits if edit.action < action and self.stands(edit.action, seen_at)]
        return ([making, *standing][-1].name or "") if making.action <= action else ""

    def holders(self, name: str, action: float, seen_at: float = math.inf) -> list[int]:
        """The ids that had a name before an action."""
        candidates = sorted(self._ever_called[key(name)])
        return [each for each in candidates if key(self.before(each, action, seen_at)) == key(name)]

    def classify(self, edit: _Edit, merged: dict[int, tuple[int, int]]) -> tuple[EditKind, int | None]:
        """The kind of an edit, and the id that it merges into."""
        if edit.name is None:
            return EditKind.DELETE, None
        if edit.name == self.before(edit.keyword, edit.action):
            return EditKind.DESCRIBE, None
        # An undo could part two ids of one name. They are a merge only if they went the same way from here on.
        holders = self.holders(edit.name, edit.action)
        holders.sort(key=lambda holder: self.before(holder, edit.action) != edit.name)  # the same spelling first
        for holder in holders:
            is_other = holder != edit.keyword and holder not in merged
            stays = key(self.before(holder, edit.action + 1)) == key(edit.name)
            if is_other and stays and self._after(holder, edit.action) == self._after(edit.keyword, edit.action):
                return EditKind.MERGE, holder
        return EditKind.RENAME, None

    def _after(self, keyword: int, action: int) -> list[tuple[int, str | None]]:
        return [(e.action, e.name) for e in self._steps[keyword] if e.action > action and self.stands(e.action)]


def _keep_meanings(connection: sqlite3.Connection, names: _Names, merges: dict[int, tuple[int, int]]) -> None:
    """Of merged keywords, the one that was edited first gave the meaning. The merge hands it to the survivor."""
    meanings: dict[int, str] = {}
    for edit in names.edits:
        if names.stands(edit.action):
            meanings[edit.keyword] = meanings.get(edit.keyword, "") if edit.meaning is None else edit.meaning
    shown: dict[str, str] = {}
    for keyword in filter(meanings.get, meanings):
        shown.setdefault(key(names.before(keyword, math.inf)), meanings[keyword])
    for action, survivor in merges.values():
        name = names.before(survivor, math.inf)
        meaning = shown.get(key(name))
        if name and meaning and meaning != meanings.get(survivor):
            insert = "INSERT INTO keyword_edits (action, keyword, kind, meaning) VALUES (?, ?, ?, ?)"
            connection.execute(insert, (action, survivor, EditKind.DESCRIBE, meaning))


def _widen_noes(connection: sqlite3.Connection, names: _Names) -> None:
    """A no named one id of its keyword. Add the others of that name which the photo had, or their yes would return."""
    earlier = """
        SELECT action, value FROM labels, json_each(keywords)
        WHERE photo = ? AND action < ? AND kind IN ('complete', 'yes')"""
    noes = connection.execute("SELECT id, action, photo, keywords FROM labels WHERE kind = 'no'").fetchall()
    for row, action, photo, stored in noes:
        named = set(json.loads(stored))
        seen = {names.before(keyword, action, seen_at=action) for keyword in named}
        others = {holder for name in seen for holder in names.holders(name, action, seen_at=action)} - named
        if others:
            had = {keyword for at, keyword in connection.execute(earlier, (photo, action)) if names.stands(at)}
            widened = json.dumps(sorted(named | (others & had)))
            connection.execute("UPDATE labels SET keywords = ? WHERE id = ?", (widened, row))
