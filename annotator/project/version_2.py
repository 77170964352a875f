"""Spell out what format 2 left implied: the keywords that an import knew, who was a guest, and what an export wrote."""

import json
import sqlite3
from pathlib import PurePosixPath

from annotator.keywords import leaf
from annotator.people import owner_name

_CHANNELS = {"the photos and their sidecars": "metadata", "caption files": "captions", "folder names": "folders"}
"""By the way that an import's summary named them. Any other origin is the name of a table."""
_AS_TAGS = "UPDATE labels SET kind = 'yes', channel = ? WHERE action = ? AND kind IN ('complete', 'yes')"
_AS_NAMES = """
    UPDATE labels SET channel = 'people' WHERE action = ?1 AND kind = 'yes' AND photo IN (
        SELECT photo FROM exchanges WHERE action = ?1 AND channel = 'people'
        EXCEPT SELECT photo FROM exchanges WHERE action = ?1 AND channel = 'metadata')"""
_BEYOND_A_GROUP = """
    SELECT id FROM keywords WHERE action <= ?1
    EXCEPT SELECT keyword FROM keyword_edits WHERE kind = 'group' AND action <= ?1"""
_USED = """
    SELECT DISTINCT value FROM labels, json_each(keywords)
    WHERE action = ? AND kind IN ('complete', 'yes', 'no') ORDER BY value"""
_GUESTS = """
    UPDATE actions SET by_guest = 1
    WHERE kind IN ('label', 'gallery') AND id IN (SELECT action FROM labels WHERE base IS NULL)
    AND who NOT IN ('', ?) AND who NOT IN (
        SELECT who FROM actions WHERE NOT by_guest
        AND (kind IN ('import', 'export') OR id IN (SELECT action FROM labels WHERE base IS NOT NULL)))"""
_EXPORTED_WITHOUT_FIELDS = """
    SELECT action, photo, last_path, keywords FROM exchanges
    JOIN actions ON action = actions.id JOIN photos ON photo = photos.id
    WHERE kind = 'export' AND channel = 'metadata' AND (action, photo) IN (
        SELECT max(action), photo FROM exchanges WHERE channel = 'metadata' GROUP BY photo
        EXCEPT SELECT action, photo FROM exchanges WHERE channel = 'fields')"""


def reread_imports(connection: sqlite3.Connection) -> None:
    """Every import was stored as whole labels. Make yeses of tags, and confine a table to the keywords that it used.

    Class folders stay labels where there was no keyword but the classes.
    """
    for action, summary in connection.execute("SELECT id, summary FROM actions WHERE kind = 'import'").fetchall():
        _, names_origin, origin = summary.partition(" from ")
        is_sorting = origin == "folder names" and not connection.execute(_BEYOND_A_GROUP, (action,)).fetchone()
        if origin in _CHANNELS and not is_sorting:
            connection.execute(_AS_TAGS, (_CHANNELS[origin], action))
            connection.execute(_AS_NAMES, (action,))
        elif names_origin:
            _confine(connection, action)


def _confine(connection: sqlite3.Connection, action: int) -> None:
    used = json.dumps([keyword for (keyword,) in connection.execute(_USED, (action,))])
    scope = connection.execute("INSERT INTO scopes VALUES (NULL, ?, ?)", (action, used)).lastrowid
    connection.execute("UPDATE labels SET scope = ? WHERE action = ? AND kind = 'complete'", (scope, action))


def mark_guests(connection: sqlite3.Connection) -> None:
    """Answers that came from version 1 have no base, and all count as the owner's. Mark those under other names."""
    connection.execute(_GUESTS, (owner_name(),))


def note_exported_fields(connection: sqlite3.Connection) -> None:
    """Version 1 remembered one list for each photo. Where an export wrote it, say what the sidecar's fields held."""
    for action, photo, path, stored in connection.execute(_EXPORTED_WITHOUT_FIELDS).fetchall():
        sidecar = f"{PurePosixPath(path).suffix}.xmp"
        lines = [f"{sidecar}\t\t"]
        for name in json.loads(stored):
            fields = {"subject": leaf(name), "hierarchicalSubject": name, "TagsList": name}
            lines += [f"{sidecar}\t{field}\t{value}" for field, value in fields.items()]
        connection.execute("INSERT INTO exchanges VALUES (?, ?, 'fields', ?)", (action, photo, json.dumps(lines)))
