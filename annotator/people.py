"""Who is labelling."""

import getpass
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    is_owner: bool


def owner_name() -> str:
    """The person at this machine goes by their login name."""
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container may run under a user id with no name
        return "owner"
