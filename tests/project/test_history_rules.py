"""The rules of the history, by example. That a double click answers nothing is the browser's part, in tests/ui."""

import shutil
import uuid

import pytest

from annotator import AnnotatorError, Project
from annotator.people import Person
from annotator.project.kinds import Reason
from annotator.workflow.gallery import editing
from annotator.workflow.indexing.scan import index
from annotator.workflow.vocabulary import upkeep
from tests.conftest import NAMES, SAMPLE_PHOTOS

OWNER = Person("owner", is_owner=True)
GUEST = Person("guest", is_owner=False)


@pytest.fixture
def project(make_project):
    return make_project(2)


def give(project, *keywords, kind="complete", photo=1, who=OWNER, base=None, uid=None):
    uid = uid or uuid.uuid4().hex
    editing.store(project, who, editing.Edit(uid, Reason.GALLERY, list(keywords), base=base, **{kind: [photo]}))
    return uid


def now(project):
    return project.history.ledger()


def latest_upkeep(project):
    return project.history.latest(upkeep.KIND)[0].uid


def undo(project, target):
    uid = uuid.uuid4().hex
    project.history.undo(target, OWNER, uid)
    return uid


def test_a_no_for_a_merged_keyword_does_not_remove_a_yes_for_the_survivor(project):
    give(project, "animal")
    give(project, "pet", photo=2)
    give(project, "pet", kind="no")
    upkeep.merge(project, "owner", "pet", "animal")
    assert now(project).labels == {1: {"animal"}, 2: {"animal"}}


def test_answers_after_a_merge_stay_with_the_survivor_when_it_is_undone(project):
    give(project, "pet", "animal")
    upkeep.merge(project, "owner", "pet", "animal")
    give(project, "animal", photo=2)
    undo(project, latest_upkeep(project))
    assert now(project).labels == {1: {"pet", "animal"}, 2: {"animal"}}
    assert now(project).answer(2, "pet") is None


def test_a_label_says_nothing_about_a_keyword_made_after_it(project):
    give(project, "sky")
    give(project, "sea", photo=2)
    assert (now(project).answer(1, "sea"), now(project).answer(2, "sky")) == (None, False)


def test_a_merged_keyword_keeps_its_no_when_the_label_that_made_it_is_undone(project):
    maker = give(project, "pet", photo=2)
    give(project)
    give(project, "pet", "animal", kind="yes", photo=2)
    undo(project, maker)
    upkeep.merge(project, "owner", "pet", "animal")
    assert now(project).answer(1, "animal") is False


def test_late_changes_to_different_keywords_combine(project):
    give(project, "sky", "sea")
    seen = now(project).version
    give(project, "sky", "sea", "sun")
    give(project, "sky", base=seen)
    assert (now(project).labels, now(project).conflicts) == ({1: {"sky", "sun"}}, {})


def test_a_late_answer_that_clashes_waits_until_the_owner_settles_it(project):
    give(project, "sky")
    late = give(project, "sea", base=0)
    assert now(project).labels == {1: {"sky"}}
    assert [entry.action for entry in now(project).conflicts[1]] == [late]
    give(project, "sky", who=GUEST)
    assert 1 in now(project).conflicts
    give(project, "sky")
    assert not now(project).conflicts


@pytest.mark.parametrize("kind", ["yes", "complete"])
def test_a_late_answer_takes_effect_once_what_it_yielded_to_is_undone(project, kind):
    give(project)
    give(project, "sea", photo=2)
    seen = now(project).version
    first = give(project, "sea", kind="no")
    give(project, "sea", kind=kind, base=seen)
    assert now(project).answer(1, "sea") is False
    undo(project, first)
    assert (now(project).answer(1, "sea"), now(project).conflicts) == (True, {})


def test_a_guest_can_dispute_the_owners_answer_but_not_change_it(project):
    give(project, "sky")
    give(project, "sky", kind="no", who=GUEST)
    with pytest.raises(AnnotatorError, match="only the owner"):
        give(project, kind="clear", who=GUEST)
    assert now(project).labels == {1: {"sky"}}
    assert now(project).conflicts[1][0].disputes == {"sky"}


def test_the_owners_no_holds_for_keywords_that_an_undo_has_joined(project):
    give(project, "sky", photo=2)
    give(project, "sky", kind="no")
    upkeep.delete(project, "owner", "sky")
    give(project, "sky", photo=2)
    undo(project, latest_upkeep(project))
    give(project, "sky", kind="yes", who=GUEST)
    assert now(project).answer(1, "sky") is False


def test_undoing_an_older_action_leaves_later_ones_and_can_be_redone_after_a_restart(project):
    give(project, "sky")
    upkeep.rename(project, "owner", "sky", "air")
    renaming = latest_upkeep(project)
    upkeep.describe(project, "owner", "air", "Above the horizon")
    undoing = undo(project, renaming)
    assert now(project).meanings == {"sky": "Above the horizon"}
    with Project(project.folder) as restarted:
        undo(restarted, undoing)
    assert now(project).meanings == {"air": "Above the horizon"}


def test_an_answer_that_arrives_twice_counts_once(project):
    first = give(project, "sky")
    give(project, "sea")
    give(project, "sky", uid=first)
    assert (now(project).labels, now(project).version) == ({1: {"sea"}}, 2)


def test_a_label_stays_with_its_picture_when_another_takes_its_path(project):
    photo = project.catalogue.paths()[NAMES[0]]
    give(project, "sky", photo=photo)
    shutil.copy(SAMPLE_PHOTOS[200], project.folder / NAMES[0])
    index(project, ["dinov2"])
    assert project.labels() == {}
    shutil.copy(SAMPLE_PHOTOS[0], project.folder / "found.jpg")
    index(project, ["dinov2"])
    assert project.labels() == {"found.jpg": ["sky"]}


def test_a_photo_can_be_made_unlabelled_and_that_can_be_undone(project):
    give(project, "sky")
    give(project, "sky", photo=2)
    clearing = give(project, kind="clear")
    assert (1 in now(project).labels, now(project).answer(1, "sky")) == (False, None)
    undo(project, clearing)
    assert now(project).labels[1] == {"sky"}
