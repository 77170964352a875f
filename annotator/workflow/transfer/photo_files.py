"""The keywords in a project's photos, in their sidecars and captions, and in the names of their folders."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import captions, embedded, xmp
from annotator.formats.belongings import Belongings
from annotator.formats.reading import about, load
from annotator.formats.text import decode
from annotator.images.find import extension, stem
from annotator.images.layouts import telling_folders
from annotator.project import Project
from annotator.workflow.jobs import Report
from annotator.workflow.transfer.cores import in_batches


@dataclass(frozen=True)
class FileKeywords:
    """The keywords in the files of one photo, and those of them that the files mark as the model's."""

    keywords: tuple[str, ...]
    from_model: tuple[str, ...] = ()
    files: Mapping[str, xmp.Fields] = field(default_factory=dict)
    """The fields of the photo and of each sidecar, under a name that outlasts a move."""
    inside: tuple[str, ...] = ()
    """The keywords in the photo itself."""
    problems: tuple[str, ...] = ()
    """A sentence for each sidecar that cannot be read."""
    beside: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The keywords in each sidecar or caption file, by its path."""


class PhotoFiles(Belongings):
    """Reads the files that belong to each photo."""

    def __init__(
        self, folder: Path, photo_at: Mapping[str, int], root: Path | None = None, encoding: str | None = None
    ) -> None:
        super().__init__(folder, photo_at, root)
        self.has_own_root = root is not None
        self.assumed_encodings: dict[str, str] = {}
        """The captions read so far that were not Unicode, with the encoding that each was read in."""
        self._encoding = encoding
        self._inside: dict[str, xmp.Tags] = {}

    @classmethod
    def of(cls, project: Project, root: Path | None = None, encoding: str | None = None) -> "PhotoFiles":
        return cls(project.folder, project.catalogue.paths(missing_too=False), root, encoding)

    def inside(self, path: str) -> xmp.Tags:
        """The keywords in a photo's own file."""
        if path not in self._inside:
            self._inside[path] = embedded.read(self.folder / path)
        return self._inside[path]

    def read_ahead(self, photos: Iterable[int], report: Report) -> None:
        """Read what is `inside` these photos, on several cores if they are many."""
        paths = [path for photo in photos for path in self.paths[photo]] if self.is_in_place else []
        for found in in_batches(partial(_inside_each, self.folder), paths, report):
            self._inside.update(found)

    def metadata(self, photo: int) -> FileKeywords:
        """The keywords inside the photo and in its sidecars. A sidecar that says there are none hides the photo's."""
        inside = xmp.Tags()
        beside = xmp.Tags()
        files = {}
        held = {}
        problems = []
        # Copies need their whole paths to be told apart.
        shared_start = stem(self.paths[photo][0]) if len(self.paths[photo]) == 1 else ""
        for path in self.with_twins(photo):
            may_hold_keywords = path in self.paths[photo] or extension(path) == "dng"
            if self.is_in_place and may_hold_keywords:
                with about(path):
                    tags = self.inside(path)
                inside = inside.plus(tags)
                files[path.removeprefix(shared_start)] = tags.fields
            for name in self.sidecars(path):
                try:
                    packet = load(self.root / name)
                    with about(name):
                        tags = xmp.read(packet)
                except AnnotatorError as error:
                    problems.append(str(error))
                    continue
                beside = beside.plus(tags)
                with about(name):
                    held[name] = tags.keywords()
                files[name.removeprefix(shared_start)] = tags.fields
        tags = beside if beside.says_none else inside.plus(beside)
        with about(self.paths[photo][0]):
            return FileKeywords(tags.keywords(), tags.from_model, files, inside.keywords(), tuple(problems), held)

    def caption(self, photo: int) -> FileKeywords | None:
        """The keywords in the photo's caption files; None if it has no such file."""
        names = [name for path in self.paths[photo] for name in self.captions_beside(path)]
        held = {}
        for name in names:
            data = load(self.root / name)
            with about(name):
                content = decode(data, self._encoding)
                held[name] = tuple(captions.from_text(content.whole()))
            if content.assumed_encoding:
                self.assumed_encodings[name] = content.assumed_encoding
        return FileKeywords(sum(held.values(), ()), beside=held) if names else None

    def folder_names(self, photo: int) -> FileKeywords | None:
        names = tuple(name for path in self.paths[photo] for name in self._telling_folders[path])
        return FileKeywords(names) if names else None

    @cached_property
    def _telling_folders(self) -> dict[str, tuple[str, ...]]:
        return telling_folders(path for paths in self.paths.values() for path in paths)


def _inside_each(folder: Path, paths: list[str]) -> dict[str, xmp.Tags]:
    found = {}
    for path in paths:
        with contextlib.suppress(AnnotatorError):  # it is reported when it is asked for
            found[path] = embedded.read(folder / path)
    return found
