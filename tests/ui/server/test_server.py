import http.client
import socket

import pytest

from tests.support.driving import Server

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def status_of(server, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, path, body, headers)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server("demo", "--project", tmp_path_factory.mktemp("demo")) as started:
        yield started


def test_it_listens_on_one_loopback_address(server):
    assert server.links == {"address": server.url}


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


def test_a_busy_port_gets_a_plain_message(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli.error("demo", "--project", tmp_path, "--port", taken.getsockname()[1])
