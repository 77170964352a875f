"""Write a file whole or not at all."""

import contextlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from annotator.errors import AnnotatorError


@contextlib.contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Write to the path that this yields; it replaces `path` whole or not at all."""
    path = Path(os.path.realpath(path))  # a link stays, and what it leads to is replaced
    _require_replaceable(path)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        _flush_to_disk(draft)
        if path.exists():
            _copy_access(path, draft)
        draft.replace(path)
    except OSError as error:
        raise AnnotatorError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes) -> None:
    with atomically(path) as draft:
        draft.write_bytes(data)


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
    shutil.copystat(old, new)
    os.utime(new)  # other programs notice a change by its time


def _flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
