"""Which sub-folders and files are no part of a collection."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from annotator.file_names import folded

_BINS = ("@Recycle", "@Recycle.bin", "#recycle", "$RECYCLE.BIN", "RECYCLER", "Network Trash Folder", "lost+found")
_SNAPSHOTS = ("#snapshot", "@Recently-Snapshot", "@sharesnap", "~snapshot", "Backups.backupdb")
_CATALOGUES = (
    "*.lrdata",
    "*.lrcat-data",
    "*.lrlibrary",
    "*.photoslibrary",
    "*.photolibrary",
    "*.migratedphotolibrary",
    "*.aplibrary",
    "*.migratedaplibrary",
    "*.cocatalog",
)
DEFAULT_PATTERNS = _BINS + _SNAPSHOTS + _CATALOGUES


@dataclass(frozen=True)
class Exclusions:
    """A person's patterns, which apply besides the default ones. Paths are from the top folder, with `/`."""

    patterns: tuple[str, ...] = ()
    kept: frozenset[str] = frozenset()
    """The sub-folders to which the default patterns do not apply."""

    def leave_out(self, folder: str) -> bool:
        """Whether a pattern names this very sub-folder."""
        defaults = () if folder in self.kept else DEFAULT_PATTERNS
        return any(matches(pattern, folder) for pattern in (*self.patterns, *defaults))

    def leave_out_file(self, path: str) -> bool:
        """Whether one of the person's patterns names this very file."""
        return bool(self.patterns) and any(matches(pattern, path) for pattern in self.patterns)

    def cover(self, folder: str) -> bool:
        """Whether a sub-folder is left out, or lies in one that is."""
        return any(map(self.leave_out, with_parents(folder)))


def matches(pattern: str, folder: str) -> bool:
    """Whether a pattern names a sub-folder or a file: by its path if the pattern has a `/`, and else by its name."""
    wanted = folded(pattern).replace("[", "[[]")  # brackets are common in folders' names, so they stand for themselves
    path = f"/{folded(folder)}"
    if "/" not in wanted:
        return fnmatchcase(path.rpartition("/")[2], wanted)
    anchored = f"/{wanted.lstrip('/')}"
    return fnmatchcase(path, anchored) or fnmatchcase(path, anchored.replace("/**/", "/"))


def tidied(patterns: Iterable[str]) -> list[str]:
    """Typed patterns as they are stored: with `/`, which does not end them, and without repeats or empty ones."""
    tidy = []
    for typed in patterns:
        pattern = typed.strip().replace("\\", "/").rstrip("/").removesuffix("/**")
        tidy.append(pattern[1:] if pattern.startswith("./") else pattern)
    return list(dict.fromkeys(filter(None, tidy)))


def with_parents(folder: str) -> list[str]:
    """A sub-folder and those above it."""
    path = PurePosixPath(folder)
    return [str(each) for each in (path, *path.parents) if each.name]
