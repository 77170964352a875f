"""The features of a project's photos. A large project's vectors are packed, and kept in a checkpoint for each kind."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import xxhash

from annotator.arrays import Bools, Floats, at_most, fixed_rng
from annotator.features.cache import FeatureCache
from annotator.features.centred import Centred
from annotator.features.checkpoints import Checkpoint
from annotator.features.kinds import features_of, is_embedding, joined, version_of
from annotator.features.vectors import Features
from annotator.workflow.indexing.own_vectors import last_read

LARGE = 2000
"""From this many photos on, what takes long to work out is kept in checkpoints."""
_MOST_AVERAGED = 5000


def read_features(
    cache: FeatureCache, kinds: Sequence[str], contents: list[str], is_growing: bool
) -> tuple[Features, Bools]:
    """The features of the contents that have a vector of every kind, and which those are.

    What `is_growing`, since indexing goes on, is not stored.
    """
    tables: dict[str, Centred | Floats] = {}
    is_indexed = np.ones(len(contents), bool)
    for place, kind in enumerate(kinds):
        if len(contents) >= LARGE and is_embedding(kind):
            key = xxhash.xxh3_128_hexdigest(" ".join(contents).encode()) + cache_state(cache, [kind])
            checkpoint = Checkpoint(cache.path.with_name(f"vectors-{place}.checkpoint"), key)
            tables[kind] = packed = _packed(cache, version_of(kind), contents, checkpoint, is_growing)
            is_indexed &= packed.lengths[:, 0] > 0
        else:
            tables[kind], is_found = cache.table(version_of(kind), contents)
            is_indexed &= is_found
    if not is_indexed.any():
        return Features(np.zeros((0, 1))), is_indexed
    if not is_indexed.all():
        rows = np.flatnonzero(is_indexed)
        tables = {kind: each.only(rows) if isinstance(each, Centred) else each[rows] for kind, each in tables.items()}
        contents = list(compress(contents, is_indexed.tolist()))
    return joined({kind: features_of(kind, table, contents, cache) for kind, table in tables.items()}), is_indexed


def cache_state(cache: FeatureCache, kinds: Sequence[str]) -> str:
    """A text that changes when the cache gains, loses or replaces vectors of these kinds."""
    versions = map(version_of, kinds)
    return repr([(version, cache.count(version), cache.contents(last_read(version))) for version in versions])


def _packed(
    cache: FeatureCache, version: str, contents: list[str], checkpoint: Checkpoint, is_growing: bool
) -> Centred:
    """The mean is that of a sample, so that the vectors are read once, and never held as floats."""
    if stored := checkpoint.load():
        return Centred(**stored)
    cached = cache.contents(version)
    rows = np.flatnonzero([content in cached for content in contents])
    sample = cache.some(version, (contents[row] for row in at_most(_MOST_AVERAGED, rows, fixed_rng())))
    mean = Centred.of(list(sample.values()) or np.zeros((0, cache.width(version)))).mean
    table = cache.in_blocks(version, contents, lambda blocks: Centred.packed(len(contents), mean, blocks))
    if not is_growing:
        checkpoint.store(vars(table))
    return table
