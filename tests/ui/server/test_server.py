import socket
from urllib.error import HTTPError

import psutil
import pytest

from annotator import Project
from annotator.locations import SAMPLE_DATA
from tests.support.driving import Client, Server
from tests.support.requests import WEBSOCKET, status_of


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    place = tmp_path_factory.mktemp("demo")
    with Server("demo", "--project", place) as started, Project(SAMPLE_DATA / "images", place) as project:
        started.project = project
        yield started


def test_it_listens_on_one_loopback_address(server):
    assert server.links == {"address": server.url}
    sockets = psutil.Process(server.process.pid).net_connections("inet")
    assert [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN] == [("127.0.0.1", server.port)]


@pytest.mark.parametrize(
    ("path", "headers", "allowed"),
    [("/", {}, 200), ("/annotator/photo/1/screen", {}, 200), ("/_stcore/stream", WEBSOCKET, 101)],
)
def test_other_sites_are_refused(server, path, headers, allowed):
    assert status_of(server, path, **headers) == allowed
    assert status_of(server, path, Host="photos.example", **headers) == 403
    assert status_of(server, path, Origin="http://photos.example", **headers) == 403


def test_bad_requests_are_refused_without_a_crash(server):
    assert status_of(server, "/annotator/photo/99999999999999999999/screen") == 404
    assert status_of(server, "/annotator/photo/1/huge") == 404
    assert status_of(server, "/annotator/label", "POST", "{}") == 400


def edit(**photos):
    return {"edit": {"id": "edit", "reason": "gallery", "keywords": ["sky"], **photos}}


def answer(**fields):
    return {"tab": "tab", "answers": [{"id": "answer", "kind": "complete", "photo": 1, **fields}]}


@pytest.mark.parametrize(
    ("route", "request_", "named"),
    [
        ("search", {"text": "sky", "limit": -1}, "limit: "),
        ("search", {"like": 10**30}, "like: "),
        ("search", {"state": "tired"}, "state: "),
        ("tiles", {"photos": [10**30]}, "photos.0: "),
        ("change", {}, "exactly one of edit, sweep, undo and targets"),
        ("change", {"targets": [9999]}, "targets: there is no photo with the id 9999"),
        ("change", edit(yes=[1, 9999]), "edit.yes: there is no photo with the id 9999"),
        ("change", edit(yes=[1], no=[1]), "edit: a photo may stand in only one"),
        ("label", answer(seconds=float("nan")), "answers.0.seconds: "),
        ("label", answer(kind="undo"), "needs the field undoes"),
    ],
)
def test_a_wrong_value_is_refused_by_its_fields_name_and_changes_nothing(server, route, request_, named):
    project = server.project
    before = (project.history.ledger().version, project.settings.read())
    with pytest.raises(HTTPError) as refusal:
        Client(server, project).call(route, project=project.settings.read().identity, **request_)
    assert refusal.value.code in (400, 409)
    assert named in refusal.value.read().decode()
    assert (project.history.ledger().version, project.settings.read()) == before


def test_a_busy_port_gets_a_plain_message(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli.error("demo", "--project", tmp_path, "--port", taken.getsockname()[1])
