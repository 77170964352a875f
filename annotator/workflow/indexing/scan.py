"""Bring a project up to date with its folder. An interrupted run goes on where it stopped."""

from collections.abc import Mapping, Sequence, Set
from itertools import filterfalse
from typing import Any

from annotator.arrays import fixed_rng
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, is_file, version_of
from annotator.images.decode import known_content
from annotator.images.find import RAW_EXTENSIONS, Listing, extension, stem
from annotator.project import Project
from annotator.project.catalogue import File
from annotator.workflow.indexing.as_indexed import note_folders
from annotator.workflow.indexing.dates import add_missing_dates
from annotator.workflow.indexing.edits import record_changed
from annotator.workflow.indexing.encoding import examine_all
from annotator.workflow.indexing.excluding import excluded_photos, listing_of
from annotator.workflow.indexing.fingerprints import add_missing_fingerprints
from annotator.workflow.indexing.own_vectors import take_vectors
from annotator.workflow.jobs import Report, quietly


def index(project: Project, kinds: Sequence[str], report: Report = quietly, scheduler: str | None = None) -> bool:
    """Find the photos, and compute all that the cache lacks of these kinds. Returns whether any was new."""
    has_news = index_vectors(project, kinds, report, scheduler)
    _add_missing_windows(project, kinds, report, scheduler)
    return has_news


def index_vectors(project: Project, kinds: Sequence[str], report: Report, scheduler: str | None = None) -> bool:
    """Find the photos, and encode those that have no vector. That is all that a model has to wait for."""
    listing = listing_of(project)
    if listing.left_out != project.settings.read().left_out:
        project.settings.update(left_out=listing.left_out)
    stale, gone = _differences(project, listing)
    known = _with_raw_twins_followed(project, stale, gone)
    encoders = [kind for kind in kinds if not is_file(kind)]
    cache = FeatureCache(project.cache)
    work = _files_to_examine(project, stale, gone, [cache.contents(version_of(kind)) for kind in encoders])
    known |= project.catalogue.files_at(work.keys() - stale)

    if gone:
        project.catalogue.remove(gone)
    if listing.problems:
        project.catalogue.record(File(path, 0, 0, None, problem) for path, problem in listing.problems.items())
    changed: list[File] = []
    changed_prints = {}
    for batch in examine_all(project.folder, _shuffled(work), encoders, cache, report, scheduler):
        new = []
        prints = {examined.content: examined.fingerprint for examined in batch if examined.content}
        for examined in batch:
            size, modified = listing.files[examined.path]
            file = File(examined.path, size, modified, examined.content, examined.problem)
            if file.path not in known:
                new.append(file)
            elif file != known[file.path]:
                changed.append(file)
                if file.content:
                    changed_prints[file.content] = examined.fingerprint
        with project.database.transaction():
            project.catalogue.record(new)
            project.catalogue.keep_fingerprints(prints)
    # Only now is it clear whether a changed file was edited, or its photo moved and another took its name.
    if changed:
        record_changed(project, changed, known, changed_prints)
    for kind in filter(is_file, kinds):
        take_vectors(project, kind)
    add_missing_dates(project, report)
    add_missing_fingerprints(project, listing.files, report)
    note_folders(project, listing)
    return bool(work)


def _add_missing_windows(project: Project, kinds: Sequence[str], report: Report, scheduler: str | None) -> None:
    """Encode again the photos that have a vector, but whose windows the cache has lost."""
    cache = FeatureCache(project.cache)
    for kind in filterfalse(is_file, kinds):
        encoder = ENCODERS[kind]
        if encoder.window_boxes is None:
            continue
        lacking = cache.contents(encoder.version) - cache.windows.contents(encoder.version)
        work = {path: content for content, path in project.catalogue.paths_of(lacking).items()}
        for _ in examine_all(project.folder, work, [kind], cache, report, scheduler):
            pass


def without_features(project: Project) -> list[str]:
    """The paths of the photos that lack one of the project's kinds of features."""
    cache = FeatureCache(project.cache)
    cached = [cache.contents(version_of(kind)) for kind in project.settings.read().features]
    return list(project.catalogue.paths_of(_lacking(project, cached)).values())


def status(project: Project) -> dict[str, Any]:
    """The project's counts, the files that cannot be read, and the sub-folders that are left out."""
    ledger = project.history.ledger()
    counts = project.catalogue.counts()
    settings = project.settings.read()
    excluded = excluded_photos(project)
    return {
        "photos": counts.photos,
        "labelled": len(ledger.labels.keys() - excluded),
        "partly_labelled": len(ledger.partial.keys() - excluded),
        "keywords": len(ledger.counts),
        "duplicates": counts.duplicates,
        "missing": counts.missing - len(excluded),
        "unreadable": [{"path": path, "reason": reason} for path, reason in project.catalogue.unreadable().items()],
        "exclude": settings.exclude,
        "left_out": settings.left_out,
    }


def _differences(project: Project, listing: Listing) -> tuple[set[str], set[str]]:
    """The paths that are new, changed or were unreadable, and the known paths that are gone."""
    stamps = project.catalogue.stamps()
    stale = {path for path, stamp in listing.files.items() if stamps.pop(path, None) != stamp}
    gone = stamps.keys() | {path for path in project.catalogue.unreadable() if path not in listing.files}
    return stale, gone


def _with_raw_twins_followed(project: Project, stale: Set[str], gone: Set[str]) -> dict[str, File]:
    """The known files among these.

    A RAW file keeps its label when its JPEG arrives, and takes the label over when that leaves.
    """
    known = project.catalogue.files_at(stale | gone)
    new = {stem(path).casefold(): path for path in stale if path not in known}
    for path in gone & known.keys():
        twin = new.pop(stem(path).casefold(), None)
        if twin and {extension(path), extension(twin)} & RAW_EXTENSIONS:
            project.catalogue.stand_in(path, twin)
            known[twin] = known.pop(path)._replace(path=twin, size=-1)
    return known


def _files_to_examine(
    project: Project, stale: Set[str], gone: Set[str], cached: Sequence[set[str]]
) -> dict[str, str | None]:
    """The paths that are stale or lack a vector, each with its content id where that is known.

    `cached` holds, for each encoder, the contents that have its vector.
    """
    unchanged = project.catalogue.paths_of(_lacking(project, cached), but=stale | gone)
    work: dict[str, str | None] = {path: content for content, path in unchanged.items()}
    # Vectors that no file accounts for may belong to photos that moved: a hash is cheaper than the encoder.
    some_moved = False
    if stale and cached:
        accounted_for = project.catalogue.held_contents(but=stale | gone)
        some_moved = not all(contents <= accounted_for for contents in cached)
    for path in stale:
        work[path] = known_content(project.folder / path) if some_moved else None
    return work


def _lacking(project: Project, cached: Sequence[set[str]]) -> set[str]:
    """The contents of the photos that one of these sets lacks."""
    contents = project.catalogue.contents() if cached else set()
    return set().union(*(contents - each for each in cached))


def _shuffled(work: Mapping[str, str | None]) -> dict[str, str | None]:
    """The work in a fixed random order, so that the photos indexed first are a fair sample of the collection."""
    paths = sorted(work)
    shuffled = [paths[at] for at in fixed_rng().permutation(len(paths))]
    return {path: work[path] for path in shuffled}
