"""A person's latest answers on the Label page, read from the history: what Back shows, and what Undo takes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from annotator.project.entry_views import Entries
from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer
from annotator.sources import Source
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.rounds.cards import Card
from annotator.workflow.rounds.offering import since_cleared
from annotator.workflow.rounds.saving import AnswerKind, is_second_reading

_LATEST_PHOTOS = 30
_OUTSIDE_ROUNDS = (Reason.IMPORT, Reason.GALLERY, Reason.SWEEP, Reason.REVIEW, Reason.COPY, Reason.BURST)
_KINDS = {EntryKind.COMPLETE: AnswerKind.COMPLETE, EntryKind.SKIP: AnswerKind.SKIP}


@dataclass(frozen=True)
class Step:
    """An answer as it was given."""

    id: str
    photo: int
    kind: AnswerKind
    keywords: list[str]


@dataclass(frozen=True)
class CurrentLabel:
    """A labelled photo as it stands, and what a correction of it is to send."""

    photo: int
    keywords: list[str]
    base: int
    corrects: list[str]
    """What is on screen. `base` cannot tell that once a keyword's deletion or merge has been undone."""


@dataclass(frozen=True)
class Trail:
    steps: list[Step]
    """Those in force, oldest first."""
    labels: list[CurrentLabel]
    cards: list[Card]
    """Of the photos that the tab does not have yet."""


def trail(snapshot: Snapshot, cards_of: Callable[[list[Offer]], list[Card]], who: str, known: Sequence[int]) -> Trail:
    """A person's answers for their latest photos, and for those that a tab has in its trail already."""
    ledger = snapshot.ledger
    own = _own_entries(snapshot, who, known)
    entries = sorted((entry for entries in own.values() for entry in entries), key=attrgetter("moment"))
    lacking = [snapshot.offers.latest[photo] for photo in sorted(own.keys() - known)]
    return Trail(
        steps=[Step(entry.action, entry.photo, _KINDS[entry.kind], sorted(entry.keywords)) for entry in entries],
        labels=[_current_label(ledger, last) for *_, last in own.values() if last.kind == EntryKind.COMPLETE],
        cards=[replace(card, guessed=[]) for card in cards_of(lacking)],
    )


def _own_entries(snapshot: Snapshot, who: str, known: Sequence[int]) -> dict[int, list[Entry]]:
    """By photo, what a person gave on the Label page since it was last made unlabelled."""
    ledger = snapshot.ledger
    was_offered = snapshot.offers.has

    def is_own(entry: Entry) -> bool:
        is_their_answer = entry.who == who and entry.kind in _KINDS and entry.source == Source.HUMAN
        return is_their_answer and entry.photo in snapshot.collection.row and was_offered(entry.photo, entry.reason)

    latest: set[int] = set()
    for entry in filter(is_own, reversed(_from_label_page(ledger, who))):
        latest.add(entry.photo)
        if len(latest) == _LATEST_PHOTOS:
            break
    own: dict[int, list[Entry]] = {}
    for photo in latest.union(known):
        for entry in since_cleared(ledger, photo):
            if is_own(entry):
                own.setdefault(photo, []).append(entry)
            elif entry.reason == Reason.CORRECTION and entry.who == who and photo in own and photo in ledger.labels:
                own[photo] = _corrected(own[photo], entry)
    return own


def _corrected(steps: list[Entry], correction: Entry) -> list[Entry]:
    """The steps with a correction as the label that it gives. Its yeses and its noes are one step."""
    keywords = correction.keywords
    if correction.kind == EntryKind.YES:
        keywords = steps[-1].keywords | keywords
    elif correction.kind == EntryKind.NO:
        keywords = steps[-1].keywords - keywords
    earlier = [step for step in steps if step.action != correction.action]
    return [*earlier, correction._replace(kind=EntryKind.COMPLETE, keywords=keywords)]


def _from_label_page(ledger: Ledger, who: str) -> Entries:
    entries = ledger.entries.where("who", who).where("kind", *_KINDS).where("source", Source.HUMAN)
    return entries.where_not("reason", *_OUTSIDE_ROUNDS)


def _current_label(ledger: Ledger, last: Entry) -> CurrentLabel:
    """A second reader is shown their own label, and never the first reader's, until somebody changes the photo."""
    is_last_word = ledger.entries_of(last.photo)[-1].moment == last.moment
    if is_last_word and is_second_reading(ledger, last):
        own_label = sorted(last.keywords)
        return CurrentLabel(last.photo, own_label, base=0, corrects=own_label)
    label = sorted(ledger.labels[last.photo])
    return CurrentLabel(last.photo, label, base=ledger.version, corrects=label)
