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


class Draft:
    """A file's next content, under a hidden name beside it. It is written, flushed, and then finished or discarded."""

    def __init__(self, target: Path) -> None:
        self._target = target
        with self.explained():
            if target.is_symlink():  # a link stays, and what it leads to is replaced
                self._target = target = Path(os.path.realpath(target))
            _require_replaceable(target)
            folder = target.parent
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f".{secrets.token_hex(6)}.part"
        self._is_finished = False

    def write(self, data: bytes) -> None:
        with self.explained():
            self.path.write_bytes(data)

    def flush(self) -> None:
        """Wait until it is on the disk. Any thread may do so."""
        with self.explained(), self.path.open("r+b", buffering=0) as file:
            os.fsync(file.fileno())

    def finish(self) -> None:
        """Put it in the file's place."""
        with self.explained():
            if self._target.exists():
                _copy_access(self._target, self.path)
            _replace(self.path, self._target)
        self._is_finished = True

    def discard(self) -> None:
        if not self._is_finished:
            with contextlib.suppress(OSError):
                self.path.unlink()

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AnnotatorError(f"Cannot write {self._target}: {error.strerror or error}.") from error


@contextlib.contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Write to the path that this yields; it replaces `path` whole or not at all."""
    draft = Draft(path)
    try:
        with draft.explained():
            yield draft.path
        draft.flush()
        draft.finish()
    finally:
        draft.discard()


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
