"""How often a fingerprint takes an edit for another picture, and another picture for an edit.

python benchmarks/same_picture.py PHOTO...   Neighbours in the list are compared, so look-alikes belong side by side.
"""

import io
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

from annotator.features.encoder import PHOTO_SIDE
from annotator.images.decode import decode
from annotator.images.fingerprint import fingerprint, likeness
from annotator.workflow.indexing.edits import match_of

NEIGHBOURS = 5


def cropped(image: Image.Image, least: float, rng: np.random.Generator) -> Image.Image:
    size = rng.uniform(least, least + 0.2, 2) * image.size
    corner = rng.uniform(0, image.size - size)
    return image.crop((*corner, *(corner + size)))


def edits(image: Image.Image, rng: np.random.Generator) -> dict[str, Image.Image]:
    toned = ImageEnhance.Contrast(image.point(lambda grey: 255 * (grey / 255) ** 0.7)).enhance(1.3)
    small = io.BytesIO()
    image.reduce(2).save(small, "JPEG", quality=40)
    width, height = image.size
    tilted = image.rotate(rng.uniform(-5, 5), Image.Resampling.BILINEAR)
    return {
        "resized": Image.open(small),
        "toned": toned,
        "turned": image.rotate(90, expand=True),
        "straightened": tilted.crop((0.06 * width, 0.06 * height, 0.94 * width, 0.94 * height)),
        "cropped to 80-100%": cropped(image, 0.8, rng),
        "toned, cropped to 60-80%": cropped(toned, 0.6, rng),
        "cropped to 40-60%": cropped(image, 0.4, rng),
    }


def main(paths: list[str]) -> None:
    rng = np.random.default_rng(0)
    prints = []
    scores: dict[str, list[float]] = {}
    for path in paths:
        image = decode(Path(path), PHOTO_SIDE)
        prints.append(fingerprint(image))
        for name, edited in edits(image, rng).items():
            scores.setdefault(name, []).append(likeness(prints[-1], fingerprint(edited)))
    pairs = [pair for pair in combinations(range(len(paths)), 2) if pair[1] - pair[0] <= NEIGHBOURS]
    scores["another"] = [likeness(prints[first], prints[second]) for first, second in pairs]
    for name, found in scores.items():
        matches = Counter(match_of(score).name for score in found)
        print(f"{name}: {dict(matches)}; percentiles 0, 1, 50, 99, 100:", np.percentile(found, [0, 1, 50, 99, 100]))


if __name__ == "__main__":
    main(sys.argv[1:])
