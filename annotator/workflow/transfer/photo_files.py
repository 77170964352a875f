"""The files that belong to a project's photos: copies, RAW twins, sidecars and captions."""

import contextlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from annotator.formats import captions, embedded, xmp
from annotator.formats.reading import about, load
from annotator.images.find import RAW_EXTENSIONS, extension, stem
from annotator.project import Project


class Said(NamedTuple):
    """What the files of one photo say."""

    keywords: tuple[str, ...]
    from_model: tuple[str, ...] = ()


class Library:
    """Sidecars and captions are looked for under `root`, by default beside the photos, in any letter case."""

    def __init__(self, folder: Path, photo_at: Mapping[str, int], root: Path | None = None) -> None:
        self.folder, self.root = folder, root or folder
        self.paths: dict[int, list[str]] = defaultdict(list)
        self._photos_by_stem: dict[str, set[int]] = defaultdict(set)
        for path, photo in sorted(photo_at.items()):
            self.paths[photo].append(path)
            self._photos_by_stem[_folded(stem(path))].add(photo)
        self._listings: dict[Path, dict[str, list[str]]] = {}

    @classmethod
    def of(cls, project: Project, root: Path | None = None) -> "Library":
        return cls(project.folder, project.catalogue.paths(missing_too=False), root)

    def with_twins(self, photo: int) -> list[str]:
        """Its files, and the RAW files that the camera wrote with them."""
        twins = (name for path in self.paths[photo] for name in self._named_like(self.folder, path))
        return list(dict.fromkeys([*self.paths[photo], *(name for name in twins if extension(name) in RAW_EXTENSIONS)]))

    def owns_stem(self, path: str) -> bool:
        """False for a.jpg beside a different a.png: a.xmp or a.txt could then mean either."""
        return len(self._photos_by_stem[_folded(stem(path))]) <= 1

    def beside(self, path: str, suffix: str, root: Path | None = None) -> list[str]:
        """The files name.ext.SUFFIX and name.SUFFIX that exist."""
        spellings = [f"{path}.{suffix}", *([f"{stem(path)}.{suffix}"] if self.owns_stem(path) else [])]
        found = (name for each in spellings for name in self._named_like(root or self.root, each))
        return [name for name in found if extension(name) == suffix]

    def metadata(self, photo: int) -> Said | None:
        """From inside the photo and from its sidecars; None if they have no keyword."""
        tags = xmp.Tags()
        for path in self.with_twins(photo):
            is_twin = path not in self.paths[photo]
            if self.root == self.folder and not (is_twin and extension(path) != "dng"):
                with about(path):
                    tags = tags.plus(embedded.read(self.folder / path))
            for name in self.beside(path, "xmp"):
                packet = load(self.root / name)
                with about(name):
                    tags = tags.plus(xmp.read(packet))
        with about(self.paths[photo][0]):
            return Said(keywords, tags.from_model) if (keywords := tags.keywords()) else None

    def caption(self, photo: int) -> Said | None:
        keywords: list[str] = []
        for name in (names := [name for path in self.paths[photo] for name in self.beside(path, "txt")]):
            data = load(self.root / name)
            with about(name):
                keywords += captions.read(data)
        return Said(tuple(keywords)) if names else None

    def folder_names(self, photo: int) -> Said | None:
        names = tuple(name for path in self.paths[photo] for name in path.split("/")[:-1])
        return Said(names) if names else None

    def _named_like(self, root: Path, path: str) -> Iterable[str]:
        """The files that differ from `path` in their last extension at most."""
        place = PurePosixPath(path)
        if (folder := root / place.parent) not in self._listings:
            by_stem = defaultdict(list)
            with contextlib.suppress(OSError):
                for file in folder.iterdir():
                    by_stem[_folded(stem(file.name))].append(file.name)
            self._listings[folder] = by_stem
        return [str(place.parent / name) for name in sorted(self._listings[folder].get(_folded(stem(place.name)), []))]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
