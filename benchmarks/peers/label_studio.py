"""Label Studio on this machine, with its calls to the outside switched off, and the sample photos as tasks."""

import contextlib
import os
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page

from annotator.locations import SAMPLE_DATA
from benchmarks.places import LABEL_STUDIO
from tests.support.driving import eventually, free_port

_SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "LOCAL_FILES_SERVING_ENABLED": "true",
    "LOCAL_FILES_DOCUMENT_ROOT": str(SAMPLE_DATA),
}


@contextlib.contextmanager
def project(page: Page, configuration: str, tasks: list[dict[str, Any]]) -> Iterator[str]:
    """Yields the address of a project with these tasks, and logs `page` in."""
    port = free_port()
    password = secrets.token_hex(8)
    user = "benchmark@example.com"
    home = f"http://127.0.0.1:{port}"

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def post(route: str, data: object) -> Any:
        reply = page.request.post(f"{home}/api/{route}", data=data, timeout=120_000)
        assert reply.ok, reply.text()
        return reply.json()

    # The route for tips fetches from outside, and has no switch. Playwright's own routing would slow every request.
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setBlockedURLs", {"urls": ["*/heidi-tips*", "https://*"]})
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--no-browser", "--internal-host", "127.0.0.1", "--port", str(port), "--data-dir", scratch]
        command = [str(LABEL_STUDIO), "start", *options, "--username", user, "--password", password]
        environment = os.environ | _SETTINGS | {"LABEL_STUDIO_BASE_DATA_DIR": scratch}
        server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            eventually(listens, 300)
            page.goto(f"{home}/user/login/")
            page.locator("#email").fill(user)
            page.locator("#password").fill(password)
            page.keyboard.press("Enter")
            page.wait_for_url(lambda url: "login" not in url)
            number = post("projects/", {"title": "Sample photos", "label_config": configuration})["id"]
            post("storages/localfiles/", {"project": number, "path": str(SAMPLE_DATA / "images")})
            post(f"projects/{number}/import", tasks)
            yield f"{home}/projects/{number}"
        finally:
            server.kill()
            server.wait()
