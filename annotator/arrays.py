"""Array types and the few helpers that all numeric code shares."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]
Arrays = dict[str, NDArray[Any]]
"""Named arrays, as a checkpoint holds them."""
Result = TypeVar("Result")

BLOCK_CELLS = 8_000_000
FEWEST_BLOCK_ROWS = 500
FIXED_SEED = 0
_MOST_THREADS = 4
_helped = threading.local()


def fixed_rng() -> np.random.Generator:
    """A generator for a draw that must come out the same every time, such as the sample that stands for a collection.

    Where the draw is part of an experiment, take a generator as an argument.
    """
    return np.random.default_rng(FIXED_SEED)


def indices(values: Iterable[int] = ()) -> Indices:
    return np.fromiter(values, dtype=np.intp)


def unit_rows(vectors: Floats) -> Floats:
    """The vectors scaled to length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def in_blocks(compute: Callable[[Indices], NDArray[Any]], photos: Indices, width: int) -> NDArray[Any]:
    """Apply `compute` to a few photos at a time: all photos by `width` columns may not fit in memory."""
    size = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))
    starts = range(0, max(len(photos), 1), size)  # with no photos, one empty block gives the result its shape
    return np.concatenate([compute(photos[start : start + size]) for start in starts])


def side_by_side(compute: Callable[[Indices], Result], photos: Indices, size: int) -> Iterator[Result]:
    """Apply `compute` to so many photos at a time, on several threads: one block is read while another is worked on."""
    blocks = [photos[start : start + size] for start in range(0, len(photos), size)]
    if len(blocks) < 2:
        yield from map(compute, blocks)
        return

    def timed(block: Indices) -> tuple[Result, float]:
        started = processor_seconds()
        return compute(block), processor_seconds() - started

    with ThreadPoolExecutor(min(_MOST_THREADS, (os.cpu_count() or 1) + 1)) as threads:
        for result, seconds in threads.map(timed, blocks):
            _helped.seconds = getattr(_helped, "seconds", 0.0) + seconds
            yield result


def processor_seconds() -> float:
    """What this thread has used so far, with the threads that worked `side_by_side` for it."""
    return time.thread_time() + getattr(_helped, "seconds", 0.0)


def among(rows: Indices, others: Indices) -> Indices:
    """Those of the rows that are among the others, in their own order."""
    return rows[np.isin(rows, others)]


def without(photos: Indices, others: Indices) -> Indices:
    """The photos that are not among the others, in their order."""
    return photos[~np.isin(photos, others)]


def at_most(count: int, photos: Indices, rng: np.random.Generator) -> Indices:
    """All the photos if there are no more than `count`, or else a random sample of that many."""
    return photos if len(photos) <= count else rng.choice(photos, count, replace=False)


def steady_ranks(photos: Indices) -> Floats:
    """A random number for each photo, which is always the same."""
    return fixed_rng().random(photos.max(initial=0) + 1)[photos]


def steady_sample(count: int, photos: Indices) -> Indices:
    """Like `at_most`, but a photo more or less changes it by one at most, so that work done for it stays of use."""
    if len(photos) <= count:
        return photos
    return photos[np.sort(np.argpartition(steady_ranks(photos), count)[:count])]


def keyword_matrix(labels: Sequence[Iterable[str]], keywords: Sequence[str]) -> Bools:
    """(n_labels, n_keywords), true where the label has the keyword. Other keywords are left out."""
    columns = {keyword: column for column, keyword in enumerate(keywords)}
    matrix = np.zeros((len(labels), len(keywords)), dtype=bool)
    cells = []
    for row, label in enumerate(labels):
        cells += [row * len(keywords) + columns[keyword] for keyword in label if keyword in columns]
    matrix.flat[cells] = True
    return matrix


def whitening(values: Floats, strength: float) -> Floats:
    """A square matrix that turns (n, d) values onto their principal axes and, at strength 1, makes all equally wide."""
    covariance = np.atleast_2d(np.cov(values, rowvar=False, bias=True))
    variances, axes = np.linalg.eigh(covariance)
    widths = np.maximum(variances, 1e-6) ** (strength / 2)
    return (axes / widths).astype(np.float32)
