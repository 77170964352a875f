"""Write keywords where photo programs look for them: sidecars, caption files, and copies of the photos."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.file_names import real_path
from annotator.files import write_file
from annotator.formats.reading import load
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.wording import counted
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.export_formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.exporting import Outcome, ProjectKeywords
from annotator.workflow.transfer.file_import import CHANNELS
from annotator.workflow.transfer.memory import Memory, rows
from annotator.workflow.transfer.merging import Changes, Names, Seen, among
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import FileKeywords, PhotoFiles
from annotator.workflow.transfer.updates import Before

_REMOVED = "Keywords that were removed in another program are not written back. Import to remove them here too."
_OVERWRITTEN = (
    "darktable seems to have dropped exported keywords without reading them, so they are written again. "
    "If you removed them on purpose, remove them here too."
)
_HIDDEN = (
    "Removed keywords stay inside the photos, since originals are never modified. The sidecars hide them, "
    "but a program that reads both may still show them."
)


@dataclass(frozen=True)
class FileExport:
    """A request to write files for each photo."""

    format: PhotoFileFormat
    output: Path | None = None
    """By default the photo folder."""
    sidecar_name: SidecarName | None = None
    """By default that of the sidecar that exists, or else the full one."""
    dry_run: bool = False
    branch: str | None = None
    """The keyword under which the model's go, such as Auto."""


def export_files(keywords: ProjectKeywords, export: FileExport, who: str, report: Report = quietly) -> Outcome:
    """Write each file whole or not at all. One that cannot be written is reported, and stops nothing."""
    project = keywords.project
    channel = export.format.channel
    files = _destination(project, export)
    ledger = keywords.ledger
    memory = Memory(project, ledger, channel)
    before = _look(keywords, memory, channel, report)
    former_names = cache(ledger.vocabulary.former_names)
    updates = {}
    for photo, state in before.items():
        update = state.update(ledger, photo, keywords.automatic.get(photo, ()), export.branch, former_names)
        if update.written or update.removed or ledger.is_complete(photo):
            updates[photo] = update
    outcome = Outcome()
    for photo, path in _changed_files(project, files, updates).items():
        del updates[photo]
        outcome.problems.append(f"{path} has moved or changed, and was left out. Look for new photos, then try again.")
    if not export.dry_run:
        _remember_guesses(project, updates, who)  # first, so that a crash cannot leave them looking like a person's
    for done, (photo, update) in enumerate(updates.items()):
        report(done, len(updates))
        for name, rewrite in export.format.rewrites(files, photo, update, export.sidecar_name).items():
            _write(files.root / name, rewrite, export.dry_run, outcome)
    names = {name for update in updates.values() for name in update.written}
    outcome.problems += filter(None, map(export.format.caveat, sorted(names)))
    before = {photo: before[photo] for photo in updates}
    is_in_place = files.root == project.folder
    outcome.notices += _notices(project, ledger, before, updates, is_in_place)
    if outcome.written and not export.dry_run:
        outcome.notices += export.format.advice
    if is_in_place and not export.dry_run:
        seen = _seen_after(project, channel, before, updates)
        if outcome.written or not all(memory.is_current(*item) for item in seen.items()):
            found = {photo: among(before[photo].news, update.keywords) for photo, update in updates.items()}
            _remember_files(project, channel, seen, found, who)
    return outcome


def _destination(project: Project, export: FileExport) -> PhotoFiles:
    """The photos' files under the export's folder, which is refused if originals would be overwritten."""
    root = real_path(export.output, project.folder) if export.output else project.folder
    if export.format.copies_photos and root.is_relative_to(project.folder):
        raise AnnotatorError("Originals are never modified: name a folder for the copies, outside the photo folder.")
    if not project.folder.is_dir():
        raise AnnotatorError(f"Cannot find {project.folder}. If it is on another drive, connect that drive.")
    return PhotoFiles.of(project, root)


def _write(path: Path, rewrite: Rewrite, dry_run: bool, outcome: Outcome) -> None:
    try:
        old = load(path) if path.exists() else None
        new = rewrite(old)
        if new is None or new == old:
            outcome.unchanged += 1
            return
        if not dry_run:
            write_file(path, new)
        outcome.written.append(str(path))
    except AnnotatorError as error:
        outcome.problems.append(f"{path} was left alone. {error}")
        if isinstance(error.__cause__, OSError):
            outcome.failed += 1


def _changed_files(project: Project, files: PhotoFiles, photos: Iterable[int]) -> dict[int, str]:
    """By photo, a file that is not as it was indexed. Another photo may have taken its name."""
    known = project.catalogue.files()

    def is_as_indexed(path: str) -> bool:
        with contextlib.suppress(OSError):
            status = (project.folder / path).stat()
            return status.st_size == known[path].size and status.st_mtime_ns == known[path].modified
        return False

    return {photo: path for photo in photos for path in files.paths[photo] if not is_as_indexed(path)}


def _look(keywords: ProjectKeywords, memory: Memory, channel: Channel, report: Report) -> dict[int, Before]:
    """The files of each photo that has a label or keywords, or has had any."""
    files = PhotoFiles.of(keywords.project)
    guessed = keywords.project.history.last_seen(Channel.MODEL)
    photos = [
        photo
        for photo in sorted(files.paths)
        if photo in keywords.ledger.photos or photo in keywords.automatic or photo in guessed or memory.seen(photo)
    ]
    before = {}
    for done, photo in enumerate(photos):
        report(done, len(photos))
        found = _read(files, channel, photo)
        changes = memory.changes(photo, found) if found else Changes()
        found = found or FileKeywords(())
        guesses = (*found.from_model, *guessed.get(photo, ()))
        before[photo] = Before(memory.seen(photo) or Seen(), found, changes, guesses)
    return before


def _read(files: PhotoFiles, channel: Channel, photo: int) -> FileKeywords | None:
    try:
        return CHANNELS[channel].read(files, photo)
    except AnnotatorError:
        return None  # writing the file reports it


def _notices(
    project: Project,
    ledger: Ledger,
    before: Mapping[int, Before],
    updates: Mapping[int, KeywordUpdate],
    is_in_place: bool,
) -> list[str]:
    """A sentence for each way in which the files and the project had drifted apart, with an example."""
    cases = {_REMOVED: {photo: state.removed_there(ledger, photo) for photo, state in before.items()}}
    if is_in_place:
        cases[_OVERWRITTEN] = {
            photo: among(updates[photo].written, state.changes.unread) for photo, state in before.items()
        }
        cases[_HIDDEN] = {photo: among(state.found.inside, updates[photo].removed) for photo, state in before.items()}
    notices = []
    for sentence, names in cases.items():
        if photos := [photo for photo in names if names[photo]]:
            example = f"{names[photos[0]][0]!r} in {project.catalogue.path(photos[0])}"
            notices.append(f"{sentence} This concerns {counted(len(photos), 'photo')}, such as {example}.")
    return notices


def _remember_guesses(project: Project, updates: dict[int, KeywordUpdate], who: str) -> None:
    """Note the model's keywords, so that an import does not take them for a person's."""
    guessed_before = project.history.last_seen(Channel.MODEL)
    extended = {}
    for photo, update in updates.items():
        known = set(guessed_before.get(photo, ()))
        if not known.issuperset(update.from_model):
            extended[photo] = known.union(update.from_model)
    if extended:
        with project.history.change(ActionKind.EXPORT, who) as change:
            change.note_seen(Channel.MODEL, extended)


def _seen_after(
    project: Project, channel: Channel, before: Mapping[int, Before], updates: Mapping[int, KeywordUpdate]
) -> dict[int, Seen]:
    files = PhotoFiles.of(project)
    seen = {}
    for photo, update in updates.items():
        after = _read(files, channel, photo)
        if after and not after.problems:
            seen[photo] = before[photo].seen_after(update, after)
    return seen


def _remember_files(
    project: Project, channel: Channel, seen: Mapping[int, Seen], found: Mapping[int, Names], who: str
) -> None:
    """Note what the files hold, and which keywords were `found` there first. A read-only project notes nothing."""
    with contextlib.suppress(ProjectError), project.history.change(ActionKind.EXPORT, who) as change:
        for each, names in rows(channel, seen).items():
            change.note_seen(each, names)
        change.note_seen(Channel.FOUND, {photo: names for photo, names in found.items() if names})
