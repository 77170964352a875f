"""Answers given outside the rounds: in the Gallery or a review. Each is one action, undone as a whole."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotator.errors import AnnotatorError
from annotator.keywords import distinct
from annotator.people import Person
from annotator.project import Project
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.rebasing import rebased
from annotator.project.screen import Screen
from annotator.request_fields import ClientId, PhotoId, PhotoIds, Version
from annotator.workflow.gallery.outcome import NOTHING_LEFT, EditOutcome, outcome_of
from annotator.workflow.history.corrections import as_changes
from annotator.workflow.vocabulary.classes import admit_typed_class, noun_of, require_one_each
from annotator.workflow.vocabulary.naming import Names


@dataclass(frozen=True)
class Edit:
    """The same keywords for some photos: as their whole label, as a yes, or as a no."""

    id: ClientId
    """Made by the browser, so that a resend is harmless."""
    reason: Literal[Reason.GALLERY, Reason.REVIEW]
    keywords: list[str]
    complete: PhotoIds = field(default_factory=list)
    yes: PhotoIds = field(default_factory=list)
    no: PhotoIds = field(default_factory=list)
    clear: PhotoIds = field(default_factory=list)
    """The photos to make unlabelled again."""
    guesses: list[tuple[PhotoId, list[str]]] = field(default_factory=list)
    """For photos in `yes`, the guesses that were on screen. Each is accepted for its own photo."""
    base: Version | None = None
    """The version of the answers that were on screen."""
    bases: list[tuple[PhotoId, Version]] = field(default_factory=list)
    """The photos that were shown at another version than `base`, since a grid is fetched as it is scrolled."""

    def __post_init__(self) -> None:
        lists = [set(photos) for photos in self.by_kind().values()]
        if not any(lists):
            raise ValueError("one of complete, yes, no and clear must name a photo")
        if sum(map(len, lists)) > len(set.union(*lists)):
            raise ValueError("a photo may stand in only one of complete, yes, no and clear")
        if self.guesses and (self.keywords or set(self.yes) != dict(self.guesses).keys()):
            raise ValueError("guesses must name the photos in yes, and take the place of keywords")

    def by_kind(self) -> dict[EntryKind, list[int]]:
        return {
            EntryKind.COMPLETE: self.complete,
            EntryKind.YES: self.yes,
            EntryKind.NO: self.no,
            EntryKind.CLEAR: self.clear,
        }


def store(project: Project, who: Person, edit: Edit) -> EditOutcome:
    """Put an edit on disk. One that was stored before changes nothing."""
    with project.database.transaction():
        if stored := project.history.find(edit.id):
            return EditOutcome(stored.summary)
        for kind, photos in edit.by_kind().items():
            require_photos(project, f"edit.{kind}", photos)
        ledger = project.history.ledger()
        resolve = Names(ledger).resolve
        writes = []
        for version, given in _entries_by_base(edit).items():
            screen = Screen(ledger, version, resolve)
            writes.append((_read(ledger, screen, given), screen.base(version)))
        if not any(entries for entries, _ in writes):
            raise AnnotatorError(f"{NOTHING_LEFT}. Search again.")
        with project.history.change(ActionKind.EDIT, who, uid=edit.id) as change:
            named = (entry.keywords for entries, _ in writes for entry in entries)
            admit_typed_class(change, frozenset().union(*named))
            fitted = []
            for entries, base in writes:
                labels = [entry for entry in entries if entry.kind == EntryKind.COMPLETE]
                for label in rebased(ledger, labels, base, who):
                    change.answer(as_changes(ledger, label) if label.reason == Reason.GALLERY else [label], base)
                    fitted.append(label)
                fitted += change.answer([entry for entry in entries if entry.kind != EntryKind.COMPLETE], base)
            outcome = outcome_of(project, change.ledger, fitted)
            change.summarise(outcome.summary)
    return outcome


def require_photos(project: Project, field_name: str, photos: Sequence[int]) -> None:
    """Refuse a request whose field names a photo that the project does not have."""
    if unknown := project.catalogue.unknown(photos):
        raise AnnotatorError(f"{field_name}: there is no photo with the id {unknown[0]}.")


def _read(ledger: Ledger, screen: Screen, given: list[Entry]) -> list[Entry]:
    """The entries that still say something, by today's names. Only a yes or a label can make a new keyword."""
    has_yes = any(entry.kind == EntryKind.YES for entry in given)
    entries = []
    for entry in map(screen.read, given):
        if entry.kind == EntryKind.NO and not has_yes:
            for unknown in sorted(entry.keywords - ledger.counts.keys()):
                raise AnnotatorError(f"There is no {noun_of(ledger)} called {unknown!r}.")
        elif entry.kind != EntryKind.NO and not entry.guessed:
            require_one_each(ledger.groups, entry.keywords)
        if entry.keywords or entry.kind in (EntryKind.COMPLETE, EntryKind.CLEAR):
            entries.append(entry)
    return entries


def _entries_by_base(edit: Edit) -> dict[int | None, list[Entry]]:
    """The entries with the names that were on screen."""
    keywords = frozenset(distinct(edit.keywords))
    if not keywords and not edit.guesses and (edit.yes or edit.no):
        raise AnnotatorError("Type a keyword first.")
    bases = dict(edit.bases)
    guesses = dict(edit.guesses)
    entries = defaultdict(list)
    for kind, photos in edit.by_kind().items():
        named = frozenset() if kind == EntryKind.CLEAR else keywords
        for photo in dict.fromkeys(photos):
            guessed = frozenset(guesses.get(photo, ()))
            entry = Entry(photo, kind, named | guessed, reason=edit.reason, guessed=guessed)
            entries[bases.get(photo, edit.base)].append(entry)
    return entries
