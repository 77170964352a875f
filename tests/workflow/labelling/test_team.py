import numpy as np
import pytest

from annotator.evaluation.agreement import krippendorff_alpha
from annotator.workflow.labelling import leases, team
from annotator.workflow.labelling.answers import Answer, store
from annotator.workflow.labelling.rounds import change_settings
from tests.support.helpers import guest, label
from tests.support.requests import WEBSOCKET, status_of
from tests.support.rounds import full_queue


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
    assert (team.agreement(project.history.ledger()), team.disputed(project.history.ledger())) == (before, [])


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
