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
from annotator.project.rebasing import Base
from annotator.request_fields import ClientId, PhotoId, PhotoIds, Version
from annotator.workflow.gallery.outcome import EditOutcome, outcome_of
from annotator.workflow.vocabulary.classes import require_one_each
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
        with project.history.change(ActionKind.EDIT, who, uid=edit.id) as change:
            fitted = []
            for version, entries in _entries_by_base(edit, _keywords(change.ledger, edit)).items():
                fitted += change.answer(entries, Base(version))
            outcome = outcome_of(project, change.ledger, fitted)
            change.summarise(outcome.summary)
    return outcome


def require_photos(project: Project, field_name: str, photos: Sequence[int]) -> None:
    """Refuse a request whose field names a photo that the project does not have."""
    if unknown := project.catalogue.unknown(photos):
        raise AnnotatorError(f"{field_name}: there is no photo with the id {unknown[0]}.")


def _keywords(ledger: Ledger, edit: Edit) -> frozenset[str]:
    """The keywords that an edit means. Only a yes or a label can make a new one."""
    names = Names(ledger)
    if edit.guesses:
        _require_guesses(ledger, edit)
        return frozenset()
    keywords = distinct(map(names.resolve, edit.keywords))
    if not keywords and (edit.yes or edit.no):
        raise AnnotatorError("Type a keyword first.")
    unknown = [keyword for keyword in keywords if not names.find(keyword)]
    if unknown and edit.no and not edit.yes:
        raise AnnotatorError(f"There is no keyword called {unknown[0]!r}.")
    if edit.yes or edit.complete:
        require_one_each(ledger.groups, set(keywords))
    return frozenset(keywords)


def _require_guesses(ledger: Ledger, edit: Edit) -> None:
    """Refuse a guess whose keyword was deleted after it was shown, which a yes would make anew."""
    for guess in {guess for _, shown in edit.guesses for guess in shown}:
        if ledger.vocabulary.find(guess, former_too=True) not in ledger.counts:
            raise AnnotatorError(f"There is no keyword called {guess!r} any more, so nothing was saved. Search again.")


def _entries_by_base(edit: Edit, keywords: frozenset[str]) -> dict[int | None, list[Entry]]:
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
