"""Compare an encoder with stored vectors."""

import numpy as np
from PIL import Image, ImageOps

from annotator.arrays import unit_rows
from annotator.features.kinds import read_vectors
from annotator.workflow.indexing.encoding import examine
from annotator.workflow.indexing.scan import index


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


def add_mirrored(project, photos):
    """Add photos whose vectors do not ship, so that the encoder gives them the same ones as `predict` does."""
    names = [f"mirrored-{photo.name}" for photo in photos]
    for photo, name in zip(photos, names, strict=True):
        ImageOps.mirror(Image.open(photo)).save(project.folder / name)
    index(project, ["dinov2"])
    return names
