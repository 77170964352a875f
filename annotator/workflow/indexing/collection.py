"""A project's indexed photos at one moment: the bridge between photo ids and the rows of arrays."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from annotator.arrays import Floats, Indices, fixed_rng, indices
from annotator.features.cache import FeatureCache
from annotator.features.checkpoints import Checkpoint, digest
from annotator.features.duplicates import near_duplicates
from annotator.features.kinds import version_of
from annotator.images.fingerprint import layouts
from annotator.project import Project
from annotator.project.catalogue import Photo
from annotator.workflow.indexing.vector_table import LARGE, cache_state, read_features


class Collection:
    """The photos that have features of every kind, each with a row. It never changes, so threads share it.

    Missing photos are in it too: their labels still teach. They are only never shown.
    """

    def __init__(self, project: Project, kinds: Sequence[str], is_growing: bool = False) -> None:
        """One that `is_growing`, since indexing goes on, is soon replaced and stores no checkpoint."""
        cache = FeatureCache(project.cache)
        known = project.catalogue.photos()
        self._made_from = _sources(known, cache, kinds)
        self.features, is_indexed = read_features(cache, kinds, [photo.content for photo in known], is_growing)
        photos = list(compress(known, is_indexed.tolist()))
        self.kinds = list(kinds)
        self.is_whole = len(photos) == len(known)
        """Whether none of the project's photos is left out."""
        self.ids = indices(photo.id for photo in photos)
        """Ascending."""
        self.paths = [photo.path for photo in photos]
        self.row = {photo.id: row for row, photo in enumerate(photos)}
        self.present: Indices = np.flatnonzero([photo.present for photo in photos])
        self.taken: Floats = np.array([photo.taken for photo in photos], dtype=float)
        """When each photo was taken, or NaN: seconds since 1970, with the camera's clock read as UTC."""
        self.features.taken = self.taken
        self._catalogue = project.catalogue
        self._cache = project.cache
        self.is_growing = is_growing
        self._stacks: Indices | None = None

    def is_current(self, project: Project, kinds: Sequence[str]) -> bool:
        """Whether a collection of these kinds that was made now would be the same."""
        sources = _sources(project.catalogue.photos(), FeatureCache(project.cache), kinds)
        return not self.is_growing and sources == self._made_from

    def rows(self, photos: Iterable[int]) -> Indices:
        """The rows of these photos. One that is not indexed is left out."""
        ids = indices(photos)
        rows = np.searchsorted(self.ids, ids)
        is_inside = rows < len(self.ids)
        return rows[is_inside][self.ids[rows[is_inside]] == ids[is_inside]]

    def photos(self, rows: Indices) -> list[int]:
        return self.ids[rows].tolist()

    @cached_property
    def by_path(self) -> Indices:
        """The rows of the photos that are present, in the order of their paths."""
        return indices(sorted(self.present.tolist(), key=self.paths.__getitem__))

    def stacks(self) -> Indices:
        """A number for each row, which near-identical shots share. Most photos have one to themselves."""
        stacks = self._known_stacks()
        if stacks is None:
            fingerprints = self._catalogue.fingerprints()
            in_rows = layouts([fingerprints.get(photo) for photo in self.ids.tolist()])
            stacks = self._stacks = near_duplicates(self.features, in_rows, fixed_rng())
            if checkpoint := self._stacks_checkpoint():
                checkpoint.store({"stacks": stacks})
        return stacks

    def stacks_at_once(self) -> Indices | None:
        """The `stacks`, or None where finding them would keep a person waiting."""
        return self._known_stacks() if self.is_large else self.stacks()

    def _known_stacks(self) -> Indices | None:
        if self._stacks is None and (checkpoint := self._stacks_checkpoint()):
            self._stacks = (checkpoint.load() or {}).get("stacks")
        return self._stacks

    def _stacks_checkpoint(self) -> Checkpoint | None:
        return self.checkpoint("stacks", self._catalogue.count_fingerprints())

    @property
    def is_large(self) -> bool:
        return len(self.ids) >= LARGE

    def checkpoint(self, name: str, *inputs: object) -> Checkpoint | None:
        """The place for something that follows from the features and these `inputs`, if that is worth keeping."""
        if self.is_growing or not self.is_large:
            return None
        return Checkpoint(self._cache / f"{name}.checkpoint", f"{self._digest} {inputs}")

    @cached_property
    def _digest(self) -> str:
        text = self.features.text
        has_regions = np.array(bool(text and text.has_regions))
        vectors = {str(place): table.values for place, table in enumerate(self.features.tables)}
        return digest({"taken": self.taken, "has_regions": has_regions, **vectors})

    def in_folder(self, folder: str) -> Indices:
        prefix = f"{folder}/" if folder else ""
        return indices(row for row in self.present if self.paths[row].startswith(prefix))

    def folders(self) -> list[str]:
        """Every sub-folder with a photo somewhere under it."""
        deepest = {self.paths[row].rpartition("/")[0] for row in self.present}
        folders = set()
        for folder in deepest:
            while folder:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        return sorted(folders)


def _sources(photos: list[Photo], cache: FeatureCache, kinds: Sequence[str]) -> object:
    """Stands for all that a collection is made from."""
    windows = [cache.windows.count(version_of(kind)) for kind in kinds]
    return hash(tuple(photos)), cache_state(cache, kinds), windows
