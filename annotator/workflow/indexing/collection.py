"""A project's indexed photos at one moment: the bridge between photo ids and the rows of arrays."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from annotator.arrays import Bools, Floats, Indices, fixed_rng, indices
from annotator.features.cache import FeatureCache
from annotator.features.duplicates import near_duplicates
from annotator.features.kinds import features_of, version_of
from annotator.features.vectors import Features, join
from annotator.images.fingerprint import layouts
from annotator.project import Project


class Collection:
    """The photos that have features of every kind, each with a row. It never changes, so threads share it.

    Missing photos are in it too: their labels still teach. They are only never shown.
    """

    def __init__(self, project: Project, kinds: Sequence[str]) -> None:
        cache = FeatureCache(project.cache)
        known = project.catalogue.photos()
        contents = [photo.content for photo in known]
        tables = {}
        indexed = np.ones(len(known), dtype=bool)
        for kind in kinds:
            tables[kind], found = cache.table(version_of(kind), contents)
            indexed &= found
        photos = list(compress(known, indexed.tolist()))
        self.kinds = list(kinds)
        self.ids = indices(photo.id for photo in photos)
        self.paths = [photo.path for photo in photos]
        self.row = {photo.id: row for row, photo in enumerate(photos)}
        self.present: Indices = np.flatnonzero([photo.present for photo in photos])
        self.taken: Floats = np.array([photo.taken for photo in photos], dtype=float)
        """When each photo was taken, or NaN: seconds since 1970, with the camera's clock read as UTC."""
        self.features = _joined_features(tables, indexed, [photo.content for photo in photos], cache)
        self.features.taken = self.taken
        self._catalogue = project.catalogue

    def rows(self, photos: Iterable[int]) -> Indices:
        """The rows of these photos. One that is not indexed is left out."""
        return indices(self.row[photo] for photo in photos if photo in self.row)

    def photos(self, rows: Indices) -> list[int]:
        return self.ids[rows].tolist()

    @cached_property
    def by_path(self) -> Indices:
        """The rows of the photos that are present, in the order of their paths."""
        return indices(sorted(self.present.tolist(), key=self.paths.__getitem__))

    @cached_property
    def stacks(self) -> Indices:
        """A number for each row, which near-identical shots share. Most photos have one to themselves."""
        fingerprints = self._catalogue.fingerprints()
        in_rows = [fingerprints.get(photo) for photo in self.ids.tolist()]
        return near_duplicates(self.features.vectors, layouts(in_rows), fixed_rng())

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


def _joined_features(
    tables: Mapping[str, Floats], indexed: Bools, contents: list[str], cache: FeatureCache
) -> Features:
    """The features of the indexed rows of each kind's table."""
    if not indexed.any():
        return Features(np.zeros((0, 1)))
    parts = []
    for kind, table in tables.items():
        vectors = table if indexed.all() else table[indexed]  # a large table is not copied without need
        parts.append(features_of(kind, vectors, contents, cache))
    return join(parts)
