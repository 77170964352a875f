"""What the Label page shows of a photo, and what comes ticked."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.arrays import among
from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.suggestions import Scored, Suggestion, guesses_are_trusted
from annotator.workflow.rounds.bursts import Frame, frames
from annotator.workflow.rounds.offering import is_for_second_reader, open_to
from annotator.workflow.vocabulary.classes import Classes, choices, classes_of, noun_of

_MOST_NAMED = 12
_SECOND_READING = "Somebody else has labelled this one too, to measure agreement, so nothing is ticked for you."
_IN_DOUBT = "Picked because the model's guesses for it are the likeliest to be wrong."
_WHY: dict[str, str] = {
    Reason.CHECK: "A check photo: drawn at random to measure the model, so none of its guesses is ticked.",
    Reason.AUDIT: "A random check, to show how good the guesses really are. So none of them is ticked.",
    Reason.TEACH: "Picked because it may show what you chose to teach.",
    Reason.DOUBTS: _IN_DOUBT,
    "errors": _IN_DOUBT,
    "diverse": "Picked because it resembles photos that no label covers yet.",
    "coverage": "Picked because it resembles photos that no label covers yet.",
    "paper": "Picked because the model is least sure of it.",
    "uncertainty": "Picked because the model is least sure of it.",
    "margin": "Picked because it is a close call for the model.",
    "entropy": "Picked because the model is unsure of it.",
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
    round: int | None
    """None for a second reading, which comes out of turn."""
    place: int
    """In this person's share of the round, from 1 to `size`."""
    size: int
    is_check: bool
    """Whether it is one of the random checks that show the quality, which the page counts down."""
    why: str
    resembles: list[int]
    frames: list[Frame]
    """The photo itself, and the shots just before and after it."""
    suggestions: list[Suggestion]
    classes: Classes
    guessed: list[str]
    """The suggestions that the model is confident of."""
    preticked: list[str]
    answers: dict[str, bool]
    """The yeses and noes that people have given so far, in a sweep for example."""
    base: int
    """The version of the answers that it shows; 0 where it shows none."""


def cards(snapshot: Snapshot, scores: Scored, offers: Sequence[Offer], who: str) -> list[Card]:
    """The cards of those offers whose photos have scores."""
    offers = [offer for offer in offers if offer.photo in scores.places]
    if not offers:
        return []
    ledger = snapshot.ledger
    collection = snapshot.collection
    is_trusted = guesses_are_trusted(ledger)
    numbers = {offer.round for offer in offers}
    rounds = {number: _photos_of_round(snapshot, number, who, offers) for number in numbers}
    made = []
    for offer in offers:
        suggested = choices(ledger, scores, offer.photo)
        in_round = rounds[offer.round]
        guessed = [suggestion.keyword for suggestion in suggested if suggestion.confident]
        is_blind = is_for_second_reader(ledger, offer)  # a second reader must not see the first one's label
        is_theirs = who in ledger.readings(offer.photo)
        ticked_guesses = guessed if is_trusted and offer.reason not in (Reason.CHECK, Reason.AUDIT) else []
        card = Card(
            photo=offer.photo,
            path=collection.paths[collection.row[offer.photo]],
            round=None if is_blind and not is_theirs else _number_shown(snapshot, offer.round),
            place=in_round.index(offer.photo) + 1,
            size=len(in_round),
            is_check=offer.reason == Reason.AUDIT,
            why=_why(snapshot, offer),
            resembles=collection.photos(among(collection.rows(offer.resembles), collection.present)),
            frames=frames(snapshot, offer),
            suggestions=suggested,
            classes=classes_of(ledger),
            guessed=guessed,
            preticked=[] if is_blind else sorted(ledger.keywords_of(offer.photo).union(ticked_guesses)),
            answers=ledger.partial.get(offer.photo, {}) if not is_blind else {},
            base=0 if is_blind else ledger.version,
        )
        made.append(card)
    return made


def _photos_of_round(snapshot: Snapshot, number: int, who: str, queue: Sequence[Offer]) -> list[int]:
    """A person's share of a round: what they have answered, in that order, then their queue, then the rest.

    So their count goes up by one with each answer. What is answered in another way makes the round shorter.
    """
    waiting = [offer.photo for offer in open_to(snapshot, who) if offer.round == number]
    answered_at: dict[int, int] = {}
    for offer in snapshot.offers.by_round.get(number, []):
        for entry in snapshot.ledger.entries_of(offer.photo):
            if entry.who == who and entry.reason == offer.reason and entry.round in (number, None):
                answered_at.setdefault(offer.photo, entry.moment)
    answered = sorted(answered_at.keys() - waiting, key=answered_at.__getitem__)
    queued = [offer.photo for offer in queue if offer.round == number]
    return list(dict.fromkeys([*answered, *queued, *waiting]))


def _number_shown(snapshot: Snapshot, number: int) -> int:
    """A batch of checks is stored as a round, but people do not count it as one."""
    earlier = (offers for each, offers in snapshot.offers.by_round.items() if each < number)
    return number - sum(offers[-1].reason == Reason.AUDIT for offers in earlier)


def _why(snapshot: Snapshot, offer: Offer) -> str:
    if is_for_second_reader(snapshot.ledger, offer):
        return _SECOND_READING
    if offer.reason == Reason.TEACH and (keyword := snapshot.settings.taught.get(str(offer.round))):
        return f"Picked because it may show “{keyword}”, which you chose to teach."
    if offer.reason == Reason.AUDIT and offer.photo in snapshot.ledger.labels:
        newer = ", ".join(sorted(snapshot.ledger.open_keywords(offer.photo))[:_MOST_NAMED])
        plural = noun_of(snapshot.ledger).plural
        return f"A random check. Its earlier label is ticked, but was given before {plural} such as {newer}."
    return _WHY.get(offer.reason, f"Picked by the strategy {offer.reason}.")
