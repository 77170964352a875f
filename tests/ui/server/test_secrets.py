import hashlib
import http.client
import ssl
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from annotator.ui.server.access import Access
from annotator.ui.server.certificates import Certificate
from annotator.ui.server.private import private_path
from tests.support.driving import Labeller, Server, eventually, free_port
from tests.support.requests import WEBSOCKET, status_of

SHARED = ("--share", "--host", "127.0.0.1")
TAKING_LOOPBACK_FOR_A_NETWORK = """
from annotator.cli import main
from annotator.ui.server import serving
serving._is_loopback = lambda host: False
main()
"""


def test_only_the_owners_link_opens_a_project_that_is_not_shared(project, cli):
    guest = Access.kept_in(project.directory).guest
    with Server("open", project.folder) as server:
        for path in ["/", "/?secret=", f"/?secret={guest}", "/annotator/photo/1/screen"]:
            assert status_of(server, path) == 403
        assert status_of(server, "/_stcore/stream", **WEBSOCKET) == 403
        assert status_of(server, "/annotator/photo/1/screen", **server.headers) == 200
        assert server.links["address"] in cli.error("open", project.folder, "--port", free_port()).split()


def test_the_browser_is_let_in_with_the_secret_on_no_command_line_and_in_no_open_file(project, page, tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > {opened}\n')
    browser.chmod(0o700)
    program = "import sys; from annotator.cli import main; sys.argv.remove('--no-browser'); main()"
    with Server("open", project.folder, program=(sys.executable, "-c", program), BROWSER=str(browser)) as server:
        secret = server.links["address"].partition("=")[2]
        start = eventually(lambda: opened.exists() and opened.read_text().strip())
        assert secret not in start
        files = [path for path in project.directory.iterdir() if path.is_file()]
        assert {path.stat().st_mode & 0o077 for path in files if secret.encode() in path.read_bytes()} == {0}
        with page.context.browser.new_context() as context:
            Labeller(context.new_page(), start)


def test_a_drive_that_keeps_no_modes_holds_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    drive = tmp_path / "drive"
    drive.mkdir()
    chmod = Path.chmod
    monkeypatch.setattr(Path, "chmod", lambda path, mode: chmod(path, 0o777 if path.parent == drive else mode))
    assert Access.kept_in(drive) == Access.kept_in(drive)
    assert not list(drive.iterdir())
    assert private_path(drive, "secrets.json").stat().st_mode & 0o077 == 0


def test_a_network_gets_https_with_the_printed_fingerprint_which_outlives_a_restart(project, browser):
    program = (sys.executable, "-c", TAKING_LOOPBACK_FOR_A_NETWORK)
    with Server("open", project.folder, *SHARED, program=program) as server:
        links = server.links
        assert links["share"].startswith("https://")
        served = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", server.port)))
        assert hashlib.sha256(served).digest().hex(":").upper() == links["fingerprint"]
        with browser.new_context(ignore_https_errors=True) as context:
            person = Labeller(context.new_page(), links["address"])
            path, keywords = person.label("sky")
            person.wait_until_saved()
    assert sorted(project.labels()[path]) == keywords
    assert Certificate.self_made(project.directory, ["127.0.0.1"]).fingerprint == links["fingerprint"]


def test_the_users_certificate_is_served_and_a_wrong_key_is_refused(project, cli, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    made = ["-subj", "/CN=photos", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", "req", "-x509", "-nodes", *made], check=True, capture_output=True)
    other = Certificate.self_made(project.directory, ["photos"]).key
    assert "belong together" in cli.error("open", project.folder, *SHARED, "--certificate", certificate, "--key", other)
    with Server("open", project.folder, *SHARED, "--certificate", certificate, "--key", key) as server:
        trusting = ssl.create_default_context(cafile=certificate)
        with closing(http.client.HTTPSConnection("127.0.0.1", server.port, context=trusting)) as connection:
            connection.request("GET", "/?" + server.links["share"].partition("?")[2])
            assert "Secure" in connection.getresponse().headers["Set-Cookie"]


def test_a_tls_proxy_reaches_a_shared_project_by_plain_http(project):
    proxied = {"Host": "photos.example", "Origin": "https://photos.example", "X-Forwarded-Proto": "https"}
    with Server("open", project.folder, *SHARED) as server:
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("GET", "/" + server.links["address"].removeprefix(server.url), headers=proxied)
            cookie = connection.getresponse().headers["Set-Cookie"]
        assert "Secure" in cookie
        assert status_of(server, "/_stcore/stream", Cookie=cookie.partition(";")[0], **proxied, **WEBSOCKET) == 101
