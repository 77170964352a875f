"""Work out what the keyword edits of format version 1 were. It stored a name for each, and left the rest implied."""

import sqlite3

from annotator.keywords import key
from annotator.project.kinds import EditKind


def classify_keyword_edits(connection: sqlite3.Connection) -> None:
    """Fill in `kind` and `merged_into`, by going through the edits with the names as they were at each."""
    undone = {action for (action,) in connection.execute("SELECT undoes FROM actions WHERE undoes IS NOT NULL")}
    keywords = connection.execute("SELECT action, id, name FROM keywords").fetchall()
    edits = connection.execute("SELECT action, id, keyword, name FROM keyword_edits").fetchall()
    names = _Names()
    waiting = sorted(keywords, reverse=True)
    for action, row, keyword, name in sorted(edits):
        while waiting and waiting[-1][0] <= action:
            _, made, spelling = waiting.pop()
            names.give(made, spelling)
        kind, merged_into = names.classify(keyword, name)
        connection.execute("UPDATE keyword_edits SET kind = ?, merged_into = ? WHERE id = ?", (kind, merged_into, row))
        if action not in undone and kind != EditKind.DESCRIBE:
            names.give(keyword, name if kind == EditKind.RENAME else None)


class _Names:
    """The keyword ids that are neither merged away nor deleted, with their names."""

    def __init__(self) -> None:
        self._by_id: dict[int, str] = {}
        self._by_key: dict[str, list[int]] = {}

    def give(self, keyword: int, name: str | None) -> None:
        if old := self._by_id.pop(keyword, None):
            self._by_key[key(old)].remove(keyword)
        if name:
            self._by_id[keyword] = name
            self._by_key.setdefault(key(name), []).append(keyword)

    def classify(self, keyword: int, name: str | None) -> tuple[EditKind, int | None]:
        """The kind of the edit that gives an id this name, and the id that it merges into."""
        # An edit of a merged keyword was stored for each of its ids. The survivor's says it all.
        if keyword not in self._by_id or name == self._by_id[keyword]:
            return EditKind.DESCRIBE, None
        if name is None:
            return EditKind.DELETE, None
        holders = self._by_key.get(key(name))
        if holders and keyword not in holders:
            return EditKind.MERGE, holders[-1]
        return EditKind.RENAME, None
