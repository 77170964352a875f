"""A small grey likeness of a picture, which tells an edit of it from another picture."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image

from annotator.arrays import Floats

SIDE = 24
_PATTERN_SIDE = 12
_LAYOUT_SIDE = 8
_NARROWEST_CROP = 14
_BLACK = 16
_TILTS = (0, -4, 4)
"""In degrees: a horizon that was straightened."""


def fingerprint(image: Image.Image) -> bytes:
    """The picture squeezed into SIDE by SIDE greys."""
    return _without_bars(image.convert("L")).resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes()


def as_image(greys: bytes) -> Image.Image:
    return Image.frombytes("L", (SIDE, SIDE), greys)


def likeness(first: bytes, second: bytes) -> float:
    """How well the edges of one picture match those of a crop of the other, turned any way. It is 1 at most."""
    if first == second:  # only the metadata has changed, often in thousands of files at once
        return 1.0
    return max(_best_match(first, second), _best_match(second, first))


def layouts(fingerprints: Sequence[bytes | None]) -> Floats:
    """Where pictures have their coarsest edges, as unit rows that a slight shift hardly changes. None gives NaN."""
    patterns = np.full((len(fingerprints), _LAYOUT_SIDE, _LAYOUT_SIDE), np.nan, np.float32)
    for row, greys in enumerate(fingerprints):
        if greys:
            patterns[row] = np.asarray(as_image(greys).resize((_LAYOUT_SIDE, _LAYOUT_SIDE), Image.Resampling.BILINEAR))
    return _edges(patterns) if fingerprints else np.zeros((0, 1))


def _without_bars(greys: Image.Image) -> Image.Image:
    """The picture without the black bars on two of its sides that a turn on the same canvas leaves."""
    left, top, right, bottom = greys.point(lambda grey: 255 * (grey > _BLACK)).getbbox() or (0, 0, *greys.size)
    has_bars = right - left == greys.width or bottom - top == greys.height
    return greys.crop((left, top, right, bottom)) if has_bars else greys


def _best_match(whole: bytes, part: bytes) -> float:
    spans = _spans()
    greys = np.asarray(as_image(whole), np.float32)
    crops = (spans @ greys)[:, None] @ spans.transpose(0, 2, 1)
    poses = spans[0] @ _poses(as_image(part)) @ spans[0].T
    return float((_edges(crops.reshape(-1, _PATTERN_SIDE, _PATTERN_SIDE)) @ _edges(poses).T).max())


def _poses(image: Image.Image) -> Floats:
    """The picture tilted, mirrored and turned. -> (n_poses, SIDE, SIDE)."""
    padded = Image.fromarray(np.pad(np.asarray(image), 2, mode="edge"))
    poses = []
    for tilt in _TILTS:
        tilted = np.asarray(padded.rotate(tilt, Image.Resampling.BICUBIC), np.float32)[2:-2, 2:-2]
        for side in (tilted, tilted.T):
            poses += [np.rot90(side, turns) for turns in range(4)]
    return np.array(poses)


@cache
def _spans() -> Floats:
    """Matrices that each shrink one stretch of a side to a pattern's, the whole first. -> (n, _PATTERN_SIDE, SIDE)."""
    spans = []
    for width in range(SIDE, _NARROWEST_CROP - 1, -2):
        step = width / _PATTERN_SIDE
        for start in range(SIDE - width + 1):
            centres = start + step * (np.arange(_PATTERN_SIDE) + 0.5)
            weights = np.maximum(0, 1 - np.abs(np.arange(SIDE) + 0.5 - centres[:, None]) / step)
            spans.append(weights / weights.sum(axis=1, keepdims=True))
    return np.array(spans, np.float32)


def _edges(patterns: Floats) -> Floats:
    """The steps between neighbouring greys, as unit vectors. (n, side, side) -> (n, n_steps).

    Each direction is centred, so that a bright sky over dark ground is no likeness. The root tempers a strong outline.
    """
    directions = []
    for axis in (1, 2):
        steps = np.diff(patterns, axis=axis).reshape(len(patterns), -1)
        steps = steps / np.sqrt(np.abs(steps) + 1)
        directions.append(steps - steps.mean(axis=1, keepdims=True))
    edges = np.hstack(directions)
    # The small constant keeps the rounding noise of a blank picture from matching anything.
    return edges / (np.linalg.norm(edges, axis=1, keepdims=True) + 0.01)
