"""How often two simulated shots of a scene are stacked, and how many of a data set's own photos are.

python -m benchmarks.stacks FOLDER VECTORS.npz KIND   The file has the vectors of that kind for the folder's photos.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

from annotator.features.duplicates import near_duplicates
from annotator.features.encoder import PHOTO_SIDE
from annotator.features.kinds import ENCODERS, read_vectors
from annotator.features.vectors import Features
from annotator.images.decode import decode
from annotator.images.fingerprint import fingerprint, layouts

BURSTS = 60


def shot(scene: Image.Image, rng: np.random.Generator) -> Image.Image:
    """The scene from a hand-held camera: slightly tilted, reframed and exposed differently."""
    tilted = scene.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC)
    share = rng.uniform(0.88, 0.92)
    corner = rng.uniform(0.02, 0.98 - share, 2)
    framed = tilted.crop((*corner * scene.size, *(corner + share) * scene.size))
    return ImageEnhance.Brightness(framed).enhance(rng.uniform(0.9, 1.1))


def main(folder: str, file: str, kind: str) -> None:
    rng = np.random.default_rng(1)  # the bounds were chosen on other bursts
    names, vectors = read_vectors(Path(file))
    paths = [Path(folder, name) for name in names]
    prints = [fingerprint(decode(path, PHOTO_SIDE)) for path in paths]
    scenes = [decode(paths[at], PHOTO_SIDE) for at in rng.choice(len(paths), BURSTS, replace=False)]
    shots = [shot(scene, rng) for scene in scenes + scenes]
    ENCODERS[kind].prepare()
    features = Features(np.vstack([vectors, *map(ENCODERS[kind].encode, shots)]))
    groups = near_duplicates(features, layouts([*prints, *map(fingerprint, shots)]), rng)
    first, second = groups[len(paths) :].reshape(2, BURSTS)
    sizes = np.bincount(groups[: len(paths)])
    print(f"{np.mean(first == second):.0%} of {BURSTS} bursts are stacked.")
    print(f"{sizes[sizes > 1].sum()} of {len(paths)} photos are in stacks, of {sizes.max()} at most.")


if __name__ == "__main__":
    main(*sys.argv[1:])
