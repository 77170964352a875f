"""Write keywords where photo programs look for them: sidecars, caption files, and copies of the photos."""

import contextlib
import time
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from posixpath import dirname

from annotator.errors import AnnotatorError
from annotator.file_names import real_path
from annotator.files import remove_drafts
from annotator.outputs import is_a_projects_own
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, Channel
from annotator.workflow.indexing.as_indexed import changed_paths
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.exporting.drift import drift_of, notices
from annotator.workflow.transfer.exporting.exports import ExportOutcome, ProjectKeywords
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate, PhotoFileFormat
from annotator.workflow.transfer.exporting.up_to_date import Settled
from annotator.workflow.transfer.exporting.updates import Before, in_branch
from annotator.workflow.transfer.exporting.writing import write_all
from annotator.workflow.transfer.importing.file_import import CHANNELS
from annotator.workflow.transfer.last_seen import Memory, rows
from annotator.workflow.transfer.merging import Changes, Names, Seen, among, without
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import FileKeywords, PhotoFiles
from annotator.workflow.transfer.side_files import Note, SideFiles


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


def export_files(keywords: ProjectKeywords, export: FileExport, who: str, report: Report = quietly) -> ExportOutcome:
    """Write each file whole or not at all. One that cannot be written is reported, and stops nothing."""
    files = _destination(keywords.project, export)
    photos = _concerned(keywords, export.format.channel, files)
    settled = Settled(keywords, export.format, (export.sidecar_name, export.branch), files, photos)
    outcome = ExportOutcome(unchanged=sum(settled.file_counts.values()))
    guesses = set().union(*(keywords.automatic.get(photo, ()) for photo in settled.file_counts))
    names = set(in_branch(guesses, export.branch)).union(*map(keywords.ledger.keywords_of, settled.file_counts))
    if others := [photo for photo in photos if photo not in settled.file_counts]:
        names |= _Run(keywords, export, files, who, report, outcome).export(others, settled)
    outcome.problems += filter(None, map(export.format.caveat, sorted(names)))
    if outcome.written and not export.dry_run:
        outcome.notices += export.format.advice
    return outcome


@dataclass(frozen=True)
class _Run:
    """The export of the photos whose files have to be read. It adds what it does to `outcome`."""

    keywords: ProjectKeywords
    request: FileExport
    files: PhotoFiles
    who: str
    report: Report
    outcome: ExportOutcome

    def export(self, photos: list[int], settled: Settled) -> set[str]:
        """Bring these photos' files up to date, and return the keywords that they are to hold."""
        began = time.time()
        project = self.keywords.project
        ledger = self.keywords.ledger
        memory = Memory(project, ledger, self.request.format.channel)
        before = self._look(photos, memory)
        updates = self._updates(before)
        plain = {photo: 0 for photo in photos if photo not in updates and not before[photo].found.keywords}
        notes = {photo: Note(before[photo].found.beside) for photo in photos if photo not in updates}
        for photo, path in _changed_files(project, self.files, photos).items():
            notes.pop(photo, None)
            if updates.pop(photo, None):
                self.outcome.problems.append(
                    f"{path} has moved or changed, and was left out. Look for new photos, then try again."
                )
        naming = self.request.sidecar_name
        rewrites = {photo: self.request.format.rewrites(self.files, photo, updates[photo], naming) for photo in updates}
        if not self.request.dry_run:  # first, so that a stop cannot leave our writing looking like a person's
            _remember_guesses(project, updates, self.who)
            if self.files.is_in_place:
                notes |= {photo: before[photo].note_while_writing(updates[photo], rewrites[photo]) for photo in updates}
                people = memory.people_left_behind({photo: before[photo].found for photo in notes})
                _remember(project, {**memory.side_files.rows(notes), Channel.PEOPLE: people}, self.who)
        file_counts = write_all(self.files.root, rewrites, self.request.dry_run, self.outcome, self.report)
        is_in_place = self.files.is_in_place
        drifts = {photo: drift_of(ledger, photo, before[photo], updates[photo], is_in_place) for photo in updates}
        self.outcome.notices += notices(project, drifts)
        if not self.request.dry_run:
            written = self.files.under(self.files.root)
            settled.note_files(written, updates)
            held = {photo: before[photo].found for photo in updates}
            if is_in_place:
                held = self._read_back(written, before, updates, memory, file_counts)
            for photo in file_counts.keys() & held.keys():
                if not drifts[photo] and _is_plain(before[photo], updates[photo], held[photo]):
                    plain[photo] = file_counts[photo]
            settled.store(plain)
            for folder in {dirname(path) for photo in photos for path in self.files.paths[photo]}:
                remove_drafts(self.files.root / folder, began)
        return {name for update in updates.values() for name in update.written}

    def _look(self, photos: list[int], memory: Memory) -> dict[int, Before]:
        """The files beside each photo."""
        files = self.files if self.files.is_in_place else self.files.under(self.files.folder)
        guessed = self.keywords.project.history.last_seen(Channel.MODEL)
        if self.request.format.channel == Channel.METADATA:
            files.read_ahead(photos, self.report)
        before = {}
        for done, photo in enumerate(photos):
            self.report(done, len(photos))
            found = _read(files, self.request.format.channel, photo)
            changes = memory.changes(photo, found) if found else Changes()
            found = found or FileKeywords(())
            guesses = (*found.from_model, *guessed.get(photo, ()))
            before[photo] = Before(memory.seen(photo) or Seen(), found, changes, guesses, memory.unsure(photo, found))
        return before

    def _updates(self, before: Mapping[int, Before]) -> dict[int, KeywordUpdate]:
        """What to write, for the photos that have anything."""
        ledger = self.keywords.ledger
        former_names = cache(ledger.vocabulary.former_names)
        updates = {}
        for photo, state in before.items():
            guesses = self.keywords.automatic.get(photo, ())
            update = state.update(ledger, photo, guesses, self.request.branch, former_names)
            if update.written or update.removed or ledger.is_complete(photo):
                updates[photo] = update
        return updates

    def _read_back(
        self,
        files: PhotoFiles,
        before: Mapping[int, Before],
        updates: Mapping[int, KeywordUpdate],
        memory: Memory,
        whole: Container[int],
    ) -> dict[int, FileKeywords]:
        """What the readable files hold now. The project remembers it for the next merge.

        The files of the photos in `whole` were all written, so nothing about them is unsure any more.
        """
        channel = self.request.format.channel
        held = {}
        for photo in updates:
            after = _read(files, channel, photo)
            if after and not after.problems:
                held[photo] = after
        seen = {photo: before[photo].seen_after(updates[photo], after) for photo, after in held.items()}
        project = self.keywords.project
        notes = {photo: Note(held[photo].beside if photo in held else {}) for photo in updates if photo in whole}
        stored = SideFiles(project, channel).rows(notes)
        if self.outcome.written or not all(memory.is_current(*item) for item in seen.items()):
            found = {photo: among(before[photo].news, update.keywords) for photo, update in updates.items()}
            stored |= rows(channel, seen)
            stored[Channel.FOUND] = {photo: names for photo, names in found.items() if names}
        _remember(project, stored, self.who)
        return held


def _concerned(keywords: ProjectKeywords, channel: Channel, files: PhotoFiles) -> list[int]:
    """The photos that have a label or keywords, or have had any."""
    history = keywords.project.history
    known = {
        *keywords.ledger.photos,
        *keywords.automatic,
        *history.last_seen(Channel.MODEL),
        *history.last_seen(channel),
    }
    return sorted(known & files.paths.keys())


def _is_plain(before: Before, update: KeywordUpdate, held: FileKeywords) -> bool:
    """Whether a photo's files hold nothing of other programs' that a later export would have to weigh again."""
    has_lost = before.changes.removed or before.changes.unread
    return not (has_lost or held.problems or without(held.keywords, update.written))


def _destination(project: Project, export: FileExport) -> PhotoFiles:
    """The photos' files under the export's folder, which is refused if originals would be overwritten."""
    root = real_path(export.output, project.folder) if export.output else project.folder
    if export.format.copies_photos and root.is_relative_to(project.folder):
        raise AnnotatorError("Originals are never modified: name a folder for the copies, outside the photo folder.")
    if root != project.folder and is_a_projects_own(root, project.directory):
        raise AnnotatorError(f"{export.output} is a project's own folder. Choose another.")
    if export.output and root.exists() and not root.is_dir():
        raise AnnotatorError(f"{export.output} is no folder. This format writes a file for each photo, so name one.")
    if not project.folder.is_dir():
        raise AnnotatorError(f"Cannot find {project.folder}. If it is on another drive, connect that drive.")
    return PhotoFiles.of(project, root)


def _changed_files(project: Project, files: PhotoFiles, photos: Iterable[int]) -> dict[int, str]:
    """By photo, a file that is not as it was indexed. Another photo may have taken its name."""
    changed = changed_paths(project)
    return {photo: path for photo in photos for path in files.paths[photo] if path in changed}


def _read(files: PhotoFiles, channel: Channel, photo: int) -> FileKeywords | None:
    try:
        return CHANNELS[channel].read(files, photo)
    except AnnotatorError:
        return None  # writing the file reports it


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


def _remember(project: Project, stored: Mapping[Channel, Mapping[int, Names]], who: str) -> None:
    """Note what the files hold. A read-only project notes nothing."""
    if any(stored.values()):
        with contextlib.suppress(ProjectError), project.history.change(ActionKind.EXPORT, who) as change:
            for channel, names in stored.items():
                change.note_seen(channel, names)
