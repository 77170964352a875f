"""Which files belong to each photo: copies, RAW twins, sidecars and captions."""

import contextlib
import copy
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

from annotator.errors import AnnotatorError
from annotator.file_names import folded
from annotator.formats import captions, xmp
from annotator.formats.reading import load
from annotator.images.find import EXTENSIONS, RAW_EXTENSIONS, extension, stem

_DUPLICATE = re.compile(r"(.+)_\d{2,}(\.[^.]+)\.xmp", re.IGNORECASE)
"""darktable keeps the duplicates of name.ext in name_01.ext.xmp, and so on."""
_PROBED_FILES = 20
_PROBED_BYTES = 4096


@dataclass(frozen=True)
class _Listing:
    """The files of one folder, each by its path from the top."""

    by_stem: dict[str, list[str]] = field(default_factory=dict)
    """By the folded name less its last extension."""
    duplicates: dict[str, list[str]] = field(default_factory=dict)
    """The sidecars of darktable's duplicates, by the folded name of their photo's file."""
    is_data: dict[str, bool] = field(default_factory=dict)
    """By extension, whether its text files are another program's. It is filled as it is asked."""


class Belongings:
    """Finds the files of each photo.

    Sidecars and captions are looked for under `root`, by default beside the photos, in any letter case.
    """

    def __init__(self, folder: Path, photo_at: Mapping[str, int], root: Path | None = None) -> None:
        self.folder = folder
        self.root = root or folder
        self.paths: dict[int, list[str]] = defaultdict(list)
        for path in sorted(photo_at):
            self.paths[photo_at[path]].append(path)
        self._listings: dict[tuple[Path, str], _Listing] = {}

    @property
    def is_in_place(self) -> bool:
        return self.root == self.folder

    def under(self, root: Path) -> Self:
        """The same photos, with their files under `root`. Those under the present root may have changed meanwhile."""
        other = copy.copy(self)
        other.root = root
        other._listings = {place: listing for place, listing in self._listings.items() if place[0] != self.root}
        other._by_stem = self._by_stem  # worked out once for both
        return other

    def kin(self, photo: int, root: Path) -> list[str]:
        """All files under `root` whose names could make them its own, its twins, or the sidecars of either."""
        found: list[str] = []
        for path in self.paths[photo]:
            listing = self._listing(root, path)
            found += self._named_like(root, path)
            for sibling in self._named_like(self.folder, path):
                name = folded(_file_name(sibling))
                found += listing.by_stem.get(name, ())
                found += listing.duplicates.get(name, ())
        return found

    def with_twins(self, photo: int) -> list[str]:
        """Its files, and the RAW files that the camera wrote with them."""
        paths = list(self.paths[photo])
        for path in self.paths[photo]:
            raws = (name for name in self._named_like(self.folder, path) if extension(name) in RAW_EXTENSIONS)
            paths += [name for name in raws if self._may_mean(stem(name), path)]
        return list(dict.fromkeys(paths))

    def owns_stem(self, path: str) -> bool:
        """Whether no other photo shares the stem. With a.jpg and a different a.png, a.xmp could mean either."""
        return len(set(self._by_stem[folded(stem(path))].values())) <= 1

    def beside(self, path: str, suffix: str, root: Path | None = None) -> list[str]:
        """The files name.ext.SUFFIX and name.SUFFIX that exist and are its own."""
        root = root or self.root
        is_spelt_alone = self.owns_stem(path) or [*map(stem, self._by_stem[folded(stem(path))])].count(stem(path)) == 1
        spellings = [path, stem(path)] if is_spelt_alone else [path]
        found = (name for each in spellings for name in self._spelt(root, each, suffix))
        return [name for name in found if self._may_mean(stem(name), path) and not self._is_foreign(root, name)]

    def is_free(self, base: str, suffix: str) -> bool:
        """Whether an export may write base.SUFFIX, which it may not where that name is another program's."""
        names = self._spelt(self.root, base, suffix)
        if not names:
            return suffix == "xmp" or not self._holds_data(self.root, base, suffix)
        return not any(self._is_foreign(self.root, name) for name in names)

    def _spelt(self, root: Path, base: str, suffix: str) -> list[str]:
        """The files base.SUFFIX, in any letter case."""
        return [name for name in self._named_like(root, f"{base}.{suffix}") if extension(name) == suffix]

    def _is_foreign(self, root: Path, name: str) -> bool:
        """Whether a file is named like a photo's sidecar or caption, and is none."""
        if extension(name) == "xmp":
            with contextlib.suppress(AnnotatorError):  # it is reported when it is read
                return extension(stem(name)) not in EXTENSIONS and xmp.is_for_no_photo(load(root / name))
            return False
        start = _start(root / name)
        return captions.is_other_data(start) if start else self._holds_data(root, name, extension(name))

    def _holds_data(self, root: Path, path: str, suffix: str) -> bool:
        """Whether such files in the folder of `path` are data. For YOLO, an empty or missing one means no boxes."""
        listing = self._listing(root, path)
        if suffix not in listing.is_data:
            names = (name for names in listing.by_stem.values() for name in names if extension(name) == suffix)
            starts = islice(filter(None, (_start(root / name) for name in names)), _PROBED_FILES)
            verdicts = list(map(captions.is_other_data, starts))
            listing.is_data[suffix] = any(verdicts) and 2 * sum(verdicts) >= len(verdicts)
        return listing.is_data[suffix]

    def sidecars(self, path: str, root: Path | None = None) -> list[str]:
        """A file's XMP sidecars: its own, one of its stem that says it is for this file, and darktable's duplicates."""
        root = root or self.root
        file_name = _file_name(path)
        names = self.beside(path, "xmp", root)
        if not self.owns_stem(path):
            shared = (name for name in self._named_like(root, path) if extension(name) == "xmp")
            meant = (name for name in shared if name not in names and self._may_mean(stem(name), path))
            names += [name for name in meant if _is_for(root / name, file_name)]
        for name in self._listing(root, path).duplicates.get(folded(file_name), ()):
            has_own_photo = folded(stem(name)) in map(folded, self._named_like(self.folder, stem(name)))
            is_meant = self._may_mean(_DUPLICATE.sub(r"\1\2", name), path)
            if is_meant and not has_own_photo and _is_for(root / name, file_name) is not False:
                names.append(name)
        return names

    def captions_beside(self, path: str, root: Path | None = None) -> list[str]:
        """Its caption files, under the first extension that has any."""
        return next(filter(None, (self.beside(path, suffix, root) for suffix in captions.EXTENSIONS)), [])

    @cached_property
    def _by_stem(self) -> dict[str, dict[str, int]]:
        """The photo at each path, by the path's folded stem."""
        photos = defaultdict[str, dict[str, int]](dict)
        for photo, paths in self.paths.items():
            for path in paths:
                photos[folded(stem(path))][path] = photo
        return photos

    def _may_mean(self, name: str, path: str) -> bool:
        """Whether a name stands for this path or its stem. In another spelling, only if no other photo can be meant."""
        if name in (path, stem(path)) or self.owns_stem(path):
            return True
        rivals = self._by_stem[folded(stem(path))].keys() - {path}
        return not any(folded(name) in (folded(rival), folded(stem(rival))) for rival in rivals)

    def _named_like(self, root: Path, path: str) -> Iterable[str]:
        """The files that differ from `path` in their last extension at most."""
        return self._listing(root, path).by_stem.get(folded(stem(_file_name(path))), ())

    def _listing(self, root: Path, path: str) -> _Listing:
        """The files in the folder of `path`. Paths are plain text here, since pathlib would take most of the time."""
        parent = path[: path.rfind("/") + 1]
        listing = self._listings.get((root, parent))
        if listing is None:
            listing = self._listings[root, parent] = _Listing()
            with contextlib.suppress(OSError):
                for name in sorted(os.listdir(root / parent)):  # noqa: PTH208
                    listing.by_stem.setdefault(folded(stem(name)), []).append(parent + name)
                    if extension(name) == "xmp" and (duplicate := _DUPLICATE.fullmatch(name)):
                        listing.duplicates.setdefault(folded(duplicate[1] + duplicate[2]), []).append(parent + name)
        return listing


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _start(file: Path) -> bytes:
    with contextlib.suppress(OSError), file.open("rb") as stream:
        start = stream.read(_PROBED_BYTES)
        return b"" if start.isspace() else start
    return b""


def _is_for(sidecar: Path, file_name: str) -> bool | None:
    try:
        return xmp.is_for(load(sidecar), file_name)
    except AnnotatorError:
        return None
