"""The project file's format: numbered steps that only get appended. `user_version` counts the steps taken.

A step is a list of SQL scripts and functions. In a script a semicolon ends a statement, also inside a comment.
"""

import sqlite3
from collections.abc import Callable

from annotator.project.mirroring import note_touched_rows, watch_tables
from annotator.project.version_1 import classify_keyword_edits
from annotator.project.version_2 import mark_guests, note_exported_fields, reread_imports

_VERSION_1 = """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL CHECK (json_valid(value)));

    CREATE TABLE photos (
        id INTEGER PRIMARY KEY,
        content TEXT NOT NULL UNIQUE,  -- a hash of the file
        last_path TEXT NOT NULL        -- names the photo while it has no file
    );
    CREATE TABLE files (
        path TEXT PRIMARY KEY,
        size INTEGER NOT NULL,
        modified INTEGER NOT NULL,
        photo INTEGER REFERENCES photos,
        problem TEXT                   -- why the file cannot be read
    );
    CREATE INDEX files_by_photo ON files (photo);

    -- The history. Rows are only ever added: an undo is an action that names the one it takes back.
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uid TEXT NOT NULL UNIQUE,      -- made by the client, so that a resend is harmless
        kind TEXT NOT NULL,
        who TEXT NOT NULL,
        at REAL NOT NULL,
        summary TEXT NOT NULL,
        undoes INTEGER REFERENCES actions
    );
    CREATE TABLE keywords (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,            -- as first spelt
        action INTEGER NOT NULL REFERENCES actions
    );
    CREATE TABLE keyword_edits (
        id INTEGER PRIMARY KEY,
        action INTEGER NOT NULL REFERENCES actions,
        keyword INTEGER NOT NULL REFERENCES keywords,
        name TEXT,                     -- NULL deletes it, and another keyword's name merges the two
        meaning TEXT                   -- NULL leaves it as it was
    );
    CREATE TABLE labels (
        id INTEGER PRIMARY KEY,
        action INTEGER NOT NULL REFERENCES actions,
        photo INTEGER NOT NULL REFERENCES photos,
        kind TEXT NOT NULL CHECK (kind IN ('complete', 'yes', 'no', 'skip', 'train', 'test')),
        keywords TEXT NOT NULL,        -- this and the next two: JSON lists of keyword ids
        guessed TEXT NOT NULL,         -- the model's confident suggestions
        preticked TEXT NOT NULL,       -- those of them that were shown ticked
        source TEXT NOT NULL CHECK (source IN ('human', 'simulated')),
        round INTEGER,
        reason TEXT NOT NULL,
        seconds REAL,
        CHECK (json_valid(keywords) AND json_valid(guessed) AND json_valid(preticked))  -- so that damage shows
    );
    CREATE INDEX labels_by_action ON labels (action);

    CREATE TABLE offers (
        id INTEGER PRIMARY KEY,
        round INTEGER NOT NULL,
        photo INTEGER NOT NULL REFERENCES photos,
        reason TEXT NOT NULL,          -- a strategy, or 'check'
        resembles TEXT NOT NULL,       -- JSON list of photo ids
        readers INTEGER NOT NULL       -- how many people should label it, or 0 once withdrawn
    );

    -- What was last read from or written to a kind of file, to tell a person's changes there from our own.
    CREATE TABLE exchanges (
        action INTEGER NOT NULL REFERENCES actions,
        photo INTEGER NOT NULL REFERENCES photos,
        channel TEXT NOT NULL,
        keywords TEXT NOT NULL         -- JSON list of names
    );
    """

_VERSION_2 = """
    ALTER TABLE actions ADD COLUMN by_guest INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX undos ON actions (id) WHERE undoes IS NOT NULL;
    CREATE INDEX keywords_by_action ON keywords (action);

    ALTER TABLE keyword_edits ADD COLUMN kind TEXT NOT NULL DEFAULT 'describe';  -- the name is a rename's or a group's
    ALTER TABLE keyword_edits ADD COLUMN merged_into INTEGER REFERENCES keywords;
    CREATE INDEX keyword_edits_by_action ON keyword_edits (action);

    CREATE TABLE new_labels (
        id INTEGER PRIMARY KEY,
        action INTEGER NOT NULL REFERENCES actions,
        photo INTEGER NOT NULL REFERENCES photos,
        kind TEXT NOT NULL CHECK (kind IN ('complete', 'yes', 'no', 'clear', 'skip', 'train', 'test')),
        keywords TEXT NOT NULL,
        guessed TEXT NOT NULL,
        preticked TEXT NOT NULL,
        source TEXT NOT NULL CHECK (source IN ('human', 'simulated')),
        round INTEGER,
        reason TEXT NOT NULL,
        seconds REAL,
        base INTEGER,                  -- the latest action that its author saw
        yields TEXT NOT NULL,          -- JSON list of the keyword ids on which an earlier answer stands
        disputes TEXT NOT NULL,        -- those of them that wait in Review
        CHECK (json_valid(keywords) AND json_valid(guessed) AND json_valid(preticked)),
        CHECK (json_valid(yields) AND json_valid(disputes))
    );
    INSERT INTO new_labels SELECT *, NULL, '[]', '[]' FROM labels;
    DROP TABLE labels;
    ALTER TABLE new_labels RENAME TO labels;
    CREATE INDEX labels_by_action ON labels (action);
    CREATE INDEX labels_by_photo ON labels (photo);

    CREATE TABLE fingerprints (photo INTEGER NOT NULL UNIQUE REFERENCES photos, greys BLOB NOT NULL);
    CREATE TABLE dates (
        photo INTEGER NOT NULL UNIQUE REFERENCES photos,
        read_from TEXT NOT NULL,       -- the content whose header was read
        taken REAL                     -- seconds since 1970 on the camera's clock, or NULL if it is unknown
    );
    -- Files that changed in place, and may or may not show the picture that they did.
    CREATE TABLE replacements (
        id INTEGER PRIMARY KEY,
        old INTEGER NOT NULL REFERENCES photos,
        new INTEGER NOT NULL REFERENCES photos,
        path TEXT NOT NULL,
        modified INTEGER NOT NULL      -- of the old file, which names its thumbnail
    );
    CREATE TABLE replacement_verdicts (
        action INTEGER NOT NULL REFERENCES actions,
        replacement INTEGER NOT NULL REFERENCES replacements
    );
    """

_VERSION_3 = """
    -- The keywords that some labels are about, such as those that an imported table uses.
    CREATE TABLE scopes (
        id INTEGER PRIMARY KEY,
        action INTEGER NOT NULL REFERENCES actions,
        keywords TEXT NOT NULL CHECK (json_valid(keywords))
    );
    CREATE INDEX scopes_by_action ON scopes (action);
    ALTER TABLE labels ADD COLUMN scope INTEGER REFERENCES scopes;   -- NULL is every keyword that existed
    ALTER TABLE labels ADD COLUMN channel TEXT NOT NULL DEFAULT '';  -- the kind of file that a yes was read from

    ALTER TABLE replacements DROP COLUMN modified;
    DELETE FROM dates WHERE taken IS NULL;  -- so that the files beside those photos are searched too

    -- Random checks, a row for each draw.
    CREATE TABLE checks (id INTEGER PRIMARY KEY, batch TEXT NOT NULL CHECK (json_valid(batch)));
    """

MIGRATIONS: list[list[str | Callable[[sqlite3.Connection], None]]] = [
    [_VERSION_1],
    [_VERSION_2, classify_keyword_edits, note_touched_rows],
    [_VERSION_3, reread_imports, mark_guests, note_exported_fields, watch_tables],
]


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Take the step from this version to the next, inside the caller's transaction."""
    for part in MIGRATIONS[version]:
        if callable(part):
            part(connection)
        else:
            for statement in part.split(";"):
                connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {version + 1}")
