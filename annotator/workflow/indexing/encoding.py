"""Read many photo files on every core, and cache their features."""

import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from annotator.features.cache import FeatureCache
from annotator.features.encoder import PHOTO_SIDE, Encoded, Encoder
from annotator.features.kinds import ENCODERS, encoded_contents
from annotator.images.decode import UnreadablePhoto, content_id, decode
from annotator.images.fingerprint import fingerprint
from annotator.workflow.indexing.cluster import on_cluster
from annotator.workflow.jobs import Report

_SAVE_EVERY_SECONDS = 1.0


class Examined(NamedTuple):
    """What reading a file gave: its content id, its fingerprint and its vectors by kind, or a problem."""

    path: str
    content: str | None
    problem: str | None
    encoded: dict[str, Encoded]
    fingerprint: bytes = b""


def examine(folder: Path, path: str, content: str | None, kinds: Sequence[str]) -> Examined:
    """Decode one file and encode it with each of these kinds."""
    try:
        image = decode(folder / path, PHOTO_SIDE)
        content = content or content_id(folder / path)
    except UnreadablePhoto as error:
        return Examined(path, None, str(error), {})
    encoded = {kind: ENCODERS[kind].encode_with_windows(image) for kind in kinds}
    return Examined(path, content, None, encoded, fingerprint(image))


def examine_all(
    folder: Path,
    files: Mapping[str, str | None],
    kinds: Sequence[str],
    cache: FeatureCache,
    report: Report,
    scheduler: str | None = None,
) -> Iterator[list[Examined]]:
    """Batches of results whose vectors are already in the cache. `files` gives the content where it is known."""
    if not files:
        return
    cached = {kind: encoded_contents(kind, cache) for kind in kinds}

    def lacking(content: str | None) -> list[str]:
        return [kind for kind in kinds if content not in cached[kind]]

    calls = (partial(examine, folder, path, content, lacking(content)) for path, content in files.items())
    needed_kinds = set()
    for content in files.values():
        needed_kinds.update(lacking(content))
    needed = [ENCODERS[kind] for kind in needed_kinds]
    for encoder in needed:
        if encoder.reads_text:  # even with a cluster, keywords are read on this machine
            encoder.prepare()
    results = on_cluster(scheduler, folder, calls) if scheduler else _on_every_core(needed, calls)
    report(0, len(files))
    batch = []
    saved_at = time.monotonic()
    try:
        for done, result in enumerate(results, 1):
            batch.append(result)
            if done == len(files) or time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                _save(batch, kinds, cache)
                yield batch
                batch = []
                saved_at = time.monotonic()
                report(done, len(files))
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on the tasks that an interruption drops
            results.close()
        for encoder in needed:
            encoder.release()


def _save(batch: list[Examined], kinds: Sequence[str], cache: FeatureCache) -> None:
    for kind in kinds:
        version = ENCODERS[kind].version
        encoded = {file.content: file.encoded[kind] for file in batch if file.content and kind in file.encoded}
        windows = {content: each.windows for content, each in encoded.items() if each.windows is not None}
        cache.windows.write(version, windows)
        cache.write(version, {content: each.vector for content, each in encoded.items()})


def _on_every_core(encoders: list[Encoder], calls: Iterable[Callable[[], Examined]]) -> Generator[Examined, None, None]:
    for encoder in encoders:
        encoder.prepare()
    workers = "processes" if any(encoder.needs_processes for encoder in encoders) else "threads"
    parallel = Parallel(n_jobs=-1, prefer=workers, return_as="generator", pre_dispatch="4*n_jobs")
    return parallel(delayed(call)() for call in calls)
