"""All the vectors of a project's photos in one table, which a large project keeps in a checkpoint."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats, Indices, indices
from annotator.features.cache import FeatureCache
from annotator.features.checkpoints import Checkpoint, digest
from annotator.features.kinds import version_of
from annotator.workflow.indexing.own_vectors import last_read

LARGE = 2000
"""From this many photos on, what takes long to work out is kept in checkpoints."""


class VectorTable(NamedTuple):
    vectors: Floats
    """A row for each photo that has a vector of every kind, with the kinds side by side."""
    widths: Indices
    is_indexed: Bools
    """Which of the photos that were asked for have a row."""

    def of_each_kind(self) -> list[Floats]:
        """Views, not copies."""
        return np.split(self.vectors, self.widths.cumsum()[:-1], axis=1)


def vector_table(cache: FeatureCache, kinds: Sequence[str], contents: list[str], is_growing: bool) -> VectorTable:
    """The table for these contents. One that `is_growing`, since indexing goes on, is not stored."""
    versions = list(map(version_of, kinds))
    if len(contents) < LARGE:
        return _read(cache, versions, contents)
    key = digest({"contents": np.frombuffer(" ".join(contents).encode(), np.uint8)}) + cache_state(cache, kinds)
    checkpoint = Checkpoint(cache.path.with_name("vectors.checkpoint"), key)
    if stored := checkpoint.load():
        return VectorTable(**stored)
    table = _read(cache, versions, contents)
    if not is_growing:
        checkpoint.store(table._asdict())
    return table


def cache_state(cache: FeatureCache, kinds: Sequence[str]) -> str:
    """A text that changes when the cache gains, loses or replaces vectors of these kinds."""
    versions = map(version_of, kinds)
    return repr([(version, cache.count(version), cache.contents(last_read(version))) for version in versions])


def _read(cache: FeatureCache, versions: list[str], contents: list[str]) -> VectorTable:
    widths = indices(map(cache.width, versions))
    is_indexed = np.ones(len(contents), dtype=bool)
    table = VectorTable(np.zeros((len(contents), widths.sum()), np.float32), widths, is_indexed)
    for version, columns in zip(versions, table.of_each_kind(), strict=True):
        is_indexed &= cache.fill(columns, version, contents)
    rows = np.flatnonzero(is_indexed)
    if len(rows) < len(contents):
        for place, row in enumerate(rows.tolist()):  # in place: a copy may not fit in memory
            table.vectors[place] = table.vectors[row]
    return table._replace(vectors=table.vectors[: len(rows)])
