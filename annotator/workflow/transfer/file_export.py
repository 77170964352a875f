"""Write keywords where photo programs look for them: sidecars, caption files, and copies of the photos."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.formats.reading import load
from annotator.formats.record import keys
from annotator.keywords import key
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.learning.predictions import Automatic
from annotator.workflow.transfer.export_formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.exporting import Outcome, ProjectKeywords
from annotator.workflow.transfer.file_import import CHANNELS
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


@dataclass(frozen=True)
class FileExport:
    """A request to write files for each photo."""

    format: PhotoFileFormat
    output: Path | None = None
    """By default the photo folder."""
    sidecar_name: SidecarName | None = None
    """By default that of the sidecar that exists, or else the full one."""
    dry_run: bool = False


def export_files(keywords: ProjectKeywords, export: FileExport, who: str, report: Report = quietly) -> Outcome:
    """Write each file whole or not at all. One that cannot be written is reported, and stops nothing."""
    project = keywords.project
    channel = export.format.channel
    files = _destination(project, export)
    automatic = _without_peoples_keywords(project, keywords.automatic, channel)
    updates = _updates(project, keywords.ledger, automatic, channel)
    updates = {photo: update for photo, update in updates.items() if photo in files.paths}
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
    if outcome.written and not export.dry_run and files.root == project.folder:
        with contextlib.suppress(ProjectError):  # a read-only project imports nothing either
            _remember_files(project, channel, updates, who)
    return outcome


def _destination(project: Project, export: FileExport) -> PhotoFiles:
    """The photos' files under the export's folder, which is refused if originals would be overwritten."""
    root = export.output.resolve() if export.output else project.folder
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


def _without_peoples_keywords(project: Project, automatic: Automatic, channel: Channel) -> Automatic:
    """The guesses that no person has put in the files. The rest stay theirs, whatever the model says later."""
    if not automatic:
        return automatic
    files = PhotoFiles.of(project)
    guessed_before = project.history.last_seen(Channel.MODEL)
    kept = dict(automatic)
    for photo, guesses in automatic.items():
        if not guesses or photo not in files.paths:
            continue
        with contextlib.suppress(AnnotatorError):  # writing the file reports it
            if found := CHANNELS[channel].read(files, photo):
                theirs = keys(found.keywords) - keys(found.from_model, guessed_before.get(photo, ()))
                kept[photo] = {name: chance for name, chance in guesses.items() if key(name) not in theirs}
    return kept


def _updates(project: Project, ledger: Ledger, automatic: Automatic, channel: Channel) -> dict[int, KeywordUpdate]:
    """An update for each photo that has a label or keywords, or has had any."""
    guessed_before = project.history.last_seen(Channel.MODEL)
    ever_had = defaultdict[int, set[str]](set)
    for entry in ledger.entries:
        if entry.kind.is_answer:
            ever_had[entry.photo] |= entry.keywords
    for seen in (project.history.last_seen(channel), guessed_before):
        for photo, names in seen.items():
            ever_had[photo].update(names)
    former_names = cache(ledger.vocabulary.former_names)
    updates = {}
    for photo in sorted({*ledger.labels, *ledger.partial, *automatic, *guessed_before}):
        by_people = sorted(ledger.keywords_of(photo))
        guesses = list(automatic.get(photo, ()))
        if by_people or guesses or ever_had[photo] or ledger.is_complete(photo):
            under_any_name = ever_had[photo].union(*map(former_names, ever_had[photo]))
            updates[photo] = KeywordUpdate(by_people, guesses, removed=under_any_name - {*by_people, *guesses})
    return updates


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


def _remember_files(project: Project, channel: Channel, updates: dict[int, KeywordUpdate], who: str) -> None:
    """Note which of the keywords that we know of the files hold. Others in the files are still news to an import."""
    files = PhotoFiles.of(project)
    seen = {}
    for photo, update in updates.items():
        with contextlib.suppress(AnnotatorError):
            ours = keys(update.written, update.removed)
            if found := CHANNELS[channel].read(files, photo):
                seen[photo] = [name for name in found.keywords if key(name) in ours]
    with project.history.change(ActionKind.EXPORT, who) as change:
        change.note_seen(channel, seen)
