"""Follow files whose content has changed: answers belong to a picture, and not to its path."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from enum import Enum, auto

from annotator.images.decode import UnreadablePhoto
from annotator.images.fingerprint import likeness
from annotator.people import Person
from annotator.project import Project
from annotator.project.catalogue import File
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.replacements import Replacement
from annotator.workflow.indexing.dates import date_reader

SAME_FROM = 0.87
OTHER_BELOW = 0.6
"""Bounds on the likeness of two fingerprints. docs/reference/data.md has their error rates."""


class Match(Enum):
    """Whether a changed file shows the picture that it did."""

    SAME = auto()
    DOUBTFUL = auto()
    OTHER = auto()


def match_of(similarity: float) -> Match:
    """What a likeness of two fingerprints means."""
    if similarity >= SAME_FROM:
        return Match.SAME
    return Match.OTHER if similarity < OTHER_BELOW else Match.DOUBTFUL


def record_changed(
    project: Project, files: list[File], known: Mapping[str, File], fingerprints: Mapping[str, bytes]
) -> None:
    """Store the changed files, whose `fingerprints` are by content.

    An edit stays the same photo. An edited copy becomes a photo of its own, and starts with the answers that it had.
    """
    matches = _matches(project, files, known, fingerprints)
    edited = {path for path, match in matches.items() if match is Match.SAME}
    with project.database.transaction():
        ledger = project.history.ledger()
        inherited = []
        for path, (old, new) in project.catalogue.record(files, edited).items():
            if matches.get(path) is Match.DOUBTFUL:
                project.replacements.add(Replacement(old, new, path))
            elif path in edited and not has_answers(ledger, new):
                inherited += _taken_over(ledger, old, new)
        project.catalogue.keep_fingerprints(fingerprints)
        if inherited:
            with project.history.change(ActionKind.COPY, "", "Kept the answers of edited copies") as change:
                change.add(inherited)


def waiting(project: Project, ledger: Ledger) -> list[Replacement]:
    """The doubtful replacements that matter: the old photo has answers, and the new one has none."""
    return [
        replacement
        for replacement in project.replacements.undecided()
        if has_answers(ledger, replacement.old) and not has_answers(ledger, replacement.new)
    ]


def decide(project: Project, replacement: Replacement, is_same: bool, who: Person) -> None:
    """Store a verdict as one action, unless the question was settled meanwhile."""
    summary = f"{replacement.path} is {'the same' if is_same else 'another'} picture"
    with project.database.transaction():
        ledger = project.history.ledger()
        if replacement not in waiting(project, ledger):
            return
        with project.history.change(ActionKind.COPY, who, summary) as change:
            project.replacements.note_verdict(replacement, change.uid)
            if is_same:
                change.add(_taken_over(ledger, replacement.old, replacement.new))
                if not project.catalogue.path(replacement.old):  # or else one picture would count twice
                    change.add([Entry(replacement.old, EntryKind.CLEAR, reason=Reason.COPY)])


def has_answers(ledger: Ledger, photo: int) -> bool:
    return photo in ledger.labels or photo in ledger.partial


def _taken_over(ledger: Ledger, old: int, new: int) -> list[Entry]:
    """The entries that give one photo the answers of another. What is open stays open, and a tag stays a tag."""
    copy = Entry(new, keywords=ledger.keywords_of(old), source=ledger.source(old), reason=Reason.COPY)
    if old in ledger.labels:
        unanswered = ledger.open_keywords(old)
        return [copy._replace(scope=frozenset(ledger.counts) - unanswered if unanswered else None)]
    channel_of = {name: entry.channel for entry in ledger.entries_of(old) for name in entry.keywords}
    yeses = defaultdict(set)
    for name in sorted(copy.keywords):
        yeses[channel_of.get(name)].add(name)
    entries = [copy._replace(kind=EntryKind.YES, keywords=frozenset(yeses[each]), channel=each) for each in yeses]
    denied = frozenset(ledger.partial.get(old, {})) - copy.keywords
    return [*entries, copy._replace(kind=EntryKind.NO, keywords=denied)] if denied else entries


def _matches(
    project: Project, files: list[File], known: Mapping[str, File], fingerprints: Mapping[str, bytes]
) -> dict[str, Match]:
    """For each path whose content is another than before, whether its picture is too."""
    matches = {}
    dates = {photo.content: photo.taken for photo in project.catalogue.photos()}
    date_of = date_reader(project)
    for file in files:
        before = known[file.path]
        if not before.content or not file.content or before.content == file.content:
            continue
        if before.is_stand_in:
            matches[file.path] = Match.SAME
        elif old := project.catalogue.fingerprint(before.content):
            new = fingerprints[file.content]
            matches[file.path] = match_of(likeness(old, new))
            # All frames of a fixed camera look alike. Setting the clock right leaves the pixels as they were.
            looks_edited = matches[file.path] is Match.SAME and old != new
            if looks_edited and _has_another_date(date_of, file.path, dates.get(before.content)):
                matches[file.path] = Match.DOUBTFUL
        else:
            matches[file.path] = Match.DOUBTFUL
    return matches


def _has_another_date(date_of: Callable[[str], float | None], path: str, before: float | None) -> bool:
    with contextlib.suppress(UnreadablePhoto):
        return before is not None and date_of(path) not in (None, before)
    return False
