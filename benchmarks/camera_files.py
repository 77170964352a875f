"""The sample photos as large as a camera writes them."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.MpoImagePlugin import MpoImageFile

from annotator.arrays import fixed_rng
from annotator.locations import SAMPLE_DATA
from benchmarks.places import WORK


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
