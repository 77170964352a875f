"""Answers given outside the rounds: in the Gallery, a sweep or a review. Each is one action, undone as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotator.errors import AnnotatorError
from annotator.keywords import distinct
from annotator.project import Project
from annotator.project.ledger import Entry


@dataclass(frozen=True)
class Edit:
    id: str
    """Made by the browser, so that a resend is harmless."""
    reason: Literal["gallery", "sweep", "review"]
    keywords: list[str]
    complete: list[int] = field(default_factory=list)
    """The photos that have these keywords and no other."""
    yes: list[int] = field(default_factory=list)
    no: list[int] = field(default_factory=list)


def store(project: Project, who: str, edit: Edit) -> None:
    keywords = frozenset(distinct(edit.keywords))
    if not keywords and (edit.yes or edit.no):
        raise AnnotatorError("Type a keyword first.")
    with project.database.transaction():
        if project.history.find(edit.id):
            return
        known = project.history.ledger().vocabulary
        if edit.no and not edit.yes and (unknown := [name for name in keywords if not known.find(name)]):
            raise AnnotatorError(f"There is no keyword called {unknown[0]!r}.")
        photos: dict[str, Sequence[int]] = {"complete": edit.complete, "yes": edit.yes, "no": edit.no}
        with project.history.change("gallery", who, uid=edit.id) as change:
            change.add(Entry(photo, kind, keywords, reason=edit.reason) for kind in photos for photo in photos[kind])


def take_back(project: Project, who: str, target: str, uid: str | None = None) -> None:
    """People undo their own answers only."""
    action = project.history.find(target)
    if action and action.kind in ("label", "gallery") and action.who == who:
        project.history.undo(target, who, uid)
