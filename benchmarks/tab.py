"""Label a perturbed collection through the Label page's route, as a browser tab does."""

import contextlib
import json
import secrets
import sqlite3
import time
import urllib.request
from pathlib import Path
from typing import Any

from benchmarks.perturbed import Shot

_ASKING_EVERY_SECONDS = 0.05


class Tab:
    def __init__(self, url: str, headers: dict[str, str], directory: Path, copies: int) -> None:
        """`copies` is how many copies of the sample's keywords the project has."""
        self._url = url
        self._headers = headers
        self._copies = copies
        with contextlib.closing(sqlite3.connect(directory / "project.sqlite")) as connection:
            [identity] = connection.execute("SELECT value FROM settings WHERE name = 'identity'").fetchone()
        self.project = json.loads(identity)
        self.queue: list[dict[str, Any]] = []
        self._trail: list[int] = []
        self.reply_bytes = 0
        self._keywords_version = ""

    def call(self, route: str, **question: object) -> Any:
        request = urllib.request.Request(f"{self._url}annotator/{route}", json.dumps(question).encode(), self._headers)
        with urllib.request.urlopen(request, timeout=900) as reply:
            body = reply.read()
        self.reply_bytes = len(body)
        return json.loads(body)

    def sync(self, *answers: object) -> bool:
        """Send answers, and take the next photos. Returns whether the model has yet to learn something."""
        reply = self.call(
            "label",
            project=self.project,
            tab="tab",
            answers=answers,
            holding=[card["photo"] for card in self.queue],
            trail=self._trail,
            keywords_version=self._keywords_version,
        )
        self.queue = reply["queue"]
        self._trail += [card["photo"] for card in reply["history"]["cards"]]
        if keywords := reply.get("keywords"):
            self._keywords_version = keywords["version"]
        return bool(reply.get("is_learning"))

    def wait_for_a_photo(self) -> None:
        """Until the next photo has the detectors' suggestions, which alone come with a probability."""
        self.sync()
        while not (self.queue and any(each["probability"] for each in self.queue[0]["suggestions"])):
            time.sleep(_ASKING_EVERY_SECONDS)
            self.sync()

    def wait_for_the_model(self) -> None:
        """Until the suggestions know of every answer."""
        while self.sync():
            time.sleep(_ASKING_EVERY_SECONDS)

    def label(self) -> None:
        """Give the next photo its true keywords."""
        card = self.queue[0]
        self._trail.append(card["photo"])
        keywords = Shot.at(card["path"]).keywords(self._copies)
        self.sync({"id": secrets.token_hex(8), "kind": "complete", "photo": card["photo"], "keywords": keywords})
