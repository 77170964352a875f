"""What the Label page shows of a photo, and what comes ticked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from annotator.project.kinds import Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer
from annotator.sources import Source
from annotator.workflow.labelling.answers import AnswerKind
from annotator.workflow.labelling.rounds import offer_of
from annotator.workflow.learning.learner import Learner
from annotator.workflow.learning.predictions import Suggestion, guesses_are_trusted, suggestions
from annotator.workflow.learning.snapshot import Snapshot

_TRAIL_LENGTH = 30
_SECOND_READING = "Somebody else has labelled this one too, to measure agreement, so nothing is ticked for you."
_WHY: dict[str, str] = {
    Reason.CHECK: "A check photo: drawn at random to measure the model, so nothing is ticked for you.",
    Reason.TEACH: "Picked because it may show the keyword that you chose to teach.",
    "diverse": "Picked because it resembles photos that no label covers yet.",
    "coverage": "Picked because it resembles photos that no label covers yet.",
    "paper": "Picked because the model is least sure of it.",
    "uncertainty": "Picked because the model is least sure of it.",
    "random": "Picked at random.",
}


@dataclass(frozen=True)
class Card:
    """A photo to label."""

    photo: int
    path: str
    round: int
    place: int
    """In its round, from 1 to `size`."""
    size: int
    why: str
    resembles: list[int]
    suggestions: list[Suggestion]
    guessed: list[str]
    """The suggestions that the model is confident of."""
    preticked: list[str]


@dataclass(frozen=True)
class StoredAnswer:
    id: str
    kind: AnswerKind
    keywords: list[str]


@dataclass(frozen=True)
class AnsweredCard(Card):
    answer: StoredAnswer


def cards(snapshot: Snapshot, learner: Learner, offers: Sequence[Offer]) -> list[Card]:
    ledger = snapshot.ledger
    collection = snapshot.collection
    ranked = suggestions(learner, ledger, [offer.photo for offer in offers])
    is_trusted = learner is snapshot.learner() and guesses_are_trusted(ledger)
    made = []
    for offer, suggested in zip(offers, ranked, strict=True):
        in_round = _photos_of_round(snapshot, offer.round)
        guessed = [suggestion.keyword for suggestion in suggested if suggestion.confident]
        card = Card(
            photo=offer.photo,
            path=collection.paths[collection.row[offer.photo]],
            round=offer.round,
            place=in_round.index(offer.photo) + 1 if offer.photo in in_round else len(in_round),
            size=len(in_round),
            why=_why(ledger, offer),
            resembles=offer.resembles,
            suggestions=suggested,
            guessed=guessed,
            preticked=_preticked(ledger, offer, guessed if is_trusted else []),
        )
        made.append(card)
    return made


def trail(snapshot: Snapshot, learner: Learner, who: str) -> list[AnsweredCard]:
    """A person's latest labels, oldest first, so that going back and undoing also work after a reload."""
    ledger = snapshot.ledger
    own = (entry for entry in reversed(ledger.entries) if entry.who == who and _is_only_label(snapshot, entry))
    latest = list(islice(own, _TRAIL_LENGTH))
    offers = [offer_of(snapshot.offers, entry.photo) for entry in reversed(latest)]
    answered = []
    for card in cards(snapshot, learner, [offer for offer in offers if offer]):
        [entry] = ledger.answers[card.photo]
        answer = StoredAnswer(entry.action, AnswerKind.COMPLETE, sorted(ledger.labels[card.photo]))
        unticked = replace(card, guessed=[], preticked=[])
        answered.append(AnsweredCard(**vars(unticked), answer=answer))
    return answered


def _is_only_label(snapshot: Snapshot, entry: Entry) -> bool:
    is_from_a_round = bool(entry.round) and entry.source == Source.HUMAN
    is_alone = snapshot.ledger.answers.get(entry.photo) == (entry,)
    return is_from_a_round and is_alone and entry.photo in snapshot.collection.row


def _photos_of_round(snapshot: Snapshot, number: int) -> list[int]:
    """Its photos in order, without those that were withdrawn unanswered."""
    offers = (offer for offer in snapshot.offers if offer.round == number)
    return [offer.photo for offer in offers if offer.readers or offer.photo in snapshot.ledger.labels]


def _why(ledger: Ledger, offer: Offer) -> str:
    if offer.photo in ledger.labels:
        return _SECOND_READING
    return _WHY.get(offer.reason, f"Picked by the strategy {offer.reason}.")


def _preticked(ledger: Ledger, offer: Offer, trusted_guesses: list[str]) -> list[str]:
    """Nothing, where the answer is to measure the model or another person."""
    if offer.reason == Reason.CHECK or offer.photo in ledger.labels:
        return []
    return sorted({*trusted_guesses, *ledger.keywords_of(offer.photo)})
