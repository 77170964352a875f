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
from annotator.keywords import distinct, key
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.project.ledger import Ledger
from annotator.sources import Source
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.importing import Plan, plan_keywords, plan_records
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import FileKeywords, PhotoFiles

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
}


def plan_photo_files(
    project: Project, ledger: Ledger, files: PhotoFiles, channel: Channel, role: Role, report: Report = quietly
) -> Plan:
    """What importing the keywords in the photos' metadata, captions or folder names would change."""
    reader = member(CHANNELS, channel, "source")
    is_merge = role == Role.LABELS and not files.has_own_root
    seen_before = project.history.last_seen(channel) if is_merge else {}
    guessed = project.history.last_seen(Channel.MODEL) if reader.may_hold_guesses else {}
    in_files, problems = _read_all(files, reader, report)
    records = []
    changed = {}
    for photo, found in in_files.items():
        if photo in seen_before and keys(seen_before[photo]) == keys(found.keywords):
            continue
        changed[photo] = found.keywords
        guesses = keys(found.from_model, guessed.get(photo, ()))
        is_labelled = role == Role.LABELS and photo in ledger.labels
        records.append(_merged(files.paths[photo][0], found.keywords, guesses, seen_before.get(photo), is_labelled))
    if role == Role.VOCABULARY:
        plan = plan_keywords(ledger, reader.origin, keywords_used(records))
    else:
        plan = plan_records(project, ledger, reader.origin, records, role)
    plan.problems += problems
    plan.unchanged += len(in_files) - len(changed)
    plan.assumed_encodings = files.assumed_encodings
    if is_merge:
        plan.seen = {channel: changed}
    return plan


def has_keywords(folder: Path, exclusions: Exclusions) -> bool:
    """Whether a sample of the photos has any, inside or in sidecars. It needs no index."""
    paths = sorted(find_photos(folder, exclusions).files)
    files = PhotoFiles(folder, {path: number for number, path in enumerate(paths)})
    for photo in fixed_rng().permutation(len(paths))[:_PROBED].tolist():
        with contextlib.suppress(AnnotatorError):
            found = files.metadata(photo)
            if found and set(found.keywords) - set(found.from_model):
                return True
    return False


def _read_all(files: PhotoFiles, reader: ChannelReader, report: Report) -> tuple[dict[int, FileKeywords], list[str]]:
    """The keywords of each photo that has such files, and a sentence for each that cannot be read."""
    in_files = {}
    problems = []
    for done, photo in enumerate(files.paths):
        report(done, len(files.paths))
        try:
            if found := reader.read(files, photo):
                in_files[photo] = replace(found, keywords=distinct(found.keywords))
        except AnnotatorError as error:
            problems.append(str(error))
    return in_files, problems


def _merged(
    path: str, keywords: tuple[str, ...], guesses: set[str], before: tuple[str, ...] | None, is_labelled: bool
) -> Record:
    """What people have changed in a photo's files since they held `before`. `guesses` has the model's keys."""
    present = keys(keywords)
    not_news = keys(before or ()) | guesses
    added = tuple(name for name in keywords if key(name) not in not_news)
    dropped = tuple(name for name in before or () if key(name) not in present | guesses)
    holds_guesses = bool(present & guesses)
    if holds_guesses and not added and not dropped:
        return Record(path, source=Source.MODEL)
    # Beside the model's keywords, or a label that is here already, a file is not the whole answer.
    is_partial = holds_guesses or is_labelled or before is not None
    return Record(path, added, partial=is_partial, absent=dropped)
