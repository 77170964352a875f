"""Large collections, made by perturbing the sample photos and their vectors. No encoder has to run.

Each photo is a crop of a sample photo, taken on a trip to one of ten places. A place shifts the vectors, and has its
own copy of the 50 keywords, which makes 500. The places themselves are ten more keywords.
"""

import json
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from PIL import ExifTags, Image

from annotator import Dataset, load_dataset
from annotator.arrays import Floats, fixed_rng, unit_rows
from annotator.features.cache import FeatureCache
from annotator.images.decode import content_id
from annotator.locations import SAMPLE_DATA
from annotator.models.names import prompt
from annotator.workflow.experiments.shipped import SHIPPED_KINDS, unpacked
from benchmarks.places import WORK

PLACES = [f"place {number}" for number in range(10)]
MOST_COPIES = 300
"""Of the 50 keywords."""
SWEPT_KEYWORDS = 20
_PHOTOS_A_TRIP = 100
_BLOCK = 1000
_MOST_IN_FULL_SIZE = 100_000


class Shot(NamedTuple):
    """One photo of a collection."""

    number: int

    @classmethod
    def at(cls, path: str) -> "Shot":
        return cls(int(Path(path).name.partition("-")[0]))

    @property
    def original(self) -> int:
        """Its row in the sample."""
        return self.number % len(_sample().paths)

    @property
    def place(self) -> int:
        return self.number // _PHOTOS_A_TRIP % len(PLACES)

    @property
    def path(self) -> str:
        return f"{self.number // _BLOCK:03}/{self.number}-{Path(_sample().paths[self.original]).stem}.jpg"

    @property
    def taken(self) -> datetime:
        trip, on_trip = divmod(self.number, _PHOTOS_A_TRIP)
        return datetime(2010, 1, 1) + timedelta(days=3 * trip, minutes=10 * on_trip)

    def keywords(self, copies: int = len(PLACES)) -> list[str]:
        """Its true keywords, where there are that many copies of the sample's."""
        sample = _sample()
        copy = self.number // _PHOTOS_A_TRIP % copies
        shown = np.flatnonzero(sample.labels[self.original]).tolist()
        return [PLACES[self.place], *(f"{sample.keywords[column]} {copy}" for column in shown)]


def folder(count: int) -> Path:
    """A folder of that many photos."""
    photos = WORK / f"{count}-photos"
    if not cache_of(count).exists():
        originals = len(_sample().paths)
        Parallel(n_jobs=-1)(delayed(_write_crops)(photos, range(first, count, originals)) for first in range(originals))
        unfinished = WORK / f"{count}-unfinished"
        _fill(FeatureCache(unfinished), photos, count)
        unfinished.rename(cache_of(count))
    return photos


def cache_of(count: int) -> Path:
    """The cache with that folder's vectors of both encoders, its windows, and the vectors of all keywords."""
    return WORK / f"{count}-cache"


def write_answers(target: Path, count: int, labels: int, swept: int, copies: int = len(PLACES)) -> Path:
    """A file to import: labels for some photos of a folder, and for `swept` others a yes or a no as from a sweep."""
    shots = list(map(Shot, fixed_rng().permutation(count).tolist()))
    rows: list[dict[str, object]] = [{"file_name": s.path, "keywords": s.keywords(copies)} for s in shots[:labels]]
    commonest = np.argsort(-_sample().labels.sum(axis=0))[: SWEPT_KEYWORDS // len(PLACES)]
    for turn, shot in enumerate(shots[labels : labels + swept]):
        asked = f"{_sample().keywords[commonest[turn % len(commonest)]]} {shot.place}"
        yes, no = ([asked], []) if asked in shot.keywords(copies) else ([], [asked])
        rows.append({"file_name": shot.path, "keywords": yes, "absent": no, "partial": True})
    target.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return target


def all_keywords(copies: int) -> list[str]:
    return [f"{keyword} {copy}" for keyword in _sample().keywords for copy in range(copies)]


@cache
def _sample() -> Dataset:
    return load_dataset()


def _write_crops(photos: Path, numbers: range) -> None:
    """Write some shots that have the same original."""
    original = Image.open(SAMPLE_DATA / "images" / Path(_sample().paths[numbers.start]).name).convert("RGB")
    if numbers.stop > _MOST_IN_FULL_SIZE:
        original.thumbnail((64, 64))
    for shot in map(Shot, numbers):
        left, top, right, bottom = np.random.default_rng(shot.number).integers(min(original.size) // 5, size=4).tolist()
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{shot.taken:%Y:%m:%d %H:%M:%S}"
        target = photos / shot.path
        target.parent.mkdir(parents=True, exist_ok=True)
        original.crop((left, top, original.width - right, original.height - bottom)).save(target, quality=60, exif=exif)


def _fill(cache: FeatureCache, photos: Path, count: int) -> None:
    """Each vector is its original's, mixed with another, with its place's and with noise."""
    rng = fixed_rng()
    originals = [content_id(SAMPLE_DATA / "images" / Path(path).name) for path in _sample().paths]
    contents = [content_id(photos / Shot(number).path) for number in range(count)]
    for kind in SHIPPED_KINDS:
        with np.load(SAMPLE_DATA / f"{kind}.npz") as file:
            shipped = dict(file)
        order = list(map(shipped["contents"].tolist().index, originals))
        real = shipped["vectors"][order].astype(np.float32)
        spread = np.linalg.norm(real - real.mean(axis=0), axis=1).mean()
        shifts = 0.4 * spread * _directions(len(PLACES), real.shape[1], rng)
        windows = unpacked(shipped)[order] if "steps" in shipped else None
        for start in range(0, count, _BLOCK):
            shots = list(map(Shot, range(start, min(start + _BLOCK, count))))
            rows = [shot.original for shot in shots]
            changes = shifts[[shot.place for shot in shots]] + 0.5 * spread * _directions(len(rows), real.shape[1], rng)
            changes += 0.4 * (real[rng.integers(len(real), size=len(rows))] - real.mean(axis=0))
            block = contents[start : start + _BLOCK]
            cache.write(str(shipped["version"]), dict(zip(block, unit_rows(real[rows] + changes), strict=True)))
            if windows is not None:
                changed = windows[rows] + changes[:, None]
                cache.windows.write(str(shipped["version"]), dict(zip(block, changed, strict=True)))
        if "texts" in shipped:
            cache.write(
                str(shipped["text_version"]), _texts(shipped["texts"].tolist(), shipped["text_vectors"], shifts)
            )


def _texts(shipped: list[str], vectors: Floats, shifts: Floats) -> dict[str, Floats]:
    """The vector of each keyword's prompt: its original's, shifted a little towards its place."""
    texts = {prompt(place): vectors.mean(axis=0) + shift for place, shift in zip(PLACES, shifts, strict=True)}
    for keyword in _sample().keywords:
        original = vectors[shipped.index(prompt(keyword))]
        for copy in range(MOST_COPIES):
            texts[prompt(f"{keyword} {copy}")] = original + 0.5 * shifts[copy % len(PLACES)]
    return {text: unit_rows(vector) for text, vector in texts.items()}


def _directions(count: int, width: int, rng: np.random.Generator) -> Floats:
    return unit_rows(rng.standard_normal((count, width), np.float32))
