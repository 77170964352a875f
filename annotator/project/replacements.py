"""Files that changed in place and may or may not show the same picture. They wait for the owner's verdict."""

from typing import NamedTuple

from annotator.project.database import Database
from annotator.project.history import History


class Replacement(NamedTuple):
    """The file at `path` held the photo `old`, and then the photo `new`."""

    old: int
    new: int
    path: str
    id: int | None = None


class Replacements:
    """The table of doubtful replacements, and the actions that decided them."""

    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def add(self, replacement: Replacement) -> None:
        self._database.query("INSERT INTO replacements (old, new, path, id) VALUES (?, ?, ?, ?)", *replacement)

    def undecided(self) -> list[Replacement]:
        """Those with no verdict in force whose new photo is present, oldest first."""
        with self._database.transaction(write=False):
            undone = self._history.timeline().undone
            verdicts = self._database.query("SELECT action, replacement FROM replacement_verdicts")
            rows = self._database.query(
                "SELECT old, new, path, id FROM replacements "
                "WHERE EXISTS (SELECT 1 FROM files WHERE photo = new AND problem IS NULL)"
            )
        decided = {replacement for action, replacement in verdicts if action not in undone}
        return [replacement for replacement in map(Replacement._make, rows) if replacement.id not in decided]

    def note_verdict(self, replacement: Replacement, action: str) -> None:
        """Count it as decided for as long as the action with this uid is in force."""
        insert = "INSERT INTO replacement_verdicts SELECT id, ? FROM actions WHERE uid = ?"
        self._database.query(insert, replacement.id, action)
