"""The goal is shown by random checks, which speak only for what they could have met."""

import shutil
import uuid

import numpy as np
import pytest

from annotator.models import calibration, probabilities
from annotator.project.offers import unanswered
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.checks import batches
from annotator.workflow.learning.guessing import guessed
from annotator.workflow.learning.learned import refitted
from annotator.workflow.learning.snapshot import Results
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.live.scheduling import begin_step
from annotator.workflow.progress.account import account
from annotator.workflow.progress.report import headline, outdated_checks_line, summary
from annotator.workflow.rounds.next_step import next_step, store_draw
from annotator.workflow.rounds.offering import change_settings
from annotator.workflow.rounds.planner import Task
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.continuing import steps
from tests.support.helpers import OWNER, REFERENCE, guest, ids, label, label_from_reference

NEW = SAMPLE_PHOTOS[1::9]
OLD = [photo for photo in SAMPLE_PHOTOS if photo not in NEW]


@pytest.fixture
def workspace(taught):
    workspace = Workspace(taught)
    yield workspace
    workspace.jobs.stop(seconds=30)


def standing(project):
    return summary(account(Workspace(project).snapshot()))


def draw(workspace):
    store_draw(workspace.project, workspace.snapshot(), OWNER)
    return workspace.project.draws.all()[-1].photos


def answer(project, photos):
    label_from_reference(project, [project.catalogue.path(photo) for photo in photos])


def send(workspace, *answers):
    """The Label page's reply, once any round that it began is chosen."""
    identity = workspace.project.settings.read().identity
    exchange(workspace, Sync(identity, "tab", list(answers)), OWNER)
    workspace.jobs.newest(JobKind.PLANNING).wait()
    return exchange(workspace, Sync(identity, "tab"), OWNER)


def test_nothing_is_checked_or_done_while_photos_are_still_being_read(taught, workspace):
    taught.settings.update(goal=0.1)
    answer(taught, draw(workspace))
    assert next_step(workspace.snapshot(), OWNER).task == Task.DONE
    workspace.results = Results(Collection(taught, workspace.results.collection.kinds, is_growing=True))
    assert not account(workspace.snapshot()).is_at_goal
    assert next_step(workspace.snapshot(), OWNER).task == Task.TEACH


def test_with_the_cache_and_the_project_file_gone_every_photo_comes_back(make_project):
    project = make_project(12)
    label_from_reference(project, NAMES[:6])
    workspace = Workspace(project)
    shutil.rmtree(project.cache)
    project.database.path.unlink()
    assert "Not checked" in headline(account(workspace.snapshot()))
    send(workspace)
    workspace.jobs.newest(JobKind.INDEXING).wait()
    collection = workspace.snapshot().collection
    assert (len(collection.present), collection.is_growing) == (12, False)


def test_the_goal_is_reached_by_the_lower_end_of_the_range_alone(taught, workspace):
    taught.settings.update(goal=0.1)
    *first, last = draw(workspace)
    answer(taught, first)
    believed = standing(taught)
    assert believed["f1"] > believed["goal"]
    assert (believed["low"], believed["checks"], believed["at_goal"]) == (None, 0, False)
    assert next_step(workspace.snapshot(), OWNER).time_left == "1 check to go in this batch."
    answer(taught, [last])
    shown = standing(taught)
    assert shown["checks"] == len(first) + 1
    for goal, is_reached in [(shown["low"], True), (shown["low"] + 1e-6, False)]:
        taught.settings.update(goal=goal)
        assert standing(taught)["at_goal"] == is_reached
        assert (next_step(workspace.snapshot(), OWNER).task == Task.DONE) == is_reached


def test_a_range_that_leaves_out_older_checks_says_so(taught, workspace):
    first = draw(workspace)
    answer(taught, first)
    assert f"by {len(first)} random checks" in headline(account(workspace.snapshot()))
    label_from_reference(taught, NAMES[:-70])
    answer(taught, latest := draw(workspace))
    shown = account(workspace.snapshot())
    assert f"by the latest {len(latest)} of {len(first) + len(latest)} random checks" in headline(shown)
    assert f"first {len(first)} checks" in outdated_checks_line(shown)


def test_where_most_open_photos_are_drawn_all_of_them_are_counted_down(taught, workspace):
    label_from_reference(taught, NAMES[:-36])
    first, *_ = draw(workspace)
    answer(taught, [first])
    left = len(NAMES) - len(taught.labels())
    assert next_step(workspace.snapshot(), OWNER).time_left.startswith(f"{left} photos are left")


def test_a_check_is_scored_against_the_guess_from_before_it_was_answered(taught, workspace):
    before = workspace.snapshot()
    photos = draw(workspace)
    guesses = guessed(before, before.collection.rows(photos)).by_photo
    answer(taught, photos)
    [batch] = batches(workspace.snapshot())
    claimed, truth = (
        [set(np.compress(row, before.keywords)) for row in table]
        for table in (batch.checked.draw.claimed, batch.checked.truth)
    )
    assert claimed == [set(guesses[photo]) for photo in photos]
    assert truth == [set(REFERENCE[taught.catalogue.path(photo)]) & set(before.keywords) for photo in photos]
    assert claimed != truth


def test_a_skipped_check_holds_nothing_up_and_does_not_count_as_right(taught, workspace):
    photos = draw(workspace)
    claimed = taught.draws.all()[0].claimed
    skipped = next(photo for photo, keywords in zip(photos, claimed, strict=True) if keywords)
    answer(taught, set(photos) - {skipped})
    label(taught, skipped, kind="skip")
    [batch] = batches(workspace.snapshot())
    assert (batch.checked.draw.claimed != batch.checked.truth)[photos.index(skipped)].any()
    assert standing(taught)["checks"] == len(photos)
    assert skipped not in begin_step(workspace, OWNER)[1].photos


CHANGES = {
    "a new keyword": lambda project, uid: upkeep.add(project, "owner", "zeppelin"),
    "an undo of an older answer": lambda project, uid: project.history.undo(uid, "owner"),
    "another precision": lambda project, uid: change_settings(project, precision=0.7),
}


@pytest.mark.parametrize("change", CHANGES)
def test_checks_lapse_with_what_they_could_not_meet(taught, workspace, change):
    older = label(taught, NAMES[1], *REFERENCE[NAMES[1]])
    answer(taught, draw(workspace))
    later = label(taught, NAMES[0], "sky")
    taught.history.undo(later, "owner")
    upkeep.rename(taught, "owner", "bird", "fowl")
    assert standing(taught)["checks"]
    CHANGES[change](taught, older)
    lapsed = summary(account(workspace.snapshot()))
    assert (lapsed["checks"], lapsed["low"], lapsed["at_goal"]) == (0, None, False)


@pytest.mark.parametrize("finished_by", ["checks", "answering everything"])
def test_new_photos_take_done_back_and_only_they_are_asked_about(make_project, finished_by):
    project = make_project(OLD)
    project.settings.update(goal=0.7)
    label_from_reference(project, [photo.name for photo in OLD[:: 2 if finished_by == "checks" else 1]])
    list(steps(Workspace(project)))
    finished = standing(project)
    assert finished["at_goal"]
    assert (finished["answered"] < 1) == (finished_by == "checks")

    for photo in NEW:
        shutil.copy(photo, project.folder)
    index(project, ["dinov2"])
    grown = standing(project)
    assert (grown["at_goal"], grown["low"], grown["new_photos"]) == (False, None, len(NEW))
    workspace = Workspace(project)
    assert f"{len(NEW)} new photos" in headline(account(workspace.snapshot()))
    version = project.history.ledger().version
    assert list(steps(workspace))[-1].task == Task.DONE
    asked = {entry.photo for entry in project.history.ledger().entries.after(version)}
    assert set() < asked <= {ids(project)[photo.name] for photo in NEW}
    assert standing(project)["at_goal"]


@pytest.mark.parametrize("labeller", [OWNER, guest("a guest")], ids=["own label", "another's label"])
def test_a_photo_with_a_label_and_open_keywords_is_checked_on_the_label_page(make_project, labeller):
    project = make_project(70)
    for name in NAMES[:70]:
        label(project, name, "old", who=labeller.name)
    upkeep.add(project, "owner", "bird\nfish\nsky\nwater")
    workspace = Workspace(project)
    photos = draw(workspace)
    reply = send(workspace)
    for at in range(len(photos)):
        card = reply.queue[0]
        assert (card.photo, card.place, card.preticked) == (photos[at], at + 1, ["old"])
        given = Answer(uuid.uuid4().hex, "complete", card.photo, ["old", "sky"], base=card.base)
        if at == 3:
            given = Answer(given.id, "skip", card.photo)
        reply = send(workspace, given)
        assert not reply.refused and not reply.clashes
    workspace.jobs.stop(seconds=30)
    ledger = project.history.ledger()
    assert [ledger.answer(photos[0], keyword) for keyword in ("old", "sky", "bird")] == [True, True, False]
    assert not set(photos) & {offer.photo for offer in unanswered(project.offers.all(), ledger) if offer.round == 1}
    assert standing(project)["checks"] == len(photos)


def test_two_tabs_that_draw_at_once_get_the_same_checks(taught, workspace):
    seen_by_both = workspace.snapshot()
    people = [OWNER, guest("a guest")]
    for person in people:
        store_draw(taught, seen_by_both, person)
    store_draw(taught, workspace.snapshot(), OWNER)
    [stored] = taught.draws.all()
    assert [begin_step(workspace, person)[1].photos for person in people] == [stored.photos] * 2


@pytest.mark.usefixtures("counts_as_large")
def test_a_large_collection_reaches_its_goal_by_a_sample_and_opens_again_with_no_fit(taught, monkeypatch):
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 60)
    taught.settings.update(goal=0.75)
    workspace = Workspace(taught)
    assert list(steps(workspace))[-1].task == Task.DONE
    workspace.jobs.stop(seconds=30)
    snapshot = refitted(workspace.snapshot())
    assert account(snapshot).is_sampled
    shown = summary(account(snapshot))
    guesses = guessed(snapshot, snapshot.collection.present).by_photo
    pairs = [
        (
            snapshot.ledger.keywords_of(photo).union(guesses.get(photo, ())),
            set(REFERENCE[name]) & set(snapshot.keywords),
        )
        for name, photo in ids(taught).items()
    ]
    f1 = 2 * sum(len(said & true) for said, true in pairs) / sum(len(said) + len(true) for said, true in pairs)
    assert 0.75 <= shown["low"] <= f1
    monkeypatch.setattr(calibration, "calibrate", None)
    assert standing(taught) == shown
