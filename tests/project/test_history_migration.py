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
