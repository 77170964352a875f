"""The files that belong to a project's photos: copies, RAW twins, sidecars and captions."""

import contextlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from annotator.formats import captions, embedded, xmp
from annotator.formats.reading import about, load
from annotator.formats.text import decode
from annotator.images.find import RAW_EXTENSIONS, extension, stem
from annotator.project import Project


@dataclass(frozen=True)
class FileKeywords:
    """The keywords in the files of one photo, and those of them that the files mark as the model's."""

    keywords: tuple[str, ...]
    from_model: tuple[str, ...] = ()


class PhotoFiles:
    """Finds and reads the files that belong to each photo.

    Sidecars and captions are looked for under `root`, by default beside the photos, in any letter case.
    """

    def __init__(
        self, folder: Path, photo_at: Mapping[str, int], root: Path | None = None, encoding: str | None = None
    ) -> None:
        self.folder = folder
        self.root = root or folder
        self.has_own_root = root is not None
        self.assumed_encodings: dict[str, str] = {}
        """The captions read so far that were not Unicode, with the encoding that each was read in."""
        self._encoding = encoding
        self.paths: dict[int, list[str]] = defaultdict(list)
        self._photos_by_stem: dict[str, set[int]] = defaultdict(set)
        for path, photo in sorted(photo_at.items()):
            self.paths[photo].append(path)
            self._photos_by_stem[_folded(stem(path))].add(photo)
        self._listings: dict[Path, dict[str, list[str]]] = {}

    @classmethod
    def of(cls, project: Project, root: Path | None = None, encoding: str | None = None) -> "PhotoFiles":
        return cls(project.folder, project.catalogue.paths(missing_too=False), root, encoding)

    def with_twins(self, photo: int) -> list[str]:
        """Its files, and the RAW files that the camera wrote with them."""
        paths = list(self.paths[photo])
        for path in self.paths[photo]:
            paths += [name for name in self._named_like(self.folder, path) if extension(name) in RAW_EXTENSIONS]
        return list(dict.fromkeys(paths))

    def owns_stem(self, path: str) -> bool:
        """Whether no other photo shares the stem. With a.jpg and a different a.png, a.xmp could mean either."""
        return len(self._photos_by_stem[_folded(stem(path))]) <= 1

    def beside(self, path: str, suffix: str, root: Path | None = None) -> list[str]:
        """The files name.ext.SUFFIX and name.SUFFIX that exist."""
        spellings = [f"{path}.{suffix}"]
        if self.owns_stem(path):
            spellings.append(f"{stem(path)}.{suffix}")
        found = (name for each in spellings for name in self._named_like(root or self.root, each))
        return [name for name in found if extension(name) == suffix]

    def metadata(self, photo: int) -> FileKeywords | None:
        """The keywords inside the photo and in its sidecars; None if they have none."""
        tags = xmp.Tags()
        for path in self.with_twins(photo):
            may_hold_keywords = path in self.paths[photo] or extension(path) == "dng"
            if self.root == self.folder and may_hold_keywords:
                with about(path):
                    tags = tags.plus(embedded.read(self.folder / path))
            for name in self.beside(path, "xmp"):
                packet = load(self.root / name)
                with about(name):
                    tags = tags.plus(xmp.read(packet))
        with about(self.paths[photo][0]):
            keywords = tags.keywords()
        return FileKeywords(keywords, tags.from_model) if keywords else None

    def captions_beside(self, path: str, root: Path | None = None) -> list[str]:
        """Its caption files, under the first extension that has any."""
        return next(filter(None, (self.beside(path, suffix, root) for suffix in captions.EXTENSIONS)), [])

    def caption(self, photo: int) -> FileKeywords | None:
        """The keywords in the photo's caption files; None if it has no such file."""
        names = [name for path in self.paths[photo] for name in self.captions_beside(path)]
        keywords: list[str] = []
        for name in names:
            data = load(self.root / name)
            with about(name):
                content = decode(data, self._encoding)
                keywords += captions.from_text(content.text)
            if content.assumed_encoding:
                self.assumed_encodings[name] = content.assumed_encoding
        return FileKeywords(tuple(keywords)) if names else None

    def folder_names(self, photo: int) -> FileKeywords | None:
        names = tuple(name for path in self.paths[photo] for name in path.split("/")[:-1])
        return FileKeywords(names) if names else None

    def _named_like(self, root: Path, path: str) -> Iterable[str]:
        """The files that differ from `path` in their last extension at most."""
        place = PurePosixPath(path)
        folder = root / place.parent
        if folder not in self._listings:
            by_stem = defaultdict(list)
            with contextlib.suppress(OSError):
                for file in folder.iterdir():
                    by_stem[_folded(stem(file.name))].append(file.name)
            self._listings[folder] = by_stem
        names = self._listings[folder].get(_folded(stem(place.name)), [])
        return [str(place.parent / name) for name in sorted(names)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
