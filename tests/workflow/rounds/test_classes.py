import re
from dataclasses import replace

import numpy as np
import pytest

from annotator.errors import AnnotatorError
from annotator.models.probabilities import probabilities_of
from annotator.project.kinds import ActionKind
from annotator.workflow.gallery import editing, tiles
from annotator.workflow.history import conflicts, team, undoing
from annotator.workflow.learning.guessing import guessed, guesses
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.suggestions import suggestions
from annotator.workflow.rounds import next_step, sweep
from annotator.workflow.rounds.planner import plan
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import OWNER, guest, label

KINDS = ["tool", "fish", "monument"]


def members(project):
    return {group.name: group.members for group in project.history.ledger().groups}


def add(project, who, *keywords, photo=1, reason="gallery"):
    edit = editing.Edit(f"edit {project.history.ledger().version}", reason, list(keywords), yes=[photo])
    editing.store(project, who, edit)
    return edit.id


@pytest.fixture
def pets(project):
    upkeep.group(project, "owner", "pet", "dog", "cat", "fish")
    return project


@pytest.fixture
def kinds(make_project):
    """Tools, fish and monuments, of which every eighth is labelled."""
    project = make_project([path for path in SAMPLE_PHOTOS if kind_of(path.name) in KINDS])
    upkeep.group(project, "owner", "kind", *KINDS)
    for path in sorted(project.catalogue.paths())[::8]:
        label(project, path, kind_of(path))
    return project


def kind_of(path):
    return re.match("[a-z]+", path)[0]


def test_a_group_follows_renames_merges_deletions_and_undos(pets):
    upkeep.rename(pets, "owner", "dog", "hound")
    upkeep.add(pets, "owner", "feline")
    upkeep.merge(pets, "owner", "cat", "feline")
    assert members(pets) == {"pet": ("hound", "feline", "fish")}
    upkeep.delete(pets, "owner", "fish")
    assert members(pets) == {"pet": ("hound", "feline")}
    upkeep.group(pets, "owner", "Pet", "bird", "hound")
    assert members(pets) == {"Pet": ("bird", "hound")}
    upkeep.ungroup(pets, "owner", "pet")
    assert members(pets) == {}
    for action in pets.history.latest(ActionKind.UPKEEP, 6):
        pets.history.undo(action.uid, "owner")
    assert members(pets) == {"pet": ("dog", "cat", "fish")}


def test_a_bad_group_is_refused(pets, cli):
    assert "in the group 'pet'" in cli.error("keywords", "group", pets.folder, "food", "fish", "rice")
    assert "two different" in cli.error("keywords", "group", pets.folder, "food", "rice", "Rice")
    assert "no group" in cli.error("keywords", "ungroup", pets.folder, "food")
    assert "rice" not in pets.history.ledger().counts


def test_a_yes_takes_the_place_of_another_member_until_it_is_undone(pets):
    add(pets, OWNER, "dog")
    assert pets.history.ledger().partial[1] == {"dog": True, "cat": False, "fish": False}
    change = add(pets, OWNER, "cat")
    assert pets.history.ledger().keywords_of(1) == {"cat"}
    pets.history.undo(change, "owner")
    assert pets.history.ledger().keywords_of(1) == {"dog"}
    with pytest.raises(AnnotatorError, match="only one pet"):
        add(pets, OWNER, "cat", "fish")


def test_a_guest_can_only_dispute_the_owners_class(pets):
    add(pets, OWNER, "dog")
    add(pets, guest("guest"), "cat")
    ledger = pets.history.ledger()
    assert (ledger.keywords_of(1), team.disputed(ledger)) == ({"dog"}, [1])


def test_two_members_are_listed_and_stand_until_one_is_chosen(project, cli, tmp_path):
    label(project, NAMES[0], "cat", "dog", "sofa")
    made = cli.json("keywords", "group", project.folder, "pet", "dog", "cat")
    assert made["conflicts"] == [{"image": NAMES[0], "group": "pet", "keywords": ["dog", "cat"]}]
    (tmp_path / "more.csv").write_text(f"image,keywords\n{NAMES[1]},cat; dog\n{NAMES[2]},cat\n")
    [problem] = cli.json("import", project.folder, tmp_path / "more.csv")["problems"]
    assert problem.startswith(f"{NAMES[1]} has dog and cat")
    ledger = project.history.ledger()
    first, second = team.disputed(ledger)
    assert ledger.labels[second] == {"cat", "dog"}
    assert [side.keywords for side in conflicts.sides(ledger, first)] == [["dog"], ["cat"]]
    add(project, OWNER, "cat", photo=first, reason="review")
    assert project.labels()[NAMES[0]] == ["cat", "sofa"]
    assert team.disputed(project.history.ledger()) == [second]


def test_a_groups_probabilities_sum_to_one_and_a_no_raises_the_others(kinds):
    workspace = Workspace(kinds)
    rows = workspace.snapshot().collection.present
    before = probabilities_of(detectors(workspace.snapshot()), rows)
    sums = before.values.sum(axis=1)
    assert sums.max() <= 1 + 1e-6
    assert sums[before.is_open.all(axis=1)].mean() > 0.9
    at = before.values.max(axis=1).argmin()
    best = before.values[at].argmax()
    label(kinds, workspace.snapshot().collection.photos(rows)[at], workspace.snapshot().keywords[best], kind="no")
    after = probabilities_of(detectors(workspace.snapshot()), rows).values[at]
    assert after[best] == 0
    assert (np.delete(after, best) > np.delete(before.values[at], best)).all()


@pytest.mark.parametrize(("model", "least"), [("detectors", None), ("detectors", 0.001), ("clmfl", None)])
def test_a_photo_gets_one_guess_at_most(kinds, model, least):
    kinds.settings.update(model=model)
    snapshot = Workspace(kinds).snapshot()
    found = guessed(snapshot, snapshot.collection.present, guesses(snapshot, min_probability=least))
    assert max(map(len, found.by_photo.values())) == 1


def test_members_lead_the_suggestions_in_their_own_order(kinds):
    label(kinds, 1, "tool", "metal")
    snapshot = Workspace(kinds).snapshot()
    for ranked in suggestions(snapshot, range(2, 100, 10)):
        assert [each.keyword for each in ranked] == [*KINDS, "metal"]


@pytest.mark.parametrize("free_keywords", ["", "metal"])
def test_a_grid_of_a_class_is_stored_as_one_action(kinds, free_keywords):
    upkeep.add(kinds, "owner", free_keywords)
    workspace = Workspace(kinds)
    grid = sweep.next_grid(workspace.snapshot(), "fish")
    assert grid.chances == sorted(grid.chances)
    assert np.mean([kind_of(kinds.catalogue.path(photo)) == "fish" for photo in grid.photos]) > 0.8
    moved, of_none, *rest = grid.photos
    photos = [(moved, "tool"), (of_none, None), *((photo, "fish") for photo in rest)]
    confirmed = sweep.ConfirmedGrid("page", grid.question.keywords, photos, grid.version, seconds=12)
    sweep.store(kinds, OWNER, confirmed)
    sweep.store(kinds, OWNER, confirmed)
    ledger = kinds.history.ledger()
    assert ledger.version == grid.version + 1
    assert [ledger.answer(moved, kind) for kind in KINDS] == [True, False, False]
    assert [ledger.answer(of_none, kind) for kind in KINDS] == [False] * 3
    assert (moved in ledger.labels) == (not free_keywords)
    stored = [entry for entry in ledger.entries if entry.action == "page"]
    assert sum(entry.seconds for entry in stored) == pytest.approx(12)
    assert {entry.base for entry in stored} == {grid.version}
    assert sweep.next_grid(workspace.snapshot(), "fish").left == sum(grid.left_by_class) - len(photos)


def test_given_photos_are_shown_as_their_likeliest_members_to_be_moved_or_ticked_by_their_probability(kinds):
    snapshot = Workspace(kinds).snapshot()
    rows = snapshot.collection.present[::-7]
    as_class = sweep.grid_of(snapshot, "fish", rows)
    upkeep.ungroup(kinds, "owner", "kind")
    by_itself = sweep.grid_of(Workspace(kinds).snapshot(), "fish", rows)
    assert as_class.photos == by_itself.photos == snapshot.collection.photos(rows)
    assert as_class.question.keywords == list(KINDS)
    assert np.mean([kind_of(snapshot.collection.paths[row]) for row in rows] == np.array(as_class.answers)) > 0.8
    assert (by_itself.question, set(by_itself.answers)) == (sweep.Question(["fish"]), {"fish", None})
    assert by_itself.answers == ["fish" if chance > 0.5 else None for chance in by_itself.chances]


def test_the_checks_of_a_group_fill_even_pages_class_by_class(kinds):
    snapshot = Workspace(kinds).snapshot()
    situation = next_step.situation(snapshot, OWNER)
    unchecked = situation.askable[:: len(situation.askable) // 26][:26]
    first = plan(replace(situation, unchecked=unchecked))
    second = plan(replace(situation, unchecked=np.setdiff1d(unchecked, first.photos)))
    assert [len(first.photos), len(second.photos)] == [13, 13]
    shown = [sweep.grid_of(snapshot, "fish", page.photos).answers for page in (first, second)]
    assert all(answers == sorted(answers, key=KINDS.index) for answers in shown)
    assert {*shown[0], *shown[1]} == set(KINDS)


@pytest.mark.parametrize("kind", ["complete", "yes"])
def test_a_class_that_is_typed_in_the_gallery_joins_the_group_in_the_place_of_the_photos_own(pets, kind):
    label(pets, 1, "dog")
    base = pets.history.ledger().version
    outcome = editing.store(pets, OWNER, editing.Edit("typed", "gallery", ["lynx"], base=base, **{kind: [1]}))
    ledger = pets.history.ledger()
    assert members(pets) == {"pet": ("dog", "cat", "fish", "lynx")}
    assert (ledger.labels, outcome.waiting) == ({1: {"lynx"}}, 0)
    assert not team.disputed(ledger)
    undoing.take_back(pets, OWNER, "typed")
    assert (members(pets), pets.history.ledger().labels) == ({"pet": ("dog", "cat", "fish")}, {1: {"dog"}})


def test_the_gallerys_editor_lists_every_class(project):
    classes = [f"class {number}" for number in range(15)]
    upkeep.group(project, "owner", "kind", *classes)
    label(project, 1, classes[0])
    [detail] = tiles.details(project, Workspace(project).snapshot(), [2])
    assert [each.keyword for each in detail.suggestions] == classes
