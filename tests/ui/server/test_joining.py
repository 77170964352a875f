import json
import shutil
from urllib.parse import unquote, urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from annotator import Project
from annotator.locations import SAMPLE_DATA
from annotator.ui.server.access import Access
from tests.support.driving import Server, eventually
from tests.support.helpers import guest, label
from tests.support.requests import WEBSOCKET, status_of

RELEASED_SECRETS = {"owner": "owners-secret", "guest": "guests-secret", "cookie": "annotator-0a1b2c3d"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    place = tmp_path_factory.mktemp("shared")
    folder = tmp_path_factory.mktemp("photos")
    shutil.copy(min((SAMPLE_DATA / "images").rglob("*.jpg")), folder)
    (place / "secrets.json").write_text(json.dumps(RELEASED_SECRETS))
    with Server("open", folder, "--project", place, "--share", "--host", "127.0.0.1") as started:
        with Project(folder, place) as project:
            eventually(project.catalogue.paths)
            label(project, 1, "sky", who=guest("Early <b>"))
        yield started


class Visitor:
    """A client with cookies that has followed the guests' link."""

    def __init__(self, server):
        self._url = server.url
        self._cookies = HTTPCookieProcessor()
        self._opener = build_opener(self._cookies)
        self._opener.open(server.links["share"]).close()

    def send(self, path="", **fields):
        with self._opener.open(self._url + path, urlencode(fields).encode() if fields else None) as reply:
            return reply.read().decode()

    @property
    def name(self):
        cookies = {cookie.name: unquote(cookie.value) for cookie in self._cookies.cookiejar}
        return cookies.get("annotator-0a1b2c3d-name")


def test_a_name_in_the_history_is_given_only_to_somebody_who_says_that_it_is_theirs(server):
    visitor = Visitor(server)
    assert "Are you Early &lt;b&gt;?" in visitor.send(name=" EARLY <b>")
    assert visitor.name is None
    visitor.send(name="early <b>", mine="yes")
    assert visitor.name == "Early <b>"


def test_a_guest_changes_their_name_but_not_in_silence_to_that_of_somebody_present(server):
    Visitor(server).send(name="present")
    visitor = Visitor(server)
    visitor.send(name="before")
    assert "earlier labels stay" in visitor.send("name?name=by-an-address")
    assert "Are you present?" in visitor.send("name", name="Present")
    assert "Type a name" in visitor.send("name", name="x" * 41)
    assert visitor.name == "before"
    visitor.send("name", name="after")
    assert visitor.name == "after"


def test_cookies_of_the_last_release_still_admit_a_guest(server):
    cookies = "annotator-0a1b2c3d=guests-secret; annotator-0a1b2c3d-name=Early%20%3Cb%3E"
    assert status_of(server, "/annotator/photo/1/screen", Cookie=cookies) == 200
    assert status_of(server, "/_stcore/stream", Cookie=cookies, **WEBSOCKET) == 101
    assert status_of(server, "/name", "POST", "name=x", Cookie=cookies, Origin="http://photos.example") == 403


def test_a_renewed_link_outlives_a_restart_and_leaves_the_owner_in(tmp_path):
    before = Access.kept_in(tmp_path)
    renewed = before.renewed(tmp_path)
    assert Access.kept_in(tmp_path) == renewed
    assert renewed.admits(before.owner)
    assert not renewed.admits(before.guest)
