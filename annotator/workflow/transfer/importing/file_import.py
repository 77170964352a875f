"""Plan an import of the keywords that lie with the photos.

Other programs edit those too, so it is a three-way merge: only what has changed in the files since we last read or
wrote them changes a label.
"""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.arrays import fixed_rng
from annotator.errors import AnnotatorError, member
from annotator.formats.record import Record, keys, keywords_used
from annotator.images.exclusions import Exclusions
from annotator.images.find import find_photos
from annotator.keywords import distinct
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.project.ledger import Ledger
from annotator.sources import Source
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.importing.face_names import NameReader, People, read_people
from annotator.workflow.transfer.importing.list_import import plan_keywords
from annotator.workflow.transfer.importing.place_import import place_of, position_of
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.last_seen import Memory, lost_keywords, rows
from annotator.workflow.transfer.merging import Changes, Names, Seen, among, compare, without
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import FileKeywords, PhotoFiles
from annotator.workflow.transfer.side_files import Note

_PROBED = 300


@dataclass(frozen=True)
class ChannelReader:
    """How one kind of file beside the photos is read."""

    origin: str
    """Completes "Imported from …"."""
    read: Callable[[PhotoFiles, int], FileKeywords | None]
    takes_encoding: bool = False
    may_hold_guesses: bool = True


CHANNELS: dict[str, ChannelReader] = {
    Channel.METADATA.value: ChannelReader("the photos and their sidecars", PhotoFiles.metadata),
    Channel.CAPTIONS.value: ChannelReader("caption files", PhotoFiles.caption, takes_encoding=True),
    Channel.FOLDERS.value: ChannelReader("folder names", PhotoFiles.folder_names, may_hold_guesses=False),
    Channel.PLACES.value: ChannelReader("GPS positions", place_of, may_hold_guesses=False),
}


def plan_photo_files(
    project: Project,
    ledger: Ledger,
    files: PhotoFiles,
    channel: Channel,
    role: Role,
    report: Report = quietly,
    complete: bool = False,
) -> Plan:
    """What importing the keywords in the photos' metadata, captions, folder names or positions would change.

    They are yeses and say nothing about other keywords, unless they are `complete`.
    """
    reader = member(CHANNELS, channel, "source")
    is_merge = role == Role.LABELS and not files.has_own_root
    memory = Memory(project, ledger, channel) if is_merge else None
    guessed = project.history.last_seen(Channel.MODEL) if reader.may_hold_guesses else {}
    if channel == Channel.METADATA:
        files.read_ahead(files.paths, report)
    in_files, problems = _read_all(files, reader, report)
    records = []
    to_remember = {}
    unchanged = 0
    notes = {photo: Note(found.beside, memory.unsure(photo, found)) for photo, found in in_files.items() if memory}
    for photo, found in in_files.items():
        seen = memory.seen(photo) if memory else None
        if seen is None and found.files and not found.keywords:
            continue  # metadata without keywords is no label
        changes = memory.changes(photo, found) if memory else compare(Seen(), found, ())
        guesses = (*found.from_model, *guessed.get(photo, ()))
        now_seen = _seen_after(seen or Seen(), found, changes, guesses)
        if memory and (seen is None or not memory.is_current(photo, now_seen)):
            to_remember[photo] = now_seen
        holds_guesses = bool(among(found.keywords, guesses))
        # Beside the model's keywords, or a label that is here already, a file is not the whole answer.
        is_label = complete and not holds_guesses and photo not in ledger.labels
        is_label = is_label and not (memory and notes[photo].unsure)
        is_label = is_label and (seen is None or bool(changes.news or ledger.keywords_of(photo)))
        if seen and keys(seen.keywords) == keys(now_seen.keywords) and not is_label:
            unchanged += 1
            continue
        unconfirmed = without(guesses, ledger.keywords_of(photo))
        dropped = without(lost_keywords(ledger, seen, changes), unconfirmed) if seen else ()
        record = Record(
            files.paths[photo][0], without(changes.news, guesses), partial=True, absent=dropped, channel=channel
        )
        if holds_guesses and not record.keywords and not record.absent:
            record = Record(record.image, source=Source.MODEL)
        elif is_label and role == Role.LABELS:
            kept = without(sorted(ledger.keywords_of(photo)), (ledger.find(name) or name for name in dropped))
            record = Record(record.image, (*kept, *record.keywords))
        records.append(record)
    people = People()
    if channel == Channel.METADATA and role != Role.REFERENCE:
        names_before = project.history.last_seen(Channel.PEOPLE) if is_merge else {}
        left_behind = memory.people_left_behind(in_files) if memory else {}
        people = read_people(ledger, files, records, names_before | left_behind, report)
        people.seen = left_behind | people.seen
        records += people.records
        problems += [problem for problem in people.problems if problem not in problems]
    if role == Role.VOCABULARY:
        plan = plan_keywords(ledger, reader.origin, keywords_used(records))
    else:
        plan = plan_records(project, ledger, reader.origin, records, role, complete)
    plan.problems += problems
    plan.unchanged += unchanged
    plan.assumed_encodings = files.assumed_encodings
    if memory:
        plan.seen = rows(channel, to_remember) | memory.side_files.rows(notes)
        plan.seen[Channel.PEOPLE] = people.seen
    return plan


def has_keywords(folder: Path, exclusions: Exclusions) -> bool:
    """Whether a sample of the photos has any, inside or in sidecars. It needs no index."""
    files, sample = _probed(folder, exclusions)
    people = NameReader(files)
    for photo in sample:
        with contextlib.suppress(AnnotatorError):
            found = files.metadata(photo)
            if set(found.keywords) - set(found.from_model):
                return True
            if people.names(photo):
                return True
    return False


def has_positions(folder: Path, exclusions: Exclusions) -> bool:
    """Whether a sample of the photos has any GPS position."""
    files, sample = _probed(folder, exclusions)
    return any(position_of(files, photo) for photo in sample)


def _probed(folder: Path, exclusions: Exclusions) -> tuple[PhotoFiles, list[int]]:
    paths = sorted(find_photos(folder, exclusions).files)
    files = PhotoFiles(folder, {path: number for number, path in enumerate(paths)})
    return files, fixed_rng().permutation(len(paths))[:_PROBED].tolist()


def _read_all(files: PhotoFiles, reader: ChannelReader, report: Report) -> tuple[dict[int, FileKeywords], list[str]]:
    """The keywords of each photo that has such files, and a sentence for each that cannot be read."""
    in_files = {}
    problems: list[str] = []
    for done, photo in enumerate(files.paths):
        report(done, len(files.paths))
        try:
            if found := reader.read(files, photo):
                in_files[photo] = replace(found, keywords=distinct(found.keywords))
                problems += found.problems
        except AnnotatorError as error:
            problems.append(str(error))
    return in_files, problems


def _seen_after(seen: Seen, found: FileKeywords, changes: Changes, guesses: Names) -> Seen:
    """What to remember once the changes are imported."""
    keywords = (*without(seen.keywords, changes.removed), *changes.news)
    files = {**seen.files, **found.files} if found.problems else found.files
    added = seen.added if files == seen.files else ()
    return Seen(keywords, files, added, removed=among(changes.removed, guesses), unread=changes.unread)
