"""The photos whose files an earlier export left just as the project wants them, so that the next can pass them by.

Each is known by a stamp: a digest of all that its export depends on, here and on the disk. The stamps are a cache.
Without them an export reads every file, and comes to the same result.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.project.kinds import Channel
from annotator.workflow.transfer.exporting.exports import ProjectKeywords
from annotator.workflow.transfer.exporting.formats.base import PhotoFileFormat
from annotator.workflow.transfer.photo_files import PhotoFiles
from annotator.workflow.transfer.side_files import NOTED_IN

_STORED = TypeAdapter(dict[str, int])
"""By a photo's stamp, how many files the export has for it."""


class Settled:
    """The settled photos among those of one export."""

    def __init__(
        self, keywords: ProjectKeywords, kind: PhotoFileFormat, options: object, files: PhotoFiles, photos: list[int]
    ) -> None:
        """`options` stands for all choices that have a say in what is written."""
        self._keywords = keywords
        self._channel = kind.channel
        self._request = repr((version("clm-annotator"), str(files.root), options))
        self._path = keywords.project.cache / "exports" / f"{_digest((kind.title, files.is_in_place))}.json"
        self._statuses = {root: _statuses(files, root, photos) for root in dict.fromkeys([files.folder, files.root])}
        stored = self._load()
        stamps = dict(self._stamps(photos)) if stored else {}
        self.file_counts = {photo: stored[stamp] for photo, stamp in stamps.items() if stamp in stored}
        """By settled photo, how many files the export has for it."""
        self._kept = {stamps[photo]: count for photo, count in self.file_counts.items()}

    def note_files(self, files: PhotoFiles, photos: Iterable[int]) -> None:
        """Look at the files that were written. Do so before reading them back, or a change in between is missed."""
        self._statuses[files.root] |= _statuses(files, files.root, photos)

    def store(self, file_counts: Mapping[int, int]) -> None:
        """Remember that these photos are settled too. A cache that cannot be written only costs time."""
        if file_counts:
            added = {stamp: file_counts[photo] for photo, stamp in self._stamps(file_counts)}
            with contextlib.suppress(AnnotatorError):
                write_file(self._path, _STORED.dump_json(self._kept | added))

    def _load(self) -> dict[str, int]:
        try:
            return _STORED.validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return {}

    def _stamps(self, photos: Iterable[int]) -> Iterator[tuple[int, str]]:
        ledger = self._keywords.ledger
        history = self._keywords.project.history
        channels = (self._channel, NOTED_IN[self._channel], Channel.FIELDS, Channel.MODEL)
        remembered = [history.last_seen(channel) for channel in channels]
        for photo in photos:
            here = (
                sorted(ledger.keywords_of(photo)),
                [sorted(entry.keywords) for entry in ledger.entries_of(photo)],
                ledger.is_complete(photo),
                list(self._keywords.automatic.get(photo, ())),
                [each.get(photo) for each in remembered],
            )
            there = [statuses[photo] for statuses in self._statuses.values()]
            yield photo, _digest((self._request, photo, here, there))


def _statuses(files: PhotoFiles, root: Path, photos: Iterable[int]) -> dict[int, str]:
    """By photo, a digest of the names, sizes and times of all files under `root` that may belong to it."""
    top = os.fspath(root)
    return {photo: _digest([(name, _status(f"{top}/{name}")) for name in files.kin(photo, root)]) for photo in photos}


def _status(path: str) -> tuple[int, ...]:
    """What changes with a file. Some programs put its time of modification back, which changes its `ctime`."""
    try:
        status = os.stat(path)  # noqa: PTH116  (a Path takes longer to make than this call)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=12).hexdigest()
