"""Answers given outside the rounds: in the Gallery, a sweep or a review. Each is one action, undone as a whole."""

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
from annotator.workflow.labelling.fields import ClientId, PhotoIds, Version


@dataclass(frozen=True)
class Edit:
    """The same keywords for some photos: as their whole label, as a yes, or as a no."""

    id: ClientId
    """Made by the browser, so that a resend is harmless."""
    reason: Literal[Reason.GALLERY, Reason.SWEEP, Reason.REVIEW]
    keywords: list[str]
    complete: PhotoIds = field(default_factory=list)
    yes: PhotoIds = field(default_factory=list)
    no: PhotoIds = field(default_factory=list)
    clear: PhotoIds = field(default_factory=list)
    """The photos to make unlabelled again."""
    base: Version | None = None
    """The version of the answers that were on screen."""

    def __post_init__(self) -> None:
        lists = [set(photos) for photos in self.by_kind().values()]
        if not any(lists):
            raise ValueError("one of complete, yes, no and clear must name a photo")
        if sum(map(len, lists)) > len(set.union(*lists)):
            raise ValueError("a photo may stand in only one of complete, yes, no and clear")

    def by_kind(self) -> dict[EntryKind, list[int]]:
        return {
            EntryKind.COMPLETE: self.complete,
            EntryKind.YES: self.yes,
            EntryKind.NO: self.no,
            EntryKind.CLEAR: self.clear,
        }


def store(project: Project, who: Person, edit: Edit) -> None:
    """Put an edit on disk. One that was stored before changes nothing."""
    keywords = frozenset(distinct(edit.keywords))
    if not keywords and (edit.yes or edit.no):
        raise AnnotatorError("Type a keyword first.")
    with project.database.transaction():
        if project.history.find(edit.id):
            return
        with project.history.change(ActionKind.EDIT, who, uid=edit.id) as change:
            if edit.no and not edit.yes:
                _require_keywords(change.ledger, keywords)
            for kind, photos in edit.by_kind().items():
                require_photos(project, f"edit.{kind}", photos)
                change.answer((Entry(photo, kind, keywords, reason=edit.reason) for photo in photos), Base(edit.base))


def take_back(project: Project, who: Person, target: str, uid: str | None = None) -> None:
    """Undo an answer or an edit. People undo their own only."""
    action = project.history.find(target)
    if action and action.kind in (ActionKind.LABEL, ActionKind.EDIT) and action.who == who.name:
        project.history.undo(target, who, uid)


def require_photos(project: Project, field_name: str, photos: Sequence[int]) -> None:
    """Refuse a request whose field names a photo that the project does not have."""
    if unknown := project.catalogue.unknown(photos):
        raise AnnotatorError(f"{field_name}: there is no photo with the id {unknown[0]}.")


def _require_keywords(ledger: Ledger, keywords: frozenset[str]) -> None:
    for keyword in sorted(keywords):
        if not ledger.vocabulary.find(keyword):
            raise AnnotatorError(f"There is no keyword called {keyword!r}.")
