"""The shots around a photo, and one answer for its burst."""

import uuid

import pytest

from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.offers import Offer
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.live.scheduling import begin_checks
from annotator.workflow.rounds.bursts import MOST_SHOTS, Apart, frames
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.rounds.whereabouts import whereabouts
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.exiftool import exiftool
from tests.support.helpers import OWNER, guest, ids, label

SECONDS = {7: 0, 1: 100, 2: 101, 3: 102, 4: 103, 5: 104, 6: 500}
"""Photos 1 to 5 are a burst."""


@pytest.fixture
def workspace(project):
    project.catalogue.keep_dates(SECONDS)
    project.add_keywords(["elk", "snow"])
    project.offers.add([Offer(1, 1, Reason.DOUBTS, []), Offer(1, 9, Reason.DOUBTS, [])])
    return Workspace(project)


def around(workspace, photo, reason=Reason.DOUBTS):
    return frames(workspace.snapshot(), Offer(1, photo, reason, []))


def send(workspace, *keywords, photo=1, person=OWNER, kind="complete", **fields):
    answer = Answer(uuid.uuid4().hex, kind, photo, list(keywords), **fields)
    reply = exchange(workspace, Sync(workspace.project.settings.read().identity, "tab", [answer], away=True), person)
    assert (reply.refused, reply.clashes) == ({}, [])
    return answer.id


def labels(workspace):
    return workspace.snapshot().ledger.labels


def test_neighbours_follow_the_time_or_else_the_names_and_hold_the_whole_burst(workspace):
    assert [(frame.photo, frame.can_cover) for frame in around(workspace, 1)] == [
        (7, False),
        (1, False),
        *((shot, True) for shot in (2, 3, 4, 5)),
    ]
    undated = sorted(range(8, 13), key=workspace.project.catalogue.path)
    assert [(frame.photo, frame.can_cover) for frame in around(workspace, undated[2])] == [
        (photo, False) for photo in undated
    ]


def test_a_burst_ends_with_its_folder_and_with_what_can_be_shown(make_project):
    project = make_project(14)
    (project.folder / "other camera").mkdir()
    (project.folder / NAMES[2]).rename(project.folder / "other camera" / NAMES[2])
    project.index()
    project.catalogue.keep_dates(dict.fromkeys(ids(project).values(), 5))
    shown = [frame.photo for frame in around(Workspace(project), 1)]
    assert len(shown) == MOST_SHOTS
    assert ids(project)[f"other camera/{NAMES[2]}"] not in shown


def test_one_action_covers_the_burst_and_overrides_nobody(workspace, project):
    label(project, 2, "snow")
    label(project, 3, "snow", kind=EntryKind.YES)
    label(project, 4, "elk", kind=EntryKind.NO)
    before = workspace.snapshot().ledger
    action = send(workspace, "elk", person=guest("a guest"), burst=[2, 3, 4, 5, 6])
    assert labels(workspace) == {1: {"elk"}, 2: {"snow"}, 3: {"elk", "snow"}, 4: set(), 5: {"elk"}}
    assert not workspace.snapshot().ledger.conflicts
    assert project.history.latest(ActionKind.LABEL)[0].summary.endswith(".jpg and 3 other shots: elk")
    send(workspace, kind="undo", person=guest("a guest"), undoes=action)
    assert (labels(workspace), workspace.snapshot().ledger.partial) == (before.labels, before.partial)


def test_a_correction_follows_to_the_covered_shots_that_nobody_has_touched(workspace, project):
    label(project, 3, "snow", kind=EntryKind.YES)
    send(workspace, "elk", burst=[2, 3, 4])
    label(project, 4, "elk", "snow")
    send(workspace, "fox", corrects=["elk"])
    assert labels(workspace) == {1: {"fox"}, 2: {"fox"}, 3: {"fox", "snow"}, 4: {"elk", "snow"}}
    send(workspace, "owl", corrects=["fox"])
    assert (labels(workspace)[2], labels(workspace)[3]) == ({"owl"}, {"owl", "snow"})


def test_a_check_is_not_covered_and_covers_nothing(workspace, project):
    project.offers.add([Offer(1, 2, Reason.CHECK, [])])
    send(workspace, "elk", burst=[2, 3])
    assert labels(workspace).keys() == {1, 3}
    send(workspace, "elk", photo=2, burst=[4, 5])
    assert labels(workspace).keys() == {1, 2, 3}


def test_checks_that_are_drawn_for_a_page_are_not_covered(taught):
    taught.catalogue.keep_dates(dict.fromkeys(range(1, len(SAMPLE_PHOTOS) + 1), 5))
    workspace = Workspace(taught)
    begin_checks(workspace, OWNER)
    drawn = set(taught.draws.all()[0].photos)
    coverable = {frame.photo for photo in ids(taught).values() for frame in around(workspace, photo) if frame.can_cover}
    assert coverable
    assert not coverable & drawn
    shots = [frame for photo in coverable for frame in around(workspace, photo) if frame.apart]
    assert {frame.apart for frame in shots} == {Apart.CHECK, Apart.ANSWERED}
    assert all((frame.apart == Apart.CHECK) == (frame.photo in drawn) for frame in shots)


def test_a_typed_class_joins_the_group_with_its_label_and_leaves_with_it(workspace, project):
    upkeep.group(project, "owner", "species", "elk", "snow")
    action = send(workspace, "fox", burst=[2])
    assert [group.members for group in workspace.snapshot().ledger.groups] == [("elk", "snow", "fox")]
    assert labels(workspace) == {1: {"fox"}, 2: {"fox"}}
    send(workspace, kind="undo", undoes=action)
    assert workspace.snapshot().ledger.counts.keys() == {"elk", "snow"}


def test_the_place_comes_from_the_position_or_from_its_imported_keyword(project):
    position = ["-GPSLatitude=48.86", "-GPSLatitudeRef=N", "-GPSLongitude=2.34", "-GPSLongitudeRef=E"]
    exiftool("-overwrite_original", *position, project.folder / NAMES[0])
    project.index()
    photos = ids(project)

    def places(person):
        return [whereabouts(project, Workspace(project).snapshot(), photos[name], person) for name in NAMES[:2]]

    assert (places(OWNER), places(guest("a guest"))) == (["Paris, France", ""], ["", ""])
    project.import_labels(source="places")
    exiftool("-overwrite_original", "-gps:all=", project.folder / NAMES[0])
    assert places(guest("a guest")) == ["Paris, France", ""]
