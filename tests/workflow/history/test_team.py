from uuid import uuid4

import numpy as np
import pytest

from annotator.evaluation.agreement import krippendorff_alpha
from annotator.people import Person
from annotator.project.kinds import Reason
from annotator.workflow.gallery import editing
from annotator.workflow.history import conflicts, team
from annotator.workflow.rounds import leases
from annotator.workflow.rounds.offering import change_settings
from annotator.workflow.rounds.saving import Answer, store
from tests.support.helpers import guest, label
from tests.support.requests import WEBSOCKET, status_of
from tests.support.rounds import full_queue

OWNER = Person("owner", is_owner=True)


def test_alpha_matches_krippendorffs_example():
    """Four observers and twelve units, from Computing Krippendorff's Alpha-Reliability (2011). A dot is no answer."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    votes = np.array([[unit.count(value) for value in "12345"] for unit in zip(*observers, strict=True)])
    assert krippendorff_alpha(votes) == pytest.approx(0.743, abs=5e-4)


def test_agreement_rests_on_independent_answers_and_settling_ends_a_dispute(project):
    for photo, (first, second) in enumerate([("sky", "sky"), ("sea", "sea"), ("sky", "sea")], 1):
        label(project, photo, first, "photo", who="first", round=1)
        label(project, photo, second, "photo", who="second", round=1)
    before = team.agreement(project.history.ledger())
    assert before == [("sea", pytest.approx(4 / 9), 2, 1), ("sky", pytest.approx(4 / 9), 2, 1), ("photo", None, 3, 0)]
    assert team.disputed(project.history.ledger()) == [3]
    label(project, 3, "sky", who="second", reason="review")
    settled = [row._replace(in_dispute=0) for row in before]
    assert (team.agreement(project.history.ledger()), team.disputed(project.history.ledger())) == (settled, [])


def give(project, who, keyword, base):
    """Label photo 1 in the editor, with the answers of version `base` on screen."""
    editing.store(project, who, editing.Edit(uuid4().hex, Reason.REVIEW, [keyword], complete=[1], base=base))
    return project.history.ledger()


@pytest.mark.parametrize("has_seen_it", [False, True])
def test_a_guest_disputes_the_owners_correction_and_does_not_overwrite_it(project, has_seen_it):
    before = give(project, guest("first"), "sky", 0)
    corrected = give(project, OWNER, "sea", before.version)
    after = give(
        project, guest("first"), "sky" if has_seen_it else "sand", (corrected if has_seen_it else before).version
    )
    assert after.keywords_of(1) == {"sea"}
    assert team.disputed(after) == [1]


def test_a_guest_cannot_settle_between_two_readers(project):
    label(project, 1, "sky", who=guest("first"), round=1)
    label(project, 1, "sea", who=guest("second"), round=1)
    assert team.disputed(give(project, guest("second"), "sea", None)) == [1]


def test_a_guest_cannot_end_a_conflict_by_repeating_their_late_answer(project):
    give(project, guest("first"), "sky", 0)
    clashing = give(project, guest("second"), "sea", 0)
    assert team.disputed(give(project, guest("second"), "sea", clashing.version)) == [1]


def test_only_the_owner_settles_and_a_late_answer_leaves_the_settlement_standing(project):
    give(project, guest("first"), "sky", 0)
    clashing = give(project, guest("second"), "sea", 0)
    assert (clashing.keywords_of(1), team.disputed(clashing)) == ({"sky"}, [1])
    by_guest = give(project, guest("first"), "sky", clashing.version)
    assert team.disputed(by_guest) == [1]
    settled = give(project, OWNER, "sand", by_guest.version)
    assert (settled.keywords_of(1), team.disputed(settled)) == ({"sand"}, [])
    late = give(project, guest("third"), "sky", 0)
    assert (late.keywords_of(1), team.disputed(late)) == ({"sand"}, [1])


@pytest.mark.parametrize("overlap", [0, 100])
def test_a_photo_goes_to_a_second_person_only_in_the_overlap(demo, overlap):
    change_settings(demo.project, overlap=overlap)
    first = full_queue(demo, "tab 1", "first")
    assert not {*first} & {*full_queue(demo, "tab 2", "second")}
    store(demo.project, guest("first"), Answer("id", "complete", first[0], ["sky"]))
    assert first[0] not in full_queue(demo, "tab 1", "first")
    assert (first[0] in full_queue(demo, "tab 2", "second")) == bool(overlap)


def test_an_abandoned_photo_returns_to_the_pool(demo, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    assert full_queue(demo, "tab 1", "first") == full_queue(demo, "tab 2", "second")


def test_without_the_secret_nothing_answers(shared_app):
    server, _ = shared_app
    paths = ["", "?secret=wrong", "?secret=", "project", "media/x.csv", "_stcore/health", "annotator/photo/1/screen"]
    assert {status_of(server, f"/{path}") for path in [*paths, "annotator/static/label/label.js", "?name=me"]} == {403}
    assert status_of(server, "/_stcore/stream", **WEBSOCKET) == 403
    assert status_of(server, "/annotator/search", "POST", "{}") == 403
    assert status_of(server, server.links["share"].removeprefix(server.url[:-1])) == 303


def test_host_alone_does_not_open_the_app_to_others(cli, project):
    assert "needs --share" in cli.error("open", project.folder, "--host", "127.0.0.1")


def test_an_overlap_set_back_to_nothing_hands_out_no_more_second_readings(demo):
    change_settings(demo.project, overlap=100)
    photo = full_queue(demo, "tab 1", "first")[0]
    store(demo.project, guest("first"), Answer("id", "complete", photo, ["sky"]))
    assert photo not in full_queue(demo, "tab 1", "first")
    assert photo in full_queue(demo, "tab 2", "second")
    change_settings(demo.project, overlap=0)
    assert photo not in full_queue(demo, "tab 2", "second")


def test_a_dispute_that_is_saved_twice_has_one_side(project):
    seen = give(project, OWNER, "sky", 0)
    seen = give(project, guest("first"), "sea", seen.version)
    again = give(project, guest("first"), "sea", seen.version)
    assert [side.keywords for side in conflicts.sides(again, 1)] == [["sky"], ["sea"]]
