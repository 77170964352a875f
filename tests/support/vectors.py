"""Compare an encoder with stored vectors."""

import numpy as np

from annotator.arrays import unit_rows
from annotator.features.kinds import read_vectors
from annotator.workflow.indexing.encoding import examine


def cosines(kind, photos, npz, step):
    names, vectors = read_vectors(npz)
    ours = [examine(photos, name, None, [kind]).encoded[kind].vector for name in names[::step]]
    return (np.array(ours) * unit_rows(vectors[::step])).sum(axis=1)


def seed_from(file, cache):
    """Put a file's vectors and windows into a cache."""
    with np.load(file) as kept:
        version, contents = str(kept["version"]), kept["contents"].tolist()
        cache.write(version, dict(zip(contents, kept["vectors"], strict=True)))
        cache.windows.write(version, dict(zip(contents, kept["windows"].astype(np.float32), strict=True)))
