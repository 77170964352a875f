"""Find the photo files under a folder."""

import os
from collections import deque
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.images.exclusions import Exclusions

RAW_EXTENSIONS = frozenset("3fr arw cr2 cr3 crw dng erf iiq nef nrw orf pef raf rw2 rwl sr2 srw".split())  # noqa: SIM905
_FROM_CAMERAS = frozenset({"jpg", "jpeg", "heic", "heif", "hif", "jxl"})
EXTENSIONS = RAW_EXTENSIONS | _FROM_CAMERAS | {"jpe", "jfif", "mpo", "png", "webp", "tif", "tiff", "gif", "bmp", "avif"}
_HOUSEKEEPING = frozenset({"@eadir", "__macosx", "system volume information"})
"""In small letters. There may be one in every folder, so they go unmentioned."""
_DEFAULTS = Exclusions()

Stamp = tuple[int, int]
"""A file's size and time of change, which tell without a read whether it is still the same."""


@dataclass
class Listing:
    """A folder's photo files and what could not be read, both by path from the folder, with `/`."""

    files: dict[str, Stamp] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """The sub-folders that a pattern names."""
    folders: dict[str, int] = field(default_factory=dict)
    """The time of change of each folder that was listed. A file that comes or goes alters it."""


def extension(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return ending.lower() if dot else ""


def stem(path: str) -> str:
    return path.rpartition(".")[0] or path


def photos_in(folder: Path, exclusions: Exclusions = _DEFAULTS) -> Listing:
    """The folder's photo files. A folder without any is refused."""
    listing = find_photos(folder, exclusions)
    if listing.files:
        return listing
    if listing.left_out:
        raise AnnotatorError(
            f"There are no photos in {folder} outside the sub-folders that are left out, such as "
            f"{listing.left_out[0]}. Leave out fewer, or open that sub-folder itself."
        )
    if exclusions.patterns:
        raise AnnotatorError(f"There are no photos in {folder} but those that are left out. Leave out fewer.")
    raise AnnotatorError(
        f"There are no photos in {folder} or its sub-folders. Check the path, and that its drive is connected."
    )


def find_photos(folder: Path, exclusions: Exclusions = _DEFAULTS) -> Listing:
    """The photo files under a folder. Sub-folders and links are followed, each real folder once.

    Hidden files and thumbnail stores are left out, and so is a RAW file beside its JPEG: the two are one photo.
    """
    if not folder.is_dir():
        raise AnnotatorError(f"Cannot find the folder {folder}. If it is on another drive, connect that drive.")
    listing = Listing()
    seen = set()
    waiting = deque([""])
    while waiting:
        prefix = waiting.pop()
        real = (folder / prefix).resolve()
        if real in seen:
            continue
        seen.add(real)
        for entry in _visible_entries(folder, prefix, listing):
            path = prefix + entry.name
            try:
                if not entry.is_dir():
                    if not exclusions.leave_out_file(path):
                        _add(listing, path, entry)
                elif entry.name.lower() in _HOUSEKEEPING:
                    continue
                elif _is_excluded(folder, path, exclusions):
                    listing.left_out.append(_printable(path))
                elif entry.is_symlink():
                    waiting.appendleft(path + "/")  # links wait until last, so that a folder is known by its real path
                else:
                    waiting.append(path + "/")
            except OSError as error:
                listing.problems[_printable(path)] = f"The file cannot be read: {error.strerror}."
    _drop_developed_raws(listing)
    listing.left_out.sort()
    return listing


def _is_excluded(folder: Path, path: str, exclusions: Exclusions) -> bool:
    """Whether a sub-folder is left out, or is a link into one that is."""
    if exclusions.leave_out(path):
        return True
    if not (folder / path).is_symlink():
        return False
    target = (folder / path).resolve()
    top = folder.resolve()
    return target.is_relative_to(top) and exclusions.cover(target.relative_to(top).as_posix())


def _visible_entries(folder: Path, prefix: str, listing: Listing) -> list[os.DirEntry[str]]:
    """The entries of one sub-folder by name. One that cannot be read becomes a problem in the listing."""
    try:
        listing.folders[prefix] = (folder / prefix).stat().st_mtime_ns
        entries = sorted(os.scandir(folder / prefix), key=attrgetter("name"))
    except OSError as error:
        listing.problems[_printable(prefix or ".")] = f"The folder cannot be read: {error.strerror}."
        return []
    return [entry for entry in entries if entry.name[0] != "."]


def _drop_developed_raws(listing: Listing) -> None:
    raws = [path for path in listing.files if extension(path) in RAW_EXTENSIONS]
    if not raws:
        return
    developed = {stem(path).casefold() for path in listing.files if extension(path) in _FROM_CAMERAS}
    for path in raws:
        if stem(path).casefold() in developed:
            del listing.files[path]


def _add(listing: Listing, path: str, entry: os.DirEntry[str]) -> None:
    """List an entry if its name is that of a photo."""
    if extension(entry.name) not in EXTENSIONS:
        return
    status = entry.stat()
    if not path.isascii() and path != _printable(path):
        listing.problems[_printable(path)] = "The name is not valid Unicode. Rename it."
    elif entry.is_file():
        listing.files[path] = (status.st_size, status.st_mtime_ns)


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
