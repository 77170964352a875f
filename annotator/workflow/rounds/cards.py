"""What the Label page shows of a photo, and what comes ticked."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.arrays import among
from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.suggestions import Scored, Suggestion, guesses_are_trusted
from annotator.workflow.rounds.offering import is_for_second_reader, open_offers
from annotator.workflow.vocabulary.classes import Classes, classes_of

_MOST_NAMED = 12
_SECOND_READING = "Somebody else has labelled this one too, to measure agreement, so nothing is ticked for you."
_IN_DOUBT = "Picked because the model's guesses for it are the likeliest to be wrong."
_WHY: dict[str, str] = {
    Reason.CHECK: "A check photo: drawn at random to measure the model, so none of its guesses is ticked.",
    Reason.AUDIT: "A random check, to show how good the guesses really are. So none of them is ticked.",
    Reason.TEACH: "Picked because it may show the keyword that you chose to teach.",
    Reason.DOUBTS: _IN_DOUBT,
    "errors": _IN_DOUBT,
    "diverse": "Picked because it resembles photos that no label covers yet.",
    "coverage": "Picked because it resembles photos that no label covers yet.",
    "paper": "Picked because the model is least sure of it.",
    "uncertainty": "Picked because the model is least sure of it.",
    "margin": "Picked because one of its keywords is a close call for the model.",
    "entropy": "Picked because the model is unsure of its keywords.",
    "badge": "Picked because its label should change the model, and in another way than the round's other photos.",
    "coreset": "Picked because it is the least like any labelled photo.",
    "typiclust": "Picked because it is typical of a cluster of photos with few labels or none.",
    "random": "Picked at random.",
}


@dataclass(frozen=True)
class Card:
    """A photo to label."""

    photo: int
    path: str
    round: int
    place: int
    """In its round, from 1 to `size`: after the photos that anybody has answered, and those before it in the queue."""
    size: int
    is_check: bool
    """Whether it is one of the random checks that show the quality, which the page counts down."""
    why: str
    resembles: list[int]
    suggestions: list[Suggestion]
    classes: Classes
    guessed: list[str]
    """The suggestions that the model is confident of."""
    preticked: list[str]
    answers: dict[str, bool]
    """The yeses and noes that people have given so far, in a sweep for example."""
    base: int
    """The version of the answers that it shows; 0 where it shows none."""


def cards(snapshot: Snapshot, scores: Scored, offers: Sequence[Offer]) -> list[Card]:
    """The cards of those offers whose photos have scores."""
    offers = [offer for offer in offers if offer.photo in scores.places]
    if not offers:
        return []
    ledger = snapshot.ledger
    collection = snapshot.collection
    is_trusted = guesses_are_trusted(ledger)
    made = []
    for offer in offers:
        suggested = scores.suggestions(ledger, offer.photo)
        in_round = _photos_of_round(snapshot, offer.round, offers)
        guessed = [suggestion.keyword for suggestion in suggested if suggestion.confident]
        is_blind = is_for_second_reader(ledger, offer)  # a second reader must not see the first one's label
        ticked_guesses = guessed if is_trusted and offer.reason not in (Reason.CHECK, Reason.AUDIT) else []
        card = Card(
            photo=offer.photo,
            path=collection.paths[collection.row[offer.photo]],
            round=offer.round,
            place=in_round.index(offer.photo) + 1 if offer.photo in in_round else len(in_round),
            size=len(in_round),
            is_check=offer.reason == Reason.AUDIT,
            why=_why(snapshot, offer),
            resembles=collection.photos(among(collection.rows(offer.resembles), collection.present)),
            suggestions=suggested,
            classes=classes_of(ledger),
            guessed=guessed,
            preticked=[] if is_blind else sorted(ledger.keywords_of(offer.photo).union(ticked_guesses)),
            answers=ledger.partial.get(offer.photo, {}) if not is_blind else {},
            base=0 if is_blind else ledger.version,
        )
        made.append(card)
    return made


def _photos_of_round(snapshot: Snapshot, number: int, queue: Sequence[Offer]) -> list[int]:
    """Its photos without those that were withdrawn unanswered: the answered ones, then the queue's, then the rest."""
    ledger = snapshot.ledger
    offers = snapshot.offers.by_round.get(number, [])
    photos = [offer.photo for offer in offers if offer.readers or offer.photo in ledger.labels]
    checks = (offer.photo for offer in open_offers(snapshot) if offer.reason == Reason.AUDIT)
    waiting = set(filter(ledger.open_keywords, checks))
    answered = [
        photo for photo in photos if photo not in waiting and (photo in ledger.labels or photo in ledger.skipped)
    ]
    queued = [offer.photo for offer in queue if offer.photo in photos]
    return list(dict.fromkeys([*answered, *queued, *photos]))


def _why(snapshot: Snapshot, offer: Offer) -> str:
    if is_for_second_reader(snapshot.ledger, offer):
        return _SECOND_READING
    if offer.reason == Reason.TEACH and (keyword := snapshot.settings.taught.get(str(offer.round))):
        return f"Picked because it may show “{keyword}”, which you chose to teach."
    if offer.reason == Reason.AUDIT and offer.photo in snapshot.ledger.labels:
        newer = ", ".join(sorted(snapshot.ledger.open_keywords(offer.photo))[:_MOST_NAMED])
        return f"A random check. Its earlier label is ticked, but was given before keywords such as {newer}."
    return _WHY.get(offer.reason, f"Picked by the strategy {offer.reason}.")
