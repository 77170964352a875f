"""Fit a write to answers that have changed since its author saw them, or that its author may not change."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.errors import AnnotatorError
from annotator.people import Person
from annotator.project.entries import Entry
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Ledger
from annotator.project.photo_answers import PhotoAnswers


@dataclass(frozen=True)
class Base:
    """What the author of a write had on screen."""

    version: int | None = None
    """Of the ledger. None is the latest, and 0 is for somebody who was shown no answers at all."""
    label: frozenset[str] | None = None
    """Their own label, where they gave one after that version and are now correcting it."""
    unseen: frozenset[str] = frozenset()
    """The keywords that they were not shown, so that leaving one out of a label changes no answer."""


def rebased(ledger: Ledger, entries: Sequence[Entry], base: Base, author: Person) -> list[Entry]:
    """The entries as they are to be stored: each says on which keywords it yields, and which of those it disputes."""
    version = ledger.version if base.version is None else min(base.version, ledger.version)
    timeline = ledger.timeline
    nothing = PhotoAnswers()

    def was_seen(entry: Entry) -> bool:
        return timeline.was_in_force(entry.moment, version)

    def is_owners(entry: Entry) -> bool:
        return not entry.by_guest and entry.moment not in timeline.undone

    fitted = []
    for entry in entries:
        photo = entry.photo
        seen = ledger.photos.get(photo, nothing)
        owners = nothing
        if photo in ledger.photos and version < ledger.version:
            seen = ledger.tally.added_up(photo, was_seen)
        if photo in ledger.photos and not author.is_owner:
            owners = ledger.tally.added_up(photo, is_owners)
        is_frozen = not author.is_owner and photo in ledger.conflicts
        sides = _Sides(ledger, version, seen, base.label, base.unseen, owners, is_frozen)
        fitted.append(sides.fit(entry)._replace(base=version))
    return fitted


@dataclass(frozen=True)
class _Sides:
    """One photo's answers: as they stand, as the author saw them, and as the owner gave them."""

    ledger: Ledger
    version: int
    """The one that the author saw."""
    seen: PhotoAnswers
    own_label: frozenset[str] | None
    unseen: frozenset[str]
    owners: PhotoAnswers
    is_frozen: bool
    """Whether the author is a guest and the photo has a conflict, which only the owner may end."""

    def fit(self, entry: Entry) -> Entry:
        if entry.kind == EntryKind.CLEAR:
            self._check_clearing(entry.photo)
        if not entry.kind.is_answer:
            return entry
        yields = set()
        disputes = set()
        for keyword in self._would_change(entry):
            stands = not entry.says(keyword)
            if self._seen_answer(entry, keyword) == entry.says(keyword):
                yields.add(keyword)  # the author left it as it was, and somebody else has changed it since
            elif self._seen_answer(entry, keyword) != stands or self._is_protected(entry.photo, keyword, stands):
                yields.add(keyword)
                disputes.add(keyword)
        return entry._replace(yields=frozenset(yields), disputes=frozenset(disputes))

    @property
    def _saw_a_label(self) -> bool:
        return self.own_label is not None or bool(self.seen.labels)

    def _would_change(self, entry: Entry) -> set[str]:
        """The keywords on which an entry contradicts what stands, or that a guest adds to the owner's label."""
        has = self.ledger.keywords_of(entry.photo)
        is_label = entry.kind == EntryKind.COMPLETE
        if is_label and entry.photo in self.ledger.labels and not self._saw_a_label:
            return set(entry.keywords ^ has)  # two labels, each given without the other: every difference counts
        candidates = entry.keywords | has if is_label else entry.keywords
        opposed = {name for name in candidates if self.ledger.answer(entry.photo, name) is (not entry.says(name))}
        return opposed | (entry.additions - has if self.owners.labels else set())

    def _seen_answer(self, entry: Entry, keyword: str) -> bool | None:
        if entry.kind == EntryKind.COMPLETE and keyword in self.unseen - entry.keywords:
            return False if self._saw_a_label else None
        if self.own_label is not None:
            return keyword in self.own_label
        answer = self.seen.answer(keyword, self.ledger.vocabulary)
        is_left_unticked = entry.kind == EntryKind.COMPLETE and self._saw_a_label and keyword not in entry.keywords
        return False if answer is None and is_left_unticked else answer

    def _is_protected(self, photo: int, keyword: str, stands: bool) -> bool:
        is_beyond_their_label = bool(self.owners.labels) and self.ledger.answer(photo, keyword) is None
        return self.is_frozen or is_beyond_their_label or self.owners.answer(keyword, self.ledger.vocabulary) == stands

    def _check_clearing(self, photo: int) -> None:
        if self.owners.labels or self.owners.yes or self.owners.no:
            raise AnnotatorError("The owner has answered this photo, so only the owner can make it unlabelled.")
        if self.is_frozen:
            raise AnnotatorError("This photo waits for the owner in Review, so only the owner can make it unlabelled.")
        answers = (entry for entry in self.ledger.entries_of(photo) if entry.kind.is_answer)
        if not all(self.ledger.timeline.was_in_force(entry.moment, self.version) for entry in answers):
            raise AnnotatorError("A photo's answers have changed since you saw them, so nothing was removed.")
