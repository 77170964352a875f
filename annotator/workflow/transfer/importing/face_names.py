"""People's names, from face regions and Google Takeout's files, as keywords.

No export changes where they come from, so they are no part of the three-way merge: a name comes in once for a photo.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from annotator.errors import AnnotatorError
from annotator.formats import embedded, faces, takeout
from annotator.formats.reading import about, load
from annotator.formats.record import Record, keys
from annotator.formats.text import decoded
from annotator.images.find import extension
from annotator.keywords import distinct, key, leaf
from annotator.project.kinds import Channel
from annotator.project.ledger import Ledger
from annotator.workflow.jobs import Report
from annotator.workflow.transfer.photo_files import PhotoFiles


@dataclass
class People:
    """What an import takes of the names in the photos' files."""

    records: list[Record] = field(default_factory=list)
    """They are partial, since a name says nothing about what else a photo shows."""
    seen: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """For each photo with a name that is news, all that have been read for it."""
    problems: list[str] = field(default_factory=list)


class NameReader:
    """Reads the names of the people in each photo."""

    def __init__(self, files: PhotoFiles) -> None:
        self._files = files
        self._json_files = cache(takeout.files_in)

    def names(self, photo: int) -> tuple[str, ...]:
        files = self._files
        found: list[str] = []
        for path in files.with_twins(photo):
            if not files.has_own_root and (path in files.paths[photo] or extension(path) == "dng"):
                with about(path):
                    packet = embedded.packet(files.folder / path)
                    found += faces.names(packet) if packet else ()
            for name in files.sidecars(path):
                packet = load(files.root / name)
                with about(name):
                    found += faces.names(packet) if packet.strip() else ()
            found += self._from_takeout(path)
        return distinct(found)

    def _from_takeout(self, path: str) -> tuple[str, ...]:
        place = PurePosixPath(unicodedata.normalize("NFC", path))
        present = self._json_files(self._files.root / PurePosixPath(path).parent)
        if not (present and (file := takeout.file_of(place.name, self._files.owns_stem(path), present))):
            return ()
        data = load(file)
        with about(str(place.parent / file.name)):
            return takeout.names(decoded(data), place.name)


def read_people(
    ledger: Ledger, files: PhotoFiles, others: Sequence[Record], seen: Mapping[int, Sequence[str]], report: Report
) -> People:
    """The names to import besides the `others`. `seen` holds those that earlier imports have read."""
    people = People()
    reader = NameReader(files)
    in_files = {record.image: record.keywords for record in others}
    by_leaf = _by_leaf(ledger, (name for record in others for name in record.keywords))
    for done, (photo, paths) in enumerate(files.paths.items()):
        report(done, len(files.paths))
        try:
            names = reader.names(photo)
        except AnnotatorError as error:
            people.problems.append(str(error))
            continue
        before = seen.get(photo, ())
        answered = {name for entry in ledger.entries_of(photo) if entry.kind.is_answer for name in entry.keywords}
        own = {*answered, *in_files.get(paths[0], ())}
        keywords = []
        for name in names:
            keyword = _keyword_for(ledger, name, by_leaf.get(key(name), set()), own)
            if key(name) not in keys(before) and keyword not in answered:
                keywords.append(keyword)
        if keywords:
            people.records.append(Record(paths[0], distinct(keywords), partial=True, channel=Channel.PEOPLE))
        if keys(names) - keys(before):
            people.seen[photo] = distinct([*before, *names])
    return people


def _by_leaf(ledger: Ledger, imported: Iterable[str]) -> dict[str, set[str]]:
    """The keywords of the project and of the import, by the key of their last level, today's or a former one."""
    called = {former: name for former, name in ledger.vocabulary.ever_called().items() if name in ledger.counts}
    for name in imported:
        called.setdefault(key(name), ledger.find(name) or name)
    by_leaf = defaultdict(set)
    for its_key, name in called.items():
        by_leaf[leaf(its_key)].add(name)
    return by_leaf


def _keyword_for(ledger: Ledger, name: str, ending_in_it: set[str], own: set[str]) -> str:
    """The keyword that a name stands for: the photo's own that ends in it, or else the only one that does."""
    own_keys = keys(own)
    if fitting := [keyword for keyword in ending_in_it if key(keyword) in own_keys]:
        return min(fitting)
    if len(ending_in_it) == 1:
        return min(ending_in_it)
    return ledger.find(name) or name
