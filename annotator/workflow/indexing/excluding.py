"""The sub-folders that a project leaves out, and the photos that it knows from them."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from posixpath import dirname

from annotator.file_names import folded, real_path
from annotator.images.exclusions import Exclusions, matches, tidied, with_parents
from annotator.images.find import Listing, find_photos, photos_in
from annotator.project import Project


def exclusions_of(project: Project) -> Exclusions:
    """The project's patterns. No default one takes away the only file of a photo that has answers."""
    is_covered = cache(Exclusions().cover)
    paths = project.catalogue.paths()
    inside = {path: photo for path, photo in paths.items() if is_covered(dirname(path))}
    kept: set[str] = set()
    if inside:
        ledger = project.history.ledger()
        elsewhere = {photo for path, photo in paths.items() if path not in inside}
        at_stake = {*ledger.labels, *ledger.partial, *ledger.reference} - elsewhere
        kept = {folder for path in inside if inside[path] in at_stake for folder in with_parents(dirname(path))}
    return Exclusions(tuple(project.settings.read().exclude), frozenset(kept))


def listing_of(project: Project) -> Listing:
    """The project's photo files. A folder without any is refused."""
    patterns = tuple(project.settings.read().exclude)
    listing = find_photos(project.folder, Exclusions(patterns))
    if not listing.files:
        return photos_in(project.folder, exclusions_of(project))
    # Which folders are kept takes all known paths to learn, so it is asked only where a default pattern has applied.
    if any(map(Exclusions().leave_out, listing.left_out)) and (exclusions := exclusions_of(project)).kept:
        return find_photos(project.folder, exclusions)
    return listing


def checked_patterns(project: Project, typed: Iterable[str]) -> list[str]:
    """Patterns as they are stored. Those that would leave no photo are refused."""
    patterns = tidied(_from_top(project.folder, pattern) for pattern in typed)
    photos_in(project.folder, Exclusions(tuple(patterns), exclusions_of(project).kept))
    return patterns


def idle_patterns_notice(project: Project, patterns: Sequence[str]) -> str:
    """A sentence about the patterns that leave nothing out, if there are any. They may be meant for later."""
    left_out = find_photos(project.folder, Exclusions(tuple(patterns))).left_out
    for_folders = tuple(pattern for pattern in patterns if any(matches(pattern, folder) for folder in left_out))
    others = [pattern for pattern in patterns if pattern not in for_folders]
    files = find_photos(project.folder, Exclusions(for_folders)).files if others else {}
    idle = [f"“{pattern}”" for pattern in others if not any(matches(pattern, path) for path in files)]
    return f"Nothing is left out by {' or '.join(idle)}: no sub-folder or photo has that name." if idle else ""


def _from_top(folder: Path, pattern: str) -> str:
    """A pattern in which a sub-folder's full path, as a shell completes it, has become its path from the top folder."""
    path = Path(pattern)
    if path.is_absolute() and (real := real_path(path, folder)).is_relative_to(folder):
        return f"/{real.relative_to(folder).as_posix()}"
    return pattern


def excluded_photos(project: Project) -> set[int]:
    """The photos that were last seen in a sub-folder, or under a name, which is left out. They keep their answers."""
    settings = project.settings.read()
    folders = tuple(f"{folder}/" for folder in settings.left_out)
    if not folders and not settings.exclude:
        return set()
    by_name = Exclusions(tuple(settings.exclude)).leave_out_file
    gone = (photo for photo in project.catalogue.photos() if not photo.present)
    return {photo.id for photo in gone if photo.path.startswith(folders) or by_name(photo.path)}


def names_one_of(path: str, sub_folders: Iterable[str]) -> bool:
    """Whether a path in a table, be it relative, absolute or from Windows, leads through one of these sub-folders."""
    rooted = "/" + folded(path).replace("\\", "/")
    return any(f"/{folded(folder)}/" in rooted for folder in sub_folders)
