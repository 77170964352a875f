"""An answer is for the keyword that was on screen, whatever has become of its name."""

import uuid

import pytest

from annotator.errors import AnnotatorError
from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.workflow.gallery import editing
from annotator.workflow.history import team, undo_preview
from annotator.workflow.rounds import saving, sweep, trail
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.helpers import OWNER, guest, ids, label
from tests.workflow.screens_machine import StaleScreens, run

ANN = guest("Ann")


@pytest.fixture
def project(make_project):
    project = make_project(3)
    project.offers.add(Offer(1, photo, Reason.CHECK, []) for photo in (1, 2, 3))
    upkeep.add_names(project, "owner", ["dog", "animal", "tool", "hammer"])
    return project


def ledger(project):
    return project.history.ledger()


def on_label_page(project, photo, keywords, shown, who=ANN):
    saving.store(project, who, saving.Answer(uuid.uuid4().hex, "complete", photo, keywords, base=0, named_at=shown))


def from_an_older_outbox(project, photo, keywords, shown):
    saving.store(project, ANN, saving.Answer(uuid.uuid4().hex, "complete", photo, keywords, base=shown))


def in_editor(project, photo, keywords, shown, who=ANN):
    return editing.store(project, who, editing.Edit(uuid.uuid4().hex, "gallery", keywords, [photo], base=shown))


def in_bulk(project, photo, keywords, shown):
    return editing.store(project, ANN, editing.Edit(uuid.uuid4().hex, "gallery", keywords, yes=[photo], base=shown))


def in_sweep(project, keyword, yes, no, shown):
    answers = [(photo, keyword if photo in yes else None) for photo in yes + no]
    return sweep.store(project, ANN, sweep.ConfirmedGrid(uuid.uuid4().hex, [keyword], answers, shown))


every_way = pytest.mark.parametrize("save", [on_label_page, from_an_older_outbox, in_editor, in_bulk])


def reuse_a_name(project):
    upkeep.rename(project, "owner", "tool", "equipment")
    upkeep.rename(project, "owner", "hammer", "tool")


@pytest.mark.parametrize(("swept", "other"), [("dog", "animal"), ("animal", "dog")])
def test_a_no_for_one_keyword_does_not_count_against_one_that_it_was_merged_with(project, swept, other):
    label(project, 2, other, who=guest("Bob"))
    shown = ledger(project).version
    upkeep.merge(project, "owner", "dog", "animal")
    in_sweep(project, swept, [1], [2, 3], shown)
    assert [ledger(project).answer(photo, "animal") for photo in (1, 2, 3)] == [True, True, None]
    assert not ledger(project).conflicts


@every_way
def test_a_tick_stays_with_its_keyword_when_another_takes_its_name(project, save):
    shown = ledger(project).version
    reuse_a_name(project)
    save(project, 1, ["tool"], shown)
    assert ledger(project).keywords_of(1) == {"equipment"}


def test_a_scripts_step_remembers_which_keywords_it_asked_about(project):
    step = project.next_step()
    reuse_a_name(project)
    project.answer(step, {step.photos[0]: {"tool"}})
    assert ledger(project).keywords_of(ids(project)[step.photos[0]]) == {"equipment"}


@every_way
def test_a_deleted_keyword_does_not_come_back_with_a_tick(project, save):
    shown = ledger(project).version
    upkeep.delete(project, "owner", "tool")
    save(project, 1, ["tool", "dog"], shown)
    assert ledger(project).keywords_of(1) == {"dog"}
    assert "tool" not in ledger(project).counts


def test_a_sweep_of_a_deleted_keyword_saves_nothing(project):
    shown = ledger(project).version
    upkeep.delete(project, "owner", "tool")
    assert in_sweep(project, "tool", [1], [2], shown).summary.startswith("Nothing was saved")
    assert not ledger(project).photos


def test_a_sweep_stays_with_its_keyword_when_another_takes_the_name(project):
    shown = ledger(project).version
    upkeep.rename(project, "owner", "tool", "equipment")
    upkeep.rename(project, "owner", "hammer", "tool")
    assert sweep.next_grid(Workspace(project).snapshot(), "tool", seen=shown).keyword == "equipment"
    upkeep.delete(project, "owner", "equipment")
    with pytest.raises(AnnotatorError, match="has been deleted"):
        sweep.next_grid(Workspace(project).snapshot(), "tool", seen=shown)


def test_a_label_says_nothing_of_keywords_that_were_not_on_screen(project):
    label(project, 1, "dog", "tool")
    upkeep.delete(project, "owner", "tool")
    shown = ledger(project).version
    project.history.undo(project.history.latest(upkeep.KIND)[0].uid, "owner")
    upkeep.add_names(project, "owner", ["sky"])
    in_editor(project, 1, ["dog"], shown, who=OWNER)
    assert [ledger(project).answer(1, name) for name in ("dog", "tool", "hammer", "sky")] == [True, True, False, None]


@pytest.mark.parametrize("save", [in_editor, in_bulk])
def test_a_guest_only_disputes_the_owners_label_by_adding_a_newer_keyword(project, save):
    label(project, 1, "dog")
    outcome = save(project, 1, ["dog", "tpyo"], ledger(project).version)
    assert outcome.waiting == 1
    assert "tpyo" not in outcome.summary
    assert (ledger(project).labels[1], team.disputed(ledger(project))) == ({"dog"}, [1])
    in_editor(project, 1, ["dog", "tpyo"], ledger(project).version, who=OWNER)
    assert (ledger(project).labels[1], team.disputed(ledger(project))) == ({"dog", "tpyo"}, [])


def test_a_guest_may_sweep_a_newer_keyword_over_the_owners_labels(project):
    label(project, 1, "dog")
    upkeep.add_names(project, "owner", ["sky"])
    in_sweep(project, "sky", [1], [], ledger(project).version)
    assert ledger(project).labels[1] == {"dog", "sky"}


def test_the_status_line_gives_the_label_that_was_stored(project):
    label(project, 1, "dog", who=ANN)
    shown = ledger(project).version
    in_bulk(project, 1, ["animal"], shown)
    assert in_editor(project, 1, ["dog", "tool"], shown).summary.endswith(": animal; dog; tool")


def test_an_edit_answers_only_what_its_author_changed(project):
    careless = label(project, 1, "hammer", "tool", who=ANN)
    in_editor(project, 1, ["hammer", "dog"], ledger(project).version, who=OWNER)
    assert ledger(project).labels[1] == {"hammer", "dog"}
    [warning] = undo_preview.preview(project, OWNER, [project.history.find(careless).id]).warnings
    assert project.catalogue.path(1) in warning
    project.history.undo(careless, "owner")
    assert ledger(project).partial == {1: {"dog": True, "tool": False}}


def trail_of(project, who):
    return trail.trail(Workspace(project).snapshot(), lambda offers: [], who.name, [1])


def correct(project, shown, keywords, who):
    """Save a card that was gone back to, under today's names."""
    fields = {"base": shown.base, "corrects": shown.corrects, "named_at": ledger(project).version}
    answer = saving.Answer(uuid.uuid4().hex, "complete", shown.photo, keywords, **fields)
    saving.store(project, who, answer)
    return answer.id


def test_a_correction_with_back_does_not_take_over_a_guests_keyword(project):
    bob = guest("Bob")
    on_label_page(project, 1, ["dog", "animal"], ledger(project).version, who=bob)
    in_bulk(project, 1, ["hammer"], ledger(project).version)
    careless = project.history.latest("gallery")[0].uid
    correction = correct(project, trail_of(project, bob).labels[0], ["dog", "hammer", "tool"], bob)
    assert ledger(project).labels[1] == {"dog", "hammer", "tool"}
    [_, step] = trail_of(project, bob).steps
    assert (step.id, step.keywords) == (correction, ["dog", "tool"])
    project.history.undo(careless, "owner")
    assert ledger(project).labels[1] == {"dog", "tool"}


@pytest.mark.parametrize("hide", [(upkeep.delete, "dog"), (upkeep.merge, "dog", "animal")])
def test_unsaved_ticks_leave_alone_a_keyword_that_came_back_meanwhile(project, hide):
    on_label_page(project, 1, ["dog", "tool"], ledger(project).version, who=OWNER)
    change, *names = hide
    change(project, "owner", *names)
    [shown] = trail_of(project, OWNER).labels
    project.history.undo(project.history.latest(upkeep.KIND)[0].uid, "owner")
    correct(project, shown, [*shown.keywords, "hammer"], OWNER)
    assert (ledger(project).labels[1], ledger(project).conflicts) == ({"dog", "tool", "hammer"}, {})


def test_no_answer_changes_unless_somebody_gave_it(make_project):
    run(StaleScreens, make_project(3))
