"""A project's indexed photos at one moment: the bridge between photo ids and the rows of arrays."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from annotator.arrays import Indices, indices
from annotator.features.cache import FeatureCache
from annotator.features.kinds import features_of, version_of
from annotator.features.vectors import Features, join
from annotator.project import Project


class Collection:
    """Missing photos are in it too: their labels still teach. They are only never shown."""

    def __init__(self, project: Project, kinds: Sequence[str]) -> None:
        cache, known = FeatureCache(project.cache), project.catalogue.photos()
        tables = [cache.table(version_of(kind), [photo.content for photo in known]) for kind in kinds]
        indexed = np.all([found for _, found in tables], axis=0)
        photos = list(compress(known, indexed.tolist()))
        self.kinds = list(kinds)
        self.ids = indices(photo.id for photo in photos)
        self.paths = [photo.path for photo in photos]
        self.row = {photo.id: row for row, photo in enumerate(photos)}
        self.present: Indices = np.flatnonzero([photo.present for photo in photos])
        parts = [
            features_of(kind, table if indexed.all() else table[indexed], cache)
            for kind, (table, _) in zip(kinds, tables, strict=True)
            if photos
        ]
        self.features = join(parts) if parts else Features(np.zeros((0, 1)))

    def rows(self, photos: Iterable[int]) -> Indices:
        """Of those that are indexed."""
        return indices(self.row[photo] for photo in photos if photo in self.row)

    def photos(self, rows: Indices) -> list[int]:
        return self.ids[rows].tolist()

    @cached_property
    def by_path(self) -> Indices:
        """The photos that are present."""
        return indices(sorted(self.present.tolist(), key=self.paths.__getitem__))

    def in_folder(self, folder: str) -> Indices:
        prefix = f"{folder}/" if folder else ""
        return indices(row for row in self.present if self.paths[row].startswith(prefix))

    def folders(self) -> list[str]:
        deepest = {self.paths[row].rpartition("/")[0] for row in self.present} - {""}
        return sorted({path.rsplit("/", up)[0] for path in deepest for up in range(path.count("/") + 1)})
