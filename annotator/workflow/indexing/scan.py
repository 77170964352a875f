"""Bring a project up to date with its folder. An interrupted run goes on where it stopped."""

import contextlib
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from annotator.arrays import unit_rows
from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, is_file, read_vectors, version_of
from annotator.images.decode import UnreadablePhoto, decode
from annotator.images.find import RAW_EXTENSIONS, Listing, Stamp, extension, find_photos, stem
from annotator.images.matching import Matcher
from annotator.project import Project
from annotator.project.catalogue import File
from annotator.project.ledger import Entry
from annotator.workflow.indexing.encoding import examine_all, known_content
from annotator.workflow.jobs import Report, quietly

_ALIKE = 0.97


def photos_in(folder: Path) -> Listing:
    listing = find_photos(folder)
    if not listing.files:
        raise AnnotatorError(
            f"There are no photos in {folder} or its sub-folders. Check the path, and that its drive is connected."
        )
    return listing


def index(project: Project, kinds: Sequence[str], report: Report = quietly, scheduler: str | None = None) -> None:
    """Find the photos, and compute the features of these kinds that are not in the cache."""
    listing = photos_in(project.folder)
    known = _with_raw_twins_followed(project, listing)
    encoders, cache = [kind for kind in kinds if not is_file(kind)], FeatureCache(project.cache)
    cached = [cache.contents(ENCODERS[kind].version) for kind in encoders]
    unchanged = {
        path: file.content
        for path, file in known.items()
        if not file.problem and listing.files.get(path) == Stamp(file.size, file.modified)
    }
    lacking = {content: path for path, content in unchanged.items() if any(content not in each for each in cached)}
    work: dict[str, str | None] = {path: content for content, path in lacking.items()}
    # Vectors that no file accounts for may belong to photos that moved: a hash is cheaper than the encoder.
    some_moved = bool(set().union(*cached) - set(unchanged.values()))
    for path in listing.files.keys() - unchanged.keys():
        work[path] = known_content(project.folder / path) if some_moved else None

    if gone := known.keys() - listing.files.keys():
        project.catalogue.remove(gone)
    if listing.problems:
        project.catalogue.record(File(path, 0, 0, None, problem) for path, problem in listing.problems.items())
    changed: list[File] = []
    for batch in examine_all(project.folder, _shuffled(work), encoders, cache, report, scheduler):
        files = [File(item.path, *listing.files[item.path], item.content, item.problem) for item in batch]
        project.catalogue.record(file for file in files if file.path not in known)
        changed += [file for file in files if file.path in known and file != known[file.path]]
    # Only now is it clear whether a changed file was edited, or its photo moved and another took its name.
    if changed:
        _record_changed(project, changed, known)
    for kind in filter(is_file, kinds):
        _take_vectors(project, kind)


def without_features(project: Project) -> list[str]:
    cache = FeatureCache(project.cache)
    complete = set.intersection(*(cache.contents(version_of(kind)) for kind in project.settings.read().features))
    return [photo.path for photo in project.catalogue.photos() if photo.present and photo.content not in complete]


def status(project: Project) -> dict[str, Any]:
    ledger, counts = project.history.ledger(), project.catalogue.counts()
    return {
        "photos": counts.photos,
        "labelled": len(ledger.labels),
        "partly_labelled": len(ledger.partial),
        "keywords": len(ledger.counts),
        "duplicates": counts.duplicates,
        "missing": counts.missing,
        "unreadable": [{"path": path, "reason": reason} for path, reason in project.catalogue.unreadable().items()],
    }


def _with_raw_twins_followed(project: Project, listing: Listing) -> dict[str, File]:
    """The known files. A RAW file keeps its label when its JPEG arrives, and takes the label over when that leaves."""
    known = project.catalogue.files()
    new = {stem(path).casefold(): path for path in listing.files.keys() - known.keys()}
    for path in known.keys() - listing.files.keys():
        if (twin := new.pop(stem(path).casefold(), None)) and {extension(path), extension(twin)} & RAW_EXTENSIONS:
            project.catalogue.stand_in(path, twin)
            known[twin] = known.pop(path)._replace(path=twin, modified=0)
    return known


def _shuffled(work: Mapping[str, str | None]) -> dict[str, str | None]:
    """So that an early snapshot of the collection is a fair sample of it."""
    paths = sorted(work)
    return {paths[at]: work[paths[at]] for at in np.random.default_rng(0).permutation(len(paths))}


def _record_changed(project: Project, files: list[File], known: Mapping[str, File]) -> None:
    """An edited copy becomes a photo of its own, and starts with the label that it had."""
    with project.database.transaction():
        labels = project.history.ledger().labels
        copies, contents = (
            Counter(file.content for file in known.values()),
            {p.id: p.content for p in project.catalogue.photos()},
        )
        forks = [
            (old, new)
            for old, new in project.catalogue.record(files)
            if old in labels and (copies[contents[old]] > 1 or _look_alike(project, old, new))
        ]
        if forks:
            with project.history.change("copy", "", "Kept the labels of edited copies") as change:
                change.add(Entry(new, keywords=labels[old], reason="copy") for old, new in forks)


def _look_alike(project: Project, *photos: int) -> bool:
    """Tells a photo that was copied and then edited from another that took a moved one's name."""
    with contextlib.suppress(UnreadablePhoto):
        pictures = (decode(project.folder / (project.catalogue.path(photo) or ""), 128) for photo in photos)
        greys = np.array([picture.convert("L").resize((16, 16)) for picture in pictures], float).reshape(2, -1)
        first, second = unit_rows(greys - greys.mean(axis=1, keepdims=True))
        return bool(first @ second > _ALIKE)
    return False


def _take_vectors(project: Project, kind: str) -> None:
    """Into the cache by content, so that a user's vectors follow a photo that moves."""
    cache = FeatureCache(project.cache)
    if not (file := Path(kind)).exists() and cache.contents(version_of(kind)):
        return
    paths, stamps = project.catalogue.paths(), f"{version_of(kind)} as last read"

    def stamp() -> str:
        """Of the file, the photos and what the cache has of it: while that stays the same, there is nothing new."""
        state = (file.exists() and file.stat().st_mtime_ns, paths, contents, len(cache.contents(version_of(kind))))
        return hashlib.sha256(repr(state).encode()).hexdigest()

    contents = {photo.id: photo.content for photo in project.catalogue.photos()}
    if stamp() in cache.contents(stamps):
        return
    names, vectors = read_vectors(file)
    matches = Matcher(paths).match_all(names)
    found = {
        contents[photo]: vector for name, vector in zip(names, vectors, strict=True) if (photo := matches[name].photo)
    }
    if not found:
        raise AnnotatorError(f"No name in {kind} fits a photo here. For {names[0]!r}, {matches[names[0]].problem}.")
    kept = {content: old for content, old in cache.read(version_of(kind)).items() if len(old) == vectors.shape[1]}
    cache.replace(version_of(kind), kept | found)
    cache.replace(stamps, {stamp(): np.zeros(0)})
