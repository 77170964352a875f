"""Real project files with a longer past than those that every format version shares."""

import shutil

import pytest

from annotator import Project
from tests.project.test_released_formats import DATA, NAMES


@pytest.fixture
def migrated(tmp_path):
    """A file of version 1 with a chain of merges, a rename of the survivor, a deletion and an undone merge.

    It also has a merge into a keyword whose making was then undone, and a no for keywords that an undo had joined.
    """
    shutil.copy(DATA / "project-1-upkeep.sqlite", tmp_path / "project.sqlite")
    with Project(tmp_path, tmp_path) as project:
        yield project


def test_every_label_and_meaning_is_as_the_earlier_release_showed_it(migrated):
    ledger = migrated.history.ledger()
    assert ledger.labels == {1: {"Animals|tame"}, 2: {"Animals|tame", "sky"}, 4: {"tree"}, 5: {"sea"}, 6: {"sea"}}
    assert ledger.partial == {3: {"Animals|tame": True, "sky": False}}
    assert ledger.meanings == {"Animals|tame": "Small and furry", "sea": "", "sky": "", "tree": ""}


def test_a_merge_of_the_earlier_release_can_be_undone(migrated):
    [merge] = migrated.history.actions("summary = ?", "Merged cat into pet")
    migrated.history.undo(merge.uid, "owner")
    ledger = migrated.history.ledger()
    assert (ledger.labels[1], ledger.keywords_of(3)) == ({"cat"}, {"Animals|tame"})


def test_a_file_of_version_2_keeps_its_conflict_its_clear_and_its_redo(tmp_path):
    shutil.copy(DATA / "project-2.sqlite", tmp_path / "project.sqlite")
    with Project(tmp_path, tmp_path) as project:
        ledger = project.history.ledger()
        photo = project.catalogue.paths()
    [late] = ledger.conflicts[photo[NAMES[1]]]
    assert (late.by_guest, late.disputes) == (True, {"beast"})
    assert ledger.labels[photo[NAMES[1]]] == set()
    assert [entry.kind for entry in ledger.entries_of(photo[NAMES[4]])] == ["complete", "clear"]
    assert photo[NAMES[4]] not in ledger.labels


@pytest.fixture
def imported(tmp_path):
    """A file of 28fac3c with a keyword list, two labels, each kind of import, an export, and last a keyword `late`."""
    shutil.copy(DATA / "project-2-imports.sqlite", tmp_path / "project.sqlite")
    with Project(tmp_path, tmp_path) as project:
        yield project


def test_stored_imports_answer_only_for_the_keywords_that_they_knew(imported):
    ledger = imported.history.ledger()

    def said(photo, answer):
        return " ".join(name for name in sorted(ledger.counts) if ledger.answer(photo, name) is answer)

    assert {path: (said(photo, True), said(photo, False)) for path, photo in imported.catalogue.paths().items()} == {
        "labelled.jpg": ("cat", "beach dog sky tree"),
        "exported.jpg": ("sky", ""),
        "row-a.jpg": ("cat", "dog"),
        "row-b.jpg": ("dog", "cat"),
        "embedded.jpg": ("beach", ""),
        "sidecar.jpg": ("dog", ""),
        "face.jpg": ("Ann", ""),
        "caption-a.jpg": ("sky tree", ""),
        "caption-b.jpg": ("sky", ""),
        "trip/folder.jpg": ("trip", ""),
        "elk/class.jpg": ("elk", "fox"),
        "untouched.jpg": ("", ""),
    }
    assert imported.labels().keys() == {"labelled.jpg", "exported.jpg", "row-a.jpg", "row-b.jpg"}


def test_stored_tags_know_their_source_and_their_import_can_be_undone(imported):
    photo = imported.catalogue.paths()
    ledger = imported.history.ledger()
    paths = ["sidecar.jpg", "face.jpg", "caption-b.jpg", "trip/folder.jpg"]
    assert [ledger.entries_of(photo[path])[0].channel for path in paths] == [
        "metadata",
        "people",
        "captions",
        "folders",
    ]
    imported.history.undo(ledger.entries_of(photo["caption-b.jpg"])[0].action, "owner")
    assert photo["caption-b.jpg"] not in imported.history.ledger().partial


@pytest.mark.parametrize(("login", "by_guest"), [("owner", True), ("guest", False)])
def test_a_label_of_version_1_under_another_name_than_the_owners_is_a_guests(tmp_path, monkeypatch, login, by_guest):
    monkeypatch.setenv("LOGNAME", login)
    shutil.copy(DATA / "project-1.sqlite", tmp_path / "project.sqlite")
    with Project(tmp_path, tmp_path) as project:
        [entry] = project.history.ledger().answers[project.catalogue.paths()[NAMES[0]]]
    assert (entry.who, entry.by_guest) == ("guest", by_guest)
