"""What a long history costs: opening, a label, an undo and keyword edits."""

import contextlib
import json
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from annotator.project.schema import migrate
from benchmarks.history_steps import timings
from benchmarks.places import WORK

PHOTOS = 100_000
KEYWORDS = 500
SIZES = [(20_000, 5000), (200_000, 5000), (50_000, 50_000), (200_000, 50_000)]
"""Actions, and how many of them are a photo's first label."""
_PEOPLE = ["Ann", "Bob", "Cy"]
_ACTIONS_BETWEEN_UNDOS = 50
_YEAR_SECONDS = 365 * 24 * 3600


def build(directory: Path, actions: int, labels: int, keywords: int = KEYWORDS) -> None:
    """Write a project of format 1, which has the fewest columns. Its photos have no files."""
    rng = np.random.default_rng(0)
    directory.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(directory / "project.sqlite")) as connection, connection:
        migrate(connection, 0)
        photos = [(photo, rng.bytes(16).hex(), f"{photo}.jpg") for photo in range(1, PHOTOS + 1)]
        connection.executemany("INSERT INTO photos VALUES (?, ?, ?)", photos)
        connection.execute("INSERT INTO files SELECT last_path, 0, 0, id, NULL FROM photos")
        names = [(keyword, f"keyword {keyword}") for keyword in range(1, keywords + 1)]
        connection.executemany("INSERT INTO keywords VALUES (?, ?, 1)", names)
        for action, entry in enumerate(_entries(actions, labels, keywords, rng), 1):
            kind = "undo" if entry is None else "label" if entry[1] == "complete" else "gallery"
            at = 1.7e9 + _YEAR_SECONDS * action / actions
            undoes = action - 1 if entry is None else None
            row = (action, rng.bytes(16).hex(), kind, _PEOPLE[action % 3], at, f"Answered {action}.jpg", undoes)
            connection.execute("INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if entry:
                insert = "INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, '[]', 'human', ?, ?, ?)"
                connection.execute(insert, (action, *entry))


def _entries(actions: int, labels: int, keywords: int, rng: np.random.Generator) -> Iterator[tuple[object, ...] | None]:
    """Each action's one entry, or None for an undo of the action before.

    Labels have up to four keywords, by Zipf's law. The other actions are a yes or a no, half of them on any photo.
    """
    shares = 1 / np.arange(1, keywords + 1)
    drawn = (rng.choice(keywords, (actions, 4), p=shares / shares.sum()) + 1).tolist()
    is_label = rng.permutation(actions) < labels
    others = rng.integers(1, np.where(rng.random(actions) < 0.5, labels, PHOTOS) + 1).tolist()
    labelled = 0
    for at, named in enumerate(drawn):
        if is_label[at]:
            labelled += 1
            given = json.dumps(sorted(set(named)))
            reason = "random" if labelled % 10 else "check"
            yield labelled, "complete", given, json.dumps(named[:1]), 1 + labelled // 50, reason, 1 + 5 * rng.random()
        elif at and at % _ACTIONS_BETWEEN_UNDOS == 0 and not is_label[at - 1]:
            yield None
        else:
            yield others[at], "no" if at % 3 else "yes", json.dumps(named[:1]), "[]", None, "gallery", None


def main() -> None:
    WORK.mkdir(exist_ok=True)
    columns = {}
    for actions, labels in SIZES:
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            project = Path(scratch, "project")
            build(project, actions, labels)
            columns[f"{actions:,} / {labels:,}"] = timings(project)
    print(f"Median milliseconds with the next ledger, by actions / labels; {PHOTOS:,} photos, {KEYWORDS} keywords")
    print(pd.DataFrame(columns).round(1).to_string())
