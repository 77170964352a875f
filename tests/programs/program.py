"""What the drivers share. A program runs as an ordinary user, with a home of its own and no network."""

import os
import shutil
import subprocess
from dataclasses import dataclass

from tests.conftest import missing

OFFLINE = ["unshare", "--net", "--map-user=1000", "--map-group=1000"]


@dataclass(frozen=True)
class Shown:
    """A photo in a program's library."""

    rating: int
    title: str
    caption: str
    is_green: bool
    tags: set[str]


def require(*programs):
    for program in (*programs, "unshare"):
        if not shutil.which(program):
            missing(program)
    if subprocess.run([*OFFLINE, "true"]).returncode:
        missing("user namespaces, to keep programs off the network")


def environment(home):
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"), str(home))
    return folders | {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
