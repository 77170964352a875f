"""How the names of files and folders are compared, and which names every system takes."""

import contextlib
import os
import re
import unicodedata
import zlib
from pathlib import Path

from annotator.errors import AnnotatorError

UNFIT = re.compile(r'[<>:"/\\|?*%\[\]\x00-\x1f]|^[._]|[. ]$')
"""What Windows forbids in a name, and what hides a file from loaders or stands for a pattern there."""
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_LONGEST_BYTES = 255


def folded(name: str) -> str:
    """A name without its case, and with accents stored one way whichever system wrote it."""
    return unicodedata.normalize("NFC", name).casefold()


def escaped(text: str) -> str:
    """A text as the name of one visible file or folder, which no other text has. `unquote` gives it back.

    A name that would be too long is cut, and ends in a checksum of the whole.
    """
    name = UNFIT.sub(lambda match: _percent_code(match[0]), text)
    if _DEVICE.fullmatch(name):
        name = _percent_code(name[0]) + name[1:]
    data = name.encode()
    if len(data) <= _LONGEST_BYTES:
        return name
    mark = f"%~{zlib.crc32(data):08x}"
    return data[: _LONGEST_BYTES - len(mark)].decode(errors="ignore") + mark


def typed_path(typed: str) -> Path:
    """The path that somebody typed or pasted, without its quotes and with `~` expanded."""
    path = Path(typed.strip().strip('"'))
    try:
        return path.expanduser()
    except RuntimeError as error:
        meant = Path("~", str(path)[1:])
        raise AnnotatorError(f"Cannot find {path}, as no user has that name. Did you mean {meant}?") from error


def real_path(path: Path, folder: Path) -> Path:
    """The resolved path. If it lies in `folder` it begins with `folder`, so that the two can be compared.

    Resolving alone leaves one folder with several names: in other case or accents on macOS, or by a second mount.
    """
    resolved = path.resolve()
    for above in (resolved, *resolved.parents):
        if _is_same(above, folder):
            return folder / resolved.relative_to(above)
    return resolved


def _is_same(first: Path, second: Path) -> bool:
    with contextlib.suppress(OSError):
        status = first.stat()
        return status.st_ino != 0 and os.path.samestat(status, second.stat())  # some network drives number no files
    return False


def _percent_code(character: str) -> str:
    return f"%{ord(character):02X}"
