import uuid

import pytest

from annotator.project.settings import Targets
from annotator.workflow.gallery import editing, tiles
from annotator.workflow.gallery.outcome import EditOutcome
from annotator.workflow.history import team
from annotator.workflow.live import gallery_changes
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.helpers import OWNER, guest, label

GUEST = guest("a guest")


def edit(project, *keywords, who=OWNER, reason="gallery", **fields):
    return editing.store(project, who, editing.Edit(uuid.uuid4().hex, reason, list(keywords), **fields))


def apply(project, **change):
    return gallery_changes.apply(
        project, OWNER, gallery_changes.ChangeRequest(project.settings.read().identity, **change)
    )


def detail(project, photo):
    [found] = tiles.details(project, Workspace(project).snapshot(), [photo])
    return found


def take_side(project, photo, index, who=OWNER):
    shown = detail(project, photo)
    side = shown.sides[index]
    return edit(project, *side.keywords, who=who, reason="review", base=shown.version, **{side.kind: [photo]})


def test_an_outcome_counts_only_the_photos_that_really_changed(project):
    label(project, 1, "sky")
    assert edit(project, "sky", yes=[1, 2, 3]) == EditOutcome("Added sky to 2 photos", changed=2, unchanged=1)
    assert project.history.latest("gallery")[0].summary == "Added sky to 2 photos"
    assert edit(project, "sky", yes=[1, 2]) == EditOutcome("Confirmed 2 photos", unchanged=2)
    assert edit(project, "sky", no=[3, 4]) == EditOutcome("Said no to sky for 2 photos", changed=2)
    assert edit(project, clear=[1, 2, 5]) == EditOutcome("Made 2 photos unlabelled", changed=2, unchanged=1)
    assert not project.history.ledger().labels
    clearing = project.history.latest("gallery")[0].uid
    assert apply(project, undo=clearing).changed == 2
    assert apply(project, undo=clearing) == EditOutcome("That was undone already")
    assert project.history.ledger().labels == {1: {"sky"}}


def test_each_photo_is_judged_by_the_version_at_which_it_was_shown(project):
    label(project, 3, "sky")
    early = project.history.ledger().version
    edit(project, "sky", no=[1, 2])
    late = project.history.ledger().version
    outcome = edit(project, "sky", yes=[1, 2], base=early, bases=[(2, late)])
    assert (outcome.changed, outcome.waiting) == (1, 1)
    ledger = project.history.ledger()
    assert (ledger.answer(1, "sky"), ledger.answer(2, "sky"), team.disputed(ledger)) == (False, True, [1])


@pytest.mark.parametrize(("side", "keywords"), [(0, {"sky", "sea"}), (1, {"sea"})])
def test_only_the_owner_settles_a_guests_change_to_their_label(project, side, keywords):
    label(project, 1, "sky", "sea")
    assert edit(project, "sky", who=GUEST, no=[1]).waiting == 1
    sides = detail(project, 1).sides
    assert [(each.who, each.keywords) for each in sides] == [("owner", ["sea", "sky"]), ("a guest", ["sea"])]
    assert [each.said for each in sides] == ["yes to sky", "no to sky"]
    take_side(project, 1, side, who=GUEST)
    assert detail(project, 1).sides
    assert take_side(project, 1, side).summary.startswith("Settled")
    assert not detail(project, 1).sides
    assert project.history.ledger().labels[1] == keywords


@pytest.mark.parametrize(("side", "answer"), [(0, True), (1, False)])
def test_settling_a_yes_against_a_no_leaves_the_photo_unlabelled(project, side, answer):
    edit(project, "sky", yes=[1])
    edit(project, "sky", who=GUEST, no=[1])
    take_side(project, 1, side)
    ledger = project.history.ledger()
    assert (ledger.answer(1, "sky"), ledger.labels, team.disputed(ledger)) == (answer, {}, [])


def test_a_photos_history_is_what_its_authors_gave(project):
    label(project, 1, "pet")
    project.history.undo(label(project, 1, "cat"), "owner")
    edit(project, "sky", yes=[1])
    edit(project, "sky", who=GUEST, no=[1])
    with project.history.change("keywords", "owner") as change:
        change.rename({"sky": "heaven"})
        change.delete("pet")
    shown = detail(project, 1)
    assert [(line.keywords, line.is_undone, line.not_applied, line.is_waiting) for line in shown.history] == [
        (["sky"], False, ["sky"], True),
        (["sky"], False, [], False),
        (["cat"], True, [], False),
        (["pet"], False, [], False),
    ]
    assert shown.once_named == ["heaven"]


def test_an_earlier_aim_can_be_put_back(project):
    project.settings.update(targets=Targets.FOLDER, target_folder="trip")
    before = project.settings.read()
    former = gallery_changes.current_aim(project)
    apply(project, targets=[1, 2])
    assert project.settings.read().target_photos == [1, 2]
    apply(project, targets=former)
    assert project.settings.read() == before


def test_a_yes_that_clashes_with_a_group_is_not_called_an_addition(project):
    upkeep.group(project, "owner", "species", "cat", "dog")
    edit(project, "dog", yes=[1, 2])
    assert edit(project, "cat", yes=[1, 2]).summary == "Put cat in place of dog on 2 photos"
    assert edit(project, "dog", who=GUEST, yes=[1, 2]).summary == "Disputed 2 photos"
