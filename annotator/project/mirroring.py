"""Keep a copy of the project file equal to it, at a cost that depends only on what has changed.

New rows are found by their row ids. Triggers note every row that is updated or deleted in the table `touched`.
The functions that take a `copy` expect the project file to be attached to it as `project`.
"""

import sqlite3

_TOUCHED = """
    CREATE TABLE touched (
        table_name TEXT NOT NULL,
        row_id INTEGER NOT NULL,
        serial INTEGER NOT NULL UNIQUE,  -- rises with every update and deletion
        PRIMARY KEY (table_name, row_id)
    ) WITHOUT ROWID"""
_TRIGGER = """
    CREATE TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON {table} BEGIN
        INSERT INTO touched VALUES ('{table}', old.rowid, (SELECT coalesce(max(serial), 0) + 1 FROM touched))
        ON CONFLICT (table_name, row_id) DO UPDATE SET serial = excluded.serial;
    END"""


def note_touched_rows(connection: sqlite3.Connection) -> None:
    """Make the table `touched`, and the triggers that fill it."""
    connection.execute(_TOUCHED)
    watch_tables(connection)


def watch_tables(connection: sqlite3.Connection) -> None:
    """Give every table the triggers that it lacks. A migration that makes a table ends with this."""
    for table in _tables(connection):
        for event in ("update", "delete"):
            connection.execute(_TRIGGER.format(table=table, event=event))


def is_earlier_state(copy: sqlite3.Connection) -> bool:
    """Whether the project file goes on from the copy: not after a migration, or if the file was swapped."""
    ours = copy.execute("PRAGMA main.user_version").fetchone()
    theirs = copy.execute("PRAGMA project.user_version").fetchone()
    if ours != theirs:
        return False
    latest = "SELECT id, uid FROM main.actions ORDER BY id DESC LIMIT 1"
    foreign = f"SELECT 1 FROM ({latest}) AS ours WHERE uid IS NOT (SELECT uid FROM project.actions WHERE id = ours.id)"
    return not copy.execute(foreign).fetchone() and _serial(copy, "main") <= _serial(copy, "project")


def catch_up(copy: sqlite3.Connection) -> None:
    """Make an earlier state of the project file equal to it."""
    since = [_serial(copy, "main")]
    for table in _tables(copy):
        names = [name for _, name, *_ in copy.execute(f"PRAGMA main.table_info({table})")]
        columns = ", ".join(["rowid", *names])
        take = f"REPLACE INTO main.{table} ({columns}) SELECT {columns} FROM project.{table}"
        # The plus sign makes SQLite search by serial, and not through every note about the table.
        touched = f"SELECT row_id FROM project.touched WHERE serial > ? AND +table_name = '{table}'"
        # Deletions go first, since SQLite hands out the ids of deleted last rows again.
        copy.execute(f"DELETE FROM main.{table} WHERE rowid IN ({touched})", since)
        copy.execute(f"{take} WHERE rowid > (SELECT coalesce(max(rowid), 0) FROM main.{table})")
        copy.execute(f"{take} WHERE rowid IN ({touched})", since)
    copy.execute("DELETE FROM main.touched WHERE serial > ?", since)  # what the copy's own triggers have just noted
    copy.execute("REPLACE INTO main.touched SELECT * FROM project.touched WHERE serial > ?", since)


def has_strayed(copy: sqlite3.Connection) -> bool:
    """Whether a row of a copy that has caught up reads otherwise in the project file, as after a flipped bit."""
    changed = "SELECT 1 FROM (SELECT rowid, * FROM main.{0} EXCEPT SELECT rowid, * FROM project.{0})"
    return any(copy.execute(changed.format(table)).fetchone() for table in _tables(copy))


def _serial(copy: sqlite3.Connection, schema: str) -> int:
    [(serial,)] = copy.execute(f"SELECT coalesce(max(serial), 0) FROM {schema}.touched")
    return int(serial)


def _tables(connection: sqlite3.Connection) -> list[str]:
    select = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in connection.execute(select) if name != "touched"]
