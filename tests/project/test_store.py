import sqlite3

import pytest

from annotator import AnnotatorError, Project
from annotator.project.ledger import Entry
from tests.support.helpers import label


def labels(project):
    """As another process sees them; the ledger that was kept up to date step by step must agree."""
    with Project(project.folder) as reopened:
        assert reopened.history.ledger().labels == project.history.ledger().labels
    return {photo: sorted(keywords) for photo, keywords in project.history.ledger().labels.items()}


def test_a_keyword_is_one_whatever_its_case_spacing_or_unicode_form(project):
    label(project, 1, " Café  au lait", "Places | Spain")
    label(project, 2, "CAFE\u0301 AU LAIT", "café au lait", "places|spain")
    assert labels(project) == {photo: ["Café au lait", "Places|Spain"] for photo in (1, 2)}


def test_odd_looking_keywords_are_ordinary(project):
    label(project, 1, "007", "NA", "a_b", "black, white")
    assert labels(project) == {1: ["007", "NA", "a_b", "black, white"]}


def test_undo_brings_back_the_label_before_and_drops_a_keyword_made_by_a_slip(project):
    label(project, 1, "sky")
    project.history.undo(label(project, 1, "SKYY"), "owner")
    assert labels(project) == {1: ["sky"]}
    assert project.history.ledger().counts == {"sky": 1}


def test_a_partial_label_speaks_of_its_keyword_alone(project):
    label(project, 1, "sky", kind="yes")
    label(project, 1, "sea", kind="no")
    label(project, 2, "sky", "sea")
    label(project, 2, "sea", kind="no")
    ledger = project.history.ledger()
    assert [ledger.answer(1, name) for name in ("sky", "sea", "sun")] == [True, False, None]
    assert labels(project) == {2: ["sky"]}


def test_a_failed_action_leaves_nothing_behind(project):
    with pytest.raises(AnnotatorError, match="limit is 200"), project.history.change("import", "owner") as change:
        change.add([Entry(1, keywords=frozenset({"sky"})), Entry(2, keywords=frozenset({"x" * 201}))])
    label(project, 3, "sea")
    assert labels(project) == {3: ["sea"]}


def test_what_another_process_writes_is_seen(project):
    project.history.ledger()
    with Project(project.folder) as other:
        label(other, 1, "sky")
    assert labels(project) == {1: ["sky"]}


def test_a_project_from_a_newer_release_is_refused_and_left_alone(project, cli):
    with sqlite3.connect(project.database.path) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = project.database.path.read_bytes()
    assert "version 99" in cli.error("status", project.folder)
    assert project.database.path.read_bytes() == before


def test_an_old_sqlite_is_refused_by_its_version(project, cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    assert "has SQLite 3.34.1, and Annotator needs 3.35 or later" in cli.error("status", project.folder)
