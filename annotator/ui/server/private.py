"""Files that no other account can read."""

import contextlib
import hashlib
import os
import sys
from pathlib import Path

from annotator.files import atomically
from annotator.locations import user_data


def private_path(directory: Path, name: str) -> Path:
    """The place of a project's secret file: in its directory, or in the user's own if that cannot keep a secret."""
    if _can_hide(directory / name):
        return directory / name
    project = hashlib.sha256(os.fsencode(directory.resolve())).hexdigest()[:16]
    return user_data() / "secrets" / project / name


def write_private(path: Path, text: str) -> None:
    with atomically(path) as draft:
        draft.touch(0o600)
        draft.write_text(text, encoding="utf-8")


def _can_hide(path: Path) -> bool:
    """Found by trying, since FAT and many network drives take a file's mode and ignore it."""
    if sys.platform == "win32":
        return False
    else:
        with contextlib.suppress(OSError):
            if path.exists():
                return _hide(path, os.getuid())
            probe = path.with_name(f".{os.getpid()}.probe")
            probe.touch()
            try:
                return _hide(probe, os.getuid())
            finally:
                probe.unlink()
        return False


def _hide(path: Path, user: int) -> bool:
    if path.lstat().st_uid != user:
        return False
    path.chmod(0o600)
    return not path.stat().st_mode & 0o077
