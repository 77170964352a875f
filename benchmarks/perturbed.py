"""Large collections, made by perturbing the sample photos and their vectors."""

import io
import struct
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from PIL import Image
from PIL.MpoImagePlugin import MpoImageFile

from annotator import Dataset, Features, load_dataset
from annotator.arrays import Indices, fixed_rng, unit_rows
from annotator.formats.sheet import csv_text
from annotator.locations import SAMPLE_DATA
from benchmarks.places import WORK

STYLES = 10


@cache
def dataset(count: int) -> Dataset:
    """Each vector is a real one, mixed with another, noise, and one of ten styles. A style has its own copy of the 50
    keywords, which makes 500. The first 500 photos are the test."""
    real = load_dataset()
    rng = fixed_rng()
    base = np.arange(count) % len(real.paths)
    style = rng.integers(STYLES, size=count)
    width = real.features.vectors.shape[1]
    vectors = real.features.vectors[base] + 0.4 * real.features.vectors[rng.permutation(base)]
    vectors += 0.4 * unit_rows(rng.standard_normal((STYLES, width), np.float32))[style]
    vectors += 0.5 * unit_rows(rng.standard_normal((count, width), np.float32))
    labels = np.zeros((count, STYLES, len(real.keywords)), dtype=bool)
    labels[np.arange(count), style] = real.labels[base]
    keywords = [f"{name} {number}" for number, name in product(range(STYLES), real.keywords)]
    paths = [f"{row // 1000:03}/{row}-{Path(real.paths[at]).name}" for row, at in enumerate(base.tolist())]
    return Dataset(Features(vectors), labels.reshape(count, -1), keywords, np.arange(500, count), np.arange(500), paths)


def collection(count: int) -> Path:
    """A folder of random crops, with their vectors.npz."""
    folder = WORK / f"{count}-photos"
    if not (folder / "vectors.npz").exists():
        data = dataset(count)
        Parallel(n_jobs=-1)(delayed(_crop)(folder / path, row) for row, path in enumerate(data.paths))
        np.savez(folder / "vectors.npz", names=data.paths, vectors=data.features.vectors)
    return folder


def table(count: int, labels: int, target: Path) -> Path:
    """The keywords of that collection's first photos."""
    data = dataset(count)

    def names(columns: Indices) -> str:
        return "; ".join(data.keywords[column] for column in columns)

    rows = (
        [data.paths[row], names(np.flatnonzero(data.labels[row])), "test" if row < 500 else "train"]
        for row in range(labels)
    )
    target.write_text(csv_text([["image", "keywords", "split"], *rows]), encoding="utf-8")
    return target


def camera_photos(count: int) -> Path:
    """Enlarged to 12 megapixels, with a sensor's noise so that the files are as heavy as a camera's."""
    folder = WORK / f"{count}-large-photos"
    rng = fixed_rng()
    folder.mkdir(parents=True, exist_ok=True)
    noise = rng.normal(0, 5, (3000, 4000, 1)).astype(np.int16)
    for source in sorted((SAMPLE_DATA / "images").iterdir())[:count]:
        if not (folder / source.name).exists():
            large = np.asarray(Image.open(source).convert("RGB").resize((4000, 3000))) + noise
            Image.fromarray(large.clip(0, 255).astype(np.uint8)).save(folder / source.name, quality=90)
    return folder


def with_previews(photos: Path) -> Path:
    """The same photos as many cameras write them, with a preview of 1440 by 1080 pixels after each."""
    folder = photos.with_name(f"{photos.name}-with-previews")
    folder.mkdir(exist_ok=True)
    for source in photos.iterdir():
        if (folder / source.name).exists():
            continue
        file = io.BytesIO()
        with Image.open(source) as photo:
            preview = photo.resize((1440, 1080), Image.Resampling.BILINEAR)
            photo.save(file, "MPO", quality=90, save_all=True, append_images=[preview])
        # Pillow gives the second picture no kind, and a camera that of a large thumbnail.
        entry = MpoImageFile(io.BytesIO(file.getvalue())).mpinfo[0xB002][1]  # type: ignore[index]
        unmarked, marked = (struct.pack("<III", kind, entry["Size"], entry["DataOffset"]) for kind in (0, 0x010002))
        (folder / source.name).write_bytes(file.getvalue().replace(unmarked, marked, 1))
    return folder


def _crop(target: Path, seed: int) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(SAMPLE_DATA / "images" / target.name.partition("-")[2]) as photo:
        left, top, right, bottom = np.random.default_rng(seed).integers(min(photo.size) // 10, size=4).tolist()
        # The comment keeps two equal crops from being one photo.
        photo.crop((left, top, photo.width - right, photo.height - bottom)).save(target, quality=60, comment=str(seed))
