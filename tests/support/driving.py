"""Start the real app and work it in Chromium. The benchmarks use this too."""

import contextlib
import http.client
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

from playwright.sync_api import Page, expect

_OWNERS_COOKIES = {}
"""By the address of each running app that is not shared."""
_goto = Page.goto


def _goto_as_owner(page, url, **options):
    """Every page has followed the link of such an app, whichever of the two was started first."""
    for address, cookie in _OWNERS_COOKIES.items():
        if url.startswith(address):
            name, _, value = cookie.partition("=")
            page.context.add_cookies([{"name": name, "value": value, "url": address}])
    return _goto(page, url, **options)


Page.goto = _goto_as_owner


def free_port():
    """Below the range that the system hands out, where a connection could take it before the server listens."""
    while True:
        with (
            contextlib.suppress(OSError),
            socket.create_server(("127.0.0.1", 20_000 + secrets.randbelow(12_000))) as probe,
        ):
            return probe.getsockname()[1]


def launch_chromium(playwright):
    """The one on PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    return playwright.chromium.launch(executable_path=found, args=quiet)


class Server:
    def __init__(self, *arguments, program=(sys.executable, "-m", "annotator"), cwd=None, stderr=None, **environment):
        self.port = free_port()
        self.command = [*program, *map(str, arguments), "--port", str(self.port), "--no-browser", "--json"]
        self.cwd, self.environment = cwd, os.environ | environment
        self.stderr = stderr
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.PIPE, stderr=self.stderr, text=True, env=self.environment, cwd=self.cwd
        )
        printed = ""
        while not printed.endswith("}\n"):
            line = self.process.stdout.readline()
            assert line, "the server stopped before it printed its address"
            printed += line
        self.links = json.loads(printed)
        self.url = f"http://127.0.0.1:{self.port}/"
        self.headers = {}
        """What a request needs to be the owner's. In a shared project, each test follows the link that it wants."""
        if "share" not in self.links and self.links["address"] != self.url:
            self.headers["Cookie"] = _OWNERS_COOKIES[self.url] = self._follow_the_link()

    def _follow_the_link(self):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET", "/" + self.links["address"].removeprefix(self.url))
            return connection.getresponse().headers["Set-Cookie"].partition(";")[0]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        _OWNERS_COOKIES.pop(self.url, None)


class Labeller:
    """A person at the Label page."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.box, self.picture = page.locator("#box"), page.locator("#photo img")
        self.photo()
        if page.locator(".st-key-start").count():
            self._skip_the_first_run()

    def _skip_the_first_run(self):
        screen = self.page.locator(".st-key-start dialog")
        screen.wait_for()
        with self.page.expect_response("**/annotator/start"):
            self.press("Enter")
        self.box.focus()

    def photo(self, after=None):
        """The path of the photo on screen, once it is painted and is another than `after`."""
        self.picture.wait_for(timeout=60_000)
        if after:
            expect(self.picture).not_to_have_attribute("alt", after, timeout=30_000)
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return self.picture.get_attribute("alt")

    def look(self):
        """Take a moment over a photo, as a person does before they click. A click that comes sooner is ignored."""
        self.page.wait_for_timeout(350)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def add(self, *keywords):
        for keyword in keywords:
            self.page.keyboard.insert_text(keyword)
            self.press("Enter")

    def ticked(self):
        return self.page.locator("#suggestions [aria-pressed=true] .grow, #typed .grow").all_text_contents()

    def suggestions(self):
        return self.page.locator("#suggestions .grow").all_text_contents()

    def label(self, *keywords):
        """Add keywords to those ticked, save, and wait for the next photo."""
        path = self.photo()
        self.add(*keywords)
        ticked = self.ticked()
        self.press("Enter")
        self.photo(after=path)
        return path, sorted(ticked)

    def wait_until_saved(self):
        expect(self.page.locator("#saved")).to_contain_text("All saved", timeout=30_000)


def open_from_menu(page, title):
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_role("link", name=title).click()


def look(page):
    """Take as long as a person does before clicking on something new: a quicker click counts as an accident."""
    page.wait_for_timeout(350)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


class Client:
    """Labels through the Label page's route, as fast as the server answers."""

    def __init__(self, server, project):
        self.url, self.identity, self.holding = server.url, project.settings.read().identity, []
        self.headers = server.headers

    def call(self, route, **question):
        request = urllib.request.Request(f"{self.url}annotator/{route}", json.dumps(question).encode(), self.headers)
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.load(reply)

    def sync(self, *answers):
        reply = self.call("label", project=self.identity, tab="tab", answers=answers, holding=self.holding)
        self.holding = [card["photo"] for card in reply["queue"]]
        return reply

    def next_answer(self):
        """A label with a keyword of its own for the next photo, and that photo's path."""
        card, name = eventually(lambda: self.sync()["queue"], 120)[0], secrets.token_hex(6)
        return {"id": name, "kind": "complete", "photo": card["photo"], "keywords": [name]}, card["path"]
