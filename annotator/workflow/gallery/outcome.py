"""What an edit did, in numbers and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from annotator.project import Project
from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.wording import counted
from annotator.workflow.vocabulary.classes import is_one_group, noun_of

NOTHING_LEFT = "Nothing was saved, since the keyword has been merged or deleted meanwhile"


@dataclass(frozen=True)
class EditOutcome:
    summary: str
    changed: int = 0
    """The photos whose answers are not what they were."""
    waiting: int = 0
    """The photos for which an answer clashed with the one that stands, and waits in Review."""
    unchanged: int = 0
    """The other photos that were named."""


def outcome_of(project: Project, before: Ledger, entries: Sequence[Entry]) -> EditOutcome:
    """What entries do to a ledger, once they have been fitted to it."""
    changing = [entry for entry in entries if _changes(before, entry)]
    disputing = [entry for entry in entries if entry.disputes]
    touched = {entry.photo for entry in changing + disputing}
    if any(entry.settles(late) for entry in entries for late in before.conflicts.get(entry.photo, ())):
        summary = f"Settled {_photos_in_words(project, entries)}"
    elif changing:
        summary = _change_in_words(project, before, changing)
    elif disputing:
        summary = f"Disputed {_photos_in_words(project, disputing)}"
    elif entries[0].kind == EntryKind.CLEAR:
        summary = f"Left {_photos_in_words(project, entries)} unlabelled"
    else:
        summary = f"Confirmed {_photos_in_words(project, entries)}"
    return EditOutcome(summary, len(changing), len(disputing), len(entries) - len(touched))


def _changes(before: Ledger, entry: Entry) -> bool:
    photo = entry.photo
    if entry.kind == EntryKind.CLEAR:
        return photo in before.labels or photo in before.partial or photo in before.skipped
    if entry.kind == EntryKind.COMPLETE:
        return photo not in before.labels or bool((entry.keywords ^ before.labels[photo]) - entry.yields)
    if entry.kind == EntryKind.YES and _displaced(before, entry):
        return True
    return any(before.answer(photo, keyword) != entry.says(keyword) for keyword in entry.keywords - entry.yields)


def _displaced(before: Ledger, yes: Entry) -> frozenset[str]:
    """The photo's members of groups that a yes for another takes away."""
    return before.keywords_of(yes.photo) & before.groups.rivals(yes.keywords - yes.yields)


def _change_in_words(project: Project, before: Ledger, entries: Sequence[Entry]) -> str:
    first = entries[0]
    keywords = "; ".join(sorted(first.keywords - first.yields or first.keywords))
    photos = _photos_in_words(project, entries)
    kinds = [entry.kind for entry in entries]
    if first.reason == Reason.SWEEP:
        return f"Swept {keywords}: {kinds.count(EntryKind.YES)} yes and {kinds.count(EntryKind.NO)} no"
    if len(set(kinds)) > 1:
        return f"Edited {photos}"
    if first.kind == EntryKind.CLEAR:
        return f"Made {photos} unlabelled"
    if first.kind == EntryKind.COMPLETE:
        stored = "; ".join(sorted(before.with_label(first)))
        return f"Labelled {photos}: {stored or f'no {noun_of(before)} applies'}"
    if first.guessed:
        accepted = sum(len(entry.keywords - entry.yields) for entry in entries)
        return f"Accepted {counted(accepted, f'guessed {noun_of(before)}')} for {photos}"
    if first.kind == EntryKind.YES:
        displaced = "; ".join(sorted({name for entry in entries for name in _displaced(before, entry)}))
        if displaced:
            return f"Put {keywords} in place of {displaced} on {photos}"
        return f"Made {keywords} the class of {photos}" if is_one_group(before) else f"Added {keywords} to {photos}"
    all_had_it = all(entry.keywords & before.keywords_of(entry.photo) for entry in entries)
    return f"Removed {keywords} from {photos}" if all_had_it else f"Said no to {keywords} for {photos}"


def _photos_in_words(project: Project, entries: Sequence[Entry]) -> str:
    """The file name of a single photo, or else their number."""
    if len(entries) > 1:
        return counted(len(entries), "photo")
    return PurePosixPath(project.catalogue.path(entries[0].photo) or "a photo that is gone").name
