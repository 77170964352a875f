"""Write a file whole or not at all."""

import contextlib
import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from annotator.errors import AnnotatorError

_HELD_OPEN = (5, 32)
"""Windows' codes for a file that cannot be replaced, since some program has it open."""
_PAUSES_SECONDS = (0.02, 0.1, 0.4)
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")


@contextlib.contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Write to the path that this yields; it replaces `path` whole or not at all."""
    path = Path(os.path.realpath(path))  # a link stays, and what it leads to is replaced
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        _require_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        _flush_to_disk(draft)
        if path.exists():
            _copy_access(path, draft)
        _replace(draft, path)
    except OSError as error:
        raise AnnotatorError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes) -> None:
    with atomically(path) as draft:
        draft.write_bytes(data)


def remove_drafts(folder: Path, before: float) -> None:
    """Remove what killed programs have left of their writes. A draft from after that time may still be in use."""
    for draft in folder.glob(".*.part"):
        with contextlib.suppress(OSError):
            if _DRAFT.fullmatch(draft.name) and draft.stat().st_mtime < before:
                draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    """Rename, with a few further tries on Windows, where a virus scanner or a reader holds a file for a moment."""
    for pause in (0, *_PAUSES_SECONDS):
        if pause:
            time.sleep(pause)
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
    raise PermissionError(errno.EACCES, "another program has it open. Close it there, then try again")


def _require_replaceable(path: Path) -> None:
    """Refuse a folder, a device or a write-protected file. A rename alone would not respect the protection."""
    if not path.exists():
        return
    if not path.is_file() or not os.access(path, os.W_OK):
        raise AnnotatorError(f"Cannot write {path}: it is write-protected, or no ordinary file.") from PermissionError()


def _copy_access(old: Path, new: Path) -> None:
    """Give `new` the group, owner, mode and access lists of `old`, as far as this user may."""
    if sys.platform != "win32":
        status = old.stat()
        with contextlib.suppress(OSError):
            os.chown(new, -1, status.st_gid)  # first, since only root may give a file away
            os.chown(new, status.st_uid, -1)
    with contextlib.suppress(PermissionError):  # FAT and some network drives keep no modes
        shutil.copystat(old, new)
    os.utime(new)  # other programs notice a change by its time


def _flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
