"""Store the answers of the Label page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import assert_never

from annotator.errors import AnnotatorError
from annotator.keywords import distinct
from annotator.people import Person
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer
from annotator.project.rebasing import rebased
from annotator.project.screen import Screen
from annotator.request_fields import ClientId, PhotoId, PhotoIds, Seconds, Version
from annotator.wording import counted
from annotator.workflow.history.corrections import as_changes
from annotator.workflow.history.undoing import take_back
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.rounds import bursts
from annotator.workflow.rounds.offering import since_cleared
from annotator.workflow.vocabulary.classes import admit_typed_class, noun_of


class AnswerKind(StrEnum):
    COMPLETE = "complete"
    SKIP = "skip"
    UNDO = "undo"


@dataclass(frozen=True)
class Answer:
    """One step that a person took on the Label page."""

    id: ClientId
    """Made by the browser, so that a resend is harmless."""
    kind: AnswerKind
    photo: PhotoId | None = None
    keywords: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    preticked: list[str] = field(default_factory=list)
    seconds: Seconds | None = None
    undoes: ClientId | None = None
    base: Version | None = None
    """The version of the answers that the card showed."""
    corrects: list[str] | None = None
    """The person's own label, if they gave one since that version."""
    named_at: Version | None = None
    """The version whose keywords were on screen. An outbox may hold answers without it, for which `base` serves."""
    burst: PhotoIds = field(default_factory=list)
    """The other shots that the label is meant for."""

    def __post_init__(self) -> None:
        needed = "undoes" if self.kind == AnswerKind.UNDO else "photo"
        if getattr(self, needed) is None:
            raise ValueError(f"an answer of the kind {self.kind} needs the field {needed}")


def store_all(
    project: Project, take_snapshot: Callable[[], Snapshot], who: Person, answers: Iterable[Answer]
) -> dict[str, str]:
    """Store them in order. Returns those that were refused, by id, with the reason."""
    refused = {}
    for answer in answers:
        try:
            store(project, who, answer, _shots(take_snapshot, answer))
        except ProjectError:
            raise  # the answer stays in the browser's outbox
        except AnnotatorError as error:
            refused[answer.id] = str(error)
    return refused


def _shots(take_snapshot: Callable[[], Snapshot], answer: Answer) -> list[int]:
    may_cover = answer.kind == AnswerKind.COMPLETE and (answer.burst or answer.corrects is not None)
    return bursts.shots_to_label(take_snapshot(), answer.photo or 0, answer.burst) if may_cover else []


def store(project: Project, who: Person, answer: Answer, shots: Sequence[int] = ()) -> None:
    """Put one answer on disk, for its photo and other `shots`. One that was stored before changes nothing."""
    with project.database.transaction():
        if project.history.find(answer.id):
            return
        match answer.kind:
            case AnswerKind.COMPLETE:
                _store_entry(project, who, answer, EntryKind.COMPLETE, shots)
            case AnswerKind.SKIP:
                _store_entry(project, who, answer, EntryKind.SKIP)
            case AnswerKind.UNDO:
                take_back(project, who, answer.undoes or "", answer.id)
            case unknown:
                assert_never(unknown)


def clashes(project: Project, answers: Iterable[Answer]) -> list[str]:
    """The paths of the photos for which these stored answers wait in Review. Two readers are expected to differ."""
    ledger = project.history.ledger()
    photos = set()
    for answer in answers:
        for entry in ledger.conflicts.get(answer.photo or 0, ()):
            if entry.action == answer.id and not is_second_reading(ledger, entry):
                photos.add(entry.photo)
    return [_name_of(project, photo) for photo in sorted(photos)]


def is_second_reading(ledger: Ledger, label: Entry) -> bool:
    """Whether a stored label was given, unseen, after somebody else's."""
    return bool(label.round) and ledger.answers[label.photo][0].who != label.who


def _store_entry(project: Project, who: Person, answer: Answer, kind: EntryKind, shots: Sequence[int] = ()) -> None:
    offer = project.offers.all().latest.get(answer.photo or 0)
    if offer is None:
        raise AnnotatorError("This photo was not offered for labelling, so the answer was not saved.")
    ledger = project.history.ledger()
    entry = Entry(
        offer.photo,
        kind,
        keywords=frozenset(distinct(answer.keywords)),
        guessed=frozenset(distinct(answer.guessed)),
        preticked=frozenset(distinct(answer.preticked)),
        round=offer.round if _is_reading(ledger, offer, who, answer) else None,
        reason=offer.reason,
        seconds=answer.seconds,
    )
    screen = Screen(ledger, answer.named_at or answer.base or None)
    with project.history.change(ActionKind.LABEL, who, uid=answer.id) as change:
        base = screen.base(answer.base, answer.corrects)
        entry = screen.read(entry)
        admit_typed_class(change, entry.keywords)
        if _corrects_shared_work(ledger, entry, who, answer):
            (fitted,) = rebased(ledger, [entry._replace(reason=Reason.CORRECTION, round=None)], base, who)
            change.answer(as_changes(ledger, fitted), base)
        else:
            (fitted,) = change.answer([entry], base)
        copies = [] if fitted.disputes else bursts.copies(ledger, entry, shots)
        change.add(copies)
        others = f" and {counted(len(copies), 'other shot')}" if copies else ""
        change.summarise(_summary(ledger, fitted, who, _name_of(project, offer.photo) + others))


def _corrects_shared_work(ledger: Ledger, entry: Entry, who: Person, answer: Answer) -> bool:
    """Whether a person corrects their label with others' answers in it, which a whole label would make their own."""
    if entry.kind != EntryKind.COMPLETE or answer.corrects is None:
        return False
    seen = (other for other in since_cleared(ledger, entry.photo) if other.moment <= (answer.base or 0))
    return any(other.kind.is_answer and other.who != who.name for other in seen)


def _is_reading(ledger: Ledger, offer: Offer, who: Person, answer: Answer) -> bool:
    """Whether an answer counts for its round: the offer has room for this reader, who saw nobody else's label."""
    others = [label for label in ledger.answers.get(offer.photo, ()) if label.who != who.name]
    if not others:
        return True
    other_readers = ledger.readings(offer.photo).keys() - {who.name}
    is_blind = all(label.moment > (answer.base or 0) for label in others)
    return is_blind and 0 < len(other_readers) < offer.readers


def _summary(ledger: Ledger, entry: Entry, who: Person, name: str) -> str:
    if entry.kind == EntryKind.SKIP:
        return f"Skipped {name}"
    is_correction = any(label.who == who.name for label in ledger.answers.get(entry.photo, ()))
    verb = "Corrected" if is_correction else "Labelled"
    if entry.disputes:
        verb = "Gave a clashing answer for"
    keywords = "; ".join(sorted(entry.keywords if entry.disputes else ledger.with_label(entry)))
    return f"{verb} {name}: {keywords or f'no {noun_of(ledger)} applies'}"


def _name_of(project: Project, photo: int) -> str:
    return project.catalogue.path(photo) or "a missing photo"
