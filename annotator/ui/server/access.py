"""The secrets of a project, and who a browser's cookies say that it is."""

import json
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from annotator.errors import AnnotatorError
from annotator.people import Person, owner_name
from annotator.ui.server.private import private_path, write_private

MAX_NAME_LENGTH = 40
LOOPBACK = ("127.0.0.1", "localhost", "::1")
RENEWED = "The link to this project was renewed. Ask the project's owner for the new one."
_FILE = "secrets.json"


@dataclass(frozen=True)
class Access:
    owner: str
    guest: str
    """Empty while the project is not shared."""
    cookie: str
    """Browsers do not keep cookies apart by port, so each project's have a name of their own."""

    @classmethod
    def kept_in(cls, directory: Path) -> "Access":
        """A project's stored secrets, so that the links outlive a restart. Deleting the file revokes them."""
        path = private_path(directory, _FILE)
        if not path.exists():
            made = cls(secrets.token_urlsafe(24), secrets.token_urlsafe(24), f"annotator-{secrets.token_hex(4)}")
            made._write(path)
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise AnnotatorError(f"{path} is damaged. Delete it to get new links.") from error

    @property
    def name_cookie(self) -> str:
        return f"{self.cookie}-name"

    @property
    def former_name_cookie(self) -> str:
        """It holds the name that a browser had under an earlier link."""
        return f"{self.cookie}-former-name"

    def renewed(self, directory: Path) -> "Access":
        """These secrets with another for the guests, stored in their place."""
        made = replace(self, guest=secrets.token_urlsafe(24))
        made._write(private_path(directory, _FILE))
        return made

    def without_guests(self) -> "Access":
        return replace(self, guest="")

    def admits(self, secret: str) -> bool:
        return _same(secret, self.owner) or _same(secret, self.guest)

    def person(self, cookies: Mapping[str, str]) -> Person | None:
        """Who has these cookies. None for a stranger, and for a guest who has given no name yet."""
        secret = cookies.get(self.cookie, "")
        name = tidy_name(unquote(cookies.get(self.name_cookie, "")))
        if _same(secret, self.owner):
            return Person(owner_name(), is_owner=True)
        return Person(name, is_owner=False) if _same(secret, self.guest) and not name_problem(name) else None

    def _write(self, path: Path) -> None:
        write_private(path, json.dumps(asdict(self)))


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_problem(name: str) -> str:
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        return f"Type a name of 1 to {MAX_NAME_LENGTH} characters."
    return "The project's owner has that name. Choose another." if name.casefold() == owner_name().casefold() else ""


def _same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())
