"""The vectors that ship with the sample photos, so that those need no download."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from annotator.arrays import Floats
from annotator.features.cache import FeatureCache
from annotator.features.kinds import TEXT_KIND, encoded_contents
from annotator.locations import SAMPLE_DATA

SHIPPED_KINDS = ("dinov2", TEXT_KIND)
_AXES = 384
_STEP = 0.012


def seed_with_sample_vectors(cache: FeatureCache, kinds: Iterable[str] = ("dinov2",)) -> None:
    """Put into a cache what ships of these kinds: the photos' vectors, their windows, and the keywords' vectors."""
    for kind in set(kinds).intersection(SHIPPED_KINDS):
        with np.load(SAMPLE_DATA / f"{kind}.npz") as shipped:
            version = str(shipped["version"])
            contents = shipped["contents"].tolist()
            if "texts" in shipped:
                _seed_texts(cache, shipped)
            if encoded_contents(kind, cache).issuperset(contents):
                continue
            if "steps" in shipped:
                cache.windows.write(version, dict(zip(contents, unpacked(shipped), strict=True)))
            cache.write(version, dict(zip(contents, shipped["vectors"], strict=True)))


def _seed_texts(cache: FeatureCache, shipped: Mapping[str, Any]) -> None:
    version = str(shipped["text_version"])
    texts = shipped["texts"].tolist()
    if not cache.contents(version).issuperset(texts):
        cache.write(version, dict(zip(texts, shipped["text_vectors"], strict=True)))


def packed(windows: Floats) -> dict[str, Any]:
    """Windows (n_photos, n_windows, width) in little room: whole steps along their principal axes, which zip well."""
    centre = windows.mean(axis=(0, 1))
    offsets = windows - centre
    _, axes = np.linalg.eigh(np.tensordot(offsets, offsets, axes=([0, 1], [0, 1])))
    axes = np.round(axes[:, -_AXES:].T * 256) / 256  # few distinct values, for the same reason
    steps = np.round(offsets @ np.linalg.pinv(axes) / _STEP).astype(np.int8)
    return {"centre": centre, "axes": axes.astype(np.float16), "steps": np.ascontiguousarray(steps.transpose(2, 0, 1))}


def unpacked(arrays: Mapping[str, Any]) -> Floats:
    """The windows that `packed` was given, nearly."""
    lengths = arrays["steps"].astype(np.float32) * _STEP
    return arrays["centre"] + np.tensordot(lengths, arrays["axes"].astype(np.float32), axes=(0, 0))
