"""Take a user's own vectors from an .npz file."""

import hashlib
from pathlib import Path

import numpy as np

from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.kinds import read_vectors, version_of
from annotator.images.matching import Matcher
from annotator.project import Project


def take_vectors(project: Project, kind: str) -> None:
    """Put the file's vectors into the cache by content, so that they follow a photo that moves."""
    cache = FeatureCache(project.cache)
    file = Path(kind)
    version = version_of(kind)
    if not file.exists() and cache.contents(version):
        return
    if _fingerprint(project, file, cache.contents(version)) in cache.contents(last_read(version)):
        return

    paths = project.catalogue.paths()
    content_of = {photo.id: photo.content for photo in project.catalogue.photos()}
    names, vectors = read_vectors(file)
    matches = Matcher(paths).match_all(names)
    found = {}
    for name, vector in zip(names, vectors, strict=True):
        if photo := matches[name].photo:
            found[content_of[photo]] = vector
    if not found:
        raise AnnotatorError(f"No name in {kind} fits a photo here. For {names[0]!r}, {matches[names[0]].problem}.")
    width = vectors.shape[1]
    others = cache.some(version, cache.contents(version) - found.keys())
    kept = {content: old for content, old in others.items() if len(old) == width}
    cache.replace(version, kept | found)
    fingerprint = _fingerprint(project, file, cache.contents(version))
    cache.replace(last_read(version), {fingerprint: np.zeros(0)})


def last_read(version: str) -> str:
    """What the cache knows the fingerprint of a file's latest reading by."""
    return f"{version} as last read"


def _fingerprint(project: Project, file: Path, cached: set[str]) -> str:
    """A digest of the file's time, the photos and what the cache has. While it stays the same, nothing is new."""
    modified = file.exists() and file.stat().st_mtime_ns
    state = (modified, project.catalogue.digest(), len(cached))
    return hashlib.sha256(repr(state).encode()).hexdigest()
