"""Keep an export from replacing anything but an earlier file of its own format."""

import os
import re
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.images.find import EXTENSIONS, extension

_START_BYTES = 4096


def zip_starting_with(member: bytes) -> bytes:
    """The pattern for a zip archive whose first member's name matches this one."""
    return rb"PK\x03\x04.{26}" + member


def starts_as(path: Path, pattern: bytes) -> bool:
    """Whether a file's first bytes match, after any byte-order mark. An empty or missing file has nothing to lose."""
    try:
        if not path.is_file():
            return True
        with path.open("rb") as file:
            start = file.read(_START_BYTES).removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise AnnotatorError(f"Cannot write {path}: {error.strerror or error}.") from error
    return not start or bool(re.match(pattern, start, re.DOTALL))


def require_harmless(path: Path, pattern: bytes, project_directory: Path | None = None) -> None:
    """Refuse what is named like a photo, a sidecar or a project, a project's file, and one that starts otherwise."""
    real = Path(os.path.realpath(path))
    if extension(real.name).partition("-")[0] in EXTENSIONS | {"xmp", "sqlite"}:  # SQLite adds -journal
        raise AnnotatorError(f"{path} is named like a photo, a sidecar or a project. Choose another name.")
    if os.path.lexists(real) and is_a_projects_own(real, project_directory):
        raise AnnotatorError(f"{path} is one of a project's own files. Choose another name.")
    if not starts_as(real, pattern):
        raise of_another_format(path)


def is_a_projects_own(real: Path, project_directory: Path | None) -> bool:
    # A project that was given a folder of the user's keeps only sub-folders of that to itself.
    inner = (project_directory / name for name in ("cache", "experiments")) if project_directory else ()
    return ".annotator" in real.parts or any(map(real.is_relative_to, inner))


def of_another_format(path: Path) -> AnnotatorError:
    return AnnotatorError(f"{path} exists, and is not of the format being written. Choose another name, or delete it.")
