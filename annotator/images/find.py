"""Find the photo files under a folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from annotator.errors import AnnotatorError

RAW_EXTENSIONS = frozenset("3fr arw cr2 cr3 crw dng erf iiq nef nrw orf pef raf rw2 rwl sr2 srw".split())  # noqa: SIM905
_FROM_CAMERAS = frozenset({"jpg", "jpeg", "heic", "heif", "hif"})
EXTENSIONS = RAW_EXTENSIONS | _FROM_CAMERAS | {"jpe", "jfif", "mpo", "png", "webp", "tif", "tiff", "gif", "bmp", "avif"}
_HOUSEKEEPING = frozenset({"@eaDir", "#recycle", "$RECYCLE.BIN", "__MACOSX", "System Volume Information"})


class Stamp(NamedTuple):
    """Changes when a file does, and costs no read."""

    size: int
    modified: int


@dataclass
class Listing:
    """Both by path from the folder, with `/`."""

    files: dict[str, Stamp] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def stem(path: str) -> str:
    return path.rpartition(".")[0] or path


def find_photos(folder: Path) -> Listing:
    """Sub-folders and links are followed, each real folder once. Hidden files and thumbnail stores are left out,
    and so is a RAW file beside its JPEG: the two are one photo."""
    if not folder.is_dir():
        raise AnnotatorError(f"Cannot find the folder {folder}. If it is on another drive, connect that drive.")
    listing, seen, waiting = Listing(), set(), [""]
    while waiting:
        prefix = waiting.pop()
        if (real := (folder / prefix).resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder / prefix), key=lambda entry: entry.name)
        except OSError as error:
            listing.problems[_printable(prefix or ".")] = f"The folder cannot be read: {error.strerror}."
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _HOUSEKEEPING:
                continue
            path = prefix + entry.name
            try:
                if entry.is_dir():
                    # Links wait until last, so that a folder is known by its real path.
                    waiting.insert(0 if entry.is_symlink() else len(waiting), path + "/")
                elif extension(entry.name) in EXTENSIONS:
                    _add(listing, path, entry)
            except OSError as error:
                listing.problems[_printable(path)] = f"The file cannot be read: {error.strerror}."
    developed = {stem(path).casefold() for path in listing.files if extension(path) in _FROM_CAMERAS}
    for path in [
        path for path in listing.files if extension(path) in RAW_EXTENSIONS and stem(path).casefold() in developed
    ]:
        del listing.files[path]
    return listing


def _add(listing: Listing, path: str, entry: os.DirEntry[str]) -> None:
    status = entry.stat()
    if path != _printable(path):
        listing.problems[_printable(path)] = "The name is not valid Unicode. Rename it."
    elif entry.is_file():
        listing.files[path] = Stamp(status.st_size, status.st_mtime_ns)


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
