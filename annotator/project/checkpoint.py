"""A file in the cache that holds a tally, so that opening a project replays only what came after it.

It is never the truth: one that is missing, damaged or from another release is not read.
"""

import json
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from annotator.features.checkpoints import Checkpoint
from annotator.project.entry_log import EntryLog
from annotator.project.photo_answers import PhotoAnswers

_KEY = "ledger"
"""Whether it fits the history is told by its `stamp`."""
_LISTS = [field for field, default in PhotoAnswers._field_defaults.items() if default == ()]


class SavedTally(NamedTuple):
    version: int
    stamp: str
    """Tells the action with that id from one of another history."""
    log: EntryLog
    photos: dict[int, PhotoAnswers]


def write(path: Path, saved: SavedTally) -> None:
    log = saved.log
    header = {"version": saved.version, "stamp": saved.stamp, "texts": log.texts}
    arrays = {f"log.{field}": log.numbers(field) for field in log.columns}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    arrays["photos"] = np.fromiter(saved.photos, np.int32)
    for at, field in enumerate(PhotoAnswers._fields):
        values: list[Any] = [answers[at] for answers in saved.photos.values()]
        if field in _LISTS:
            arrays[f"{field}.ends"] = np.fromiter(accumulate(map(len, values)), np.int32)
            values = list(chain.from_iterable(values))
        arrays[field] = np.array(values, bool if field == "is_skipped" else np.int32)
    Checkpoint(path, _KEY).store(arrays)


def read(path: Path) -> SavedTally | None:
    arrays = Checkpoint(path, _KEY).load()
    if arrays is None:
        return None
    header = json.loads(arrays["header"].tobytes())
    columns = {
        name.removeprefix("log."): array(values.dtype.char, values.tobytes())
        for name, values in arrays.items()
        if name.startswith("log.")
    }
    fields = [
        _split(arrays[field].tolist(), arrays[f"{field}.ends"].tolist()) if field in _LISTS else arrays[field].tolist()
        for field in PhotoAnswers._fields
    ]
    answers = map(PhotoAnswers._make, zip(*fields, strict=True))
    photos = dict(zip(arrays["photos"].tolist(), answers, strict=True))
    return SavedTally(header["version"], header["stamp"], EntryLog(columns, header["texts"]), photos)


def _split(values: Sequence[int], ends: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return map(tuple(values).__getitem__, map(slice, [0, *ends], ends))
