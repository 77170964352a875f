"""The rounds of a live project: which photos wait for a label, and how the next ones are chosen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, assert_never

import numpy as np

from annotator.arrays import Indices, among, at_most, indices, without
from annotator.errors import AnnotatorError, member
from annotator.evaluation.live import MIN_CHECKS
from annotator.models.language import CLMFL
from annotator.project import Project
from annotator.project.kinds import EntryKind, Reason, StrategyName
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer, unanswered
from annotator.project.settings import Checks, Targets
from annotator.selection import MAX_TARGETS, STRATEGIES, few_checks, pick_round
from annotator.selection.pool import Pool
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.checks import photos_between
from annotator.workflow.learning.learned import fitted_as, suggesting
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers

_LOOKALIKES = 3
_SETTINGS_THAT_KEEP_THE_ROUND = (
    "model",
    "features",
    "goal",
    "precision",
    "curves_model",
    "exports_guesses",
    "branch",
    "sidecar_name",
)


def is_study(snapshot: Snapshot) -> bool:
    """Whether the rounds are the strategy's alone. Test photos, such as the demo's, make a project a study."""
    return snapshot.settings.is_study or bool(snapshot.ledger.test_photos)


def free_rows(snapshot: Snapshot) -> Indices:
    """The photos that could still be labelled in a round."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    closed = collection.rows([*ledger.labels, *ledger.skipped, *ledger.test_photos])
    return without(without(collection.present, closed), answers(snapshot).complete)


def open_offers(snapshot: Snapshot) -> list[Offer]:
    """The offers that somebody may take, second readings first."""
    overlap = snapshot.settings.overlap

    def find() -> list[Offer]:
        ledger = snapshot.ledger
        read_twice = snapshot.offers.read_twice if overlap else []
        read_once = [offer for offer in read_twice if _lacks_a_reader(offer, ledger)]
        waiting = read_once + unanswered(snapshot.offers, ledger)
        return [offer for offer in waiting if offer.photo in snapshot.collection.row]

    return snapshot.results.kept(open_offers, (snapshot.ledger.version, snapshot.offers, overlap), find)


def open_to(snapshot: Snapshot, who: str) -> list[Offer]:
    """The offers that a person may take, second readings first."""
    return [offer for offer in open_offers(snapshot) if not _has_had_their_turn(snapshot.ledger, offer, who)]


def since_cleared(ledger: Ledger, photo: int) -> list[Entry]:
    """A photo's entries since it was last made unlabelled, oldest first."""
    entries = ledger.entries_of(photo)
    cleared = max((entry.moment for entry in entries if entry.kind == EntryKind.CLEAR), default=0)
    return [entry for entry in entries if entry.moment > cleared]


def change_settings(project: Project, **changes: Any) -> None:
    """Store settings. What is left of the round is withdrawn, so that the very next photo is picked under them."""
    with project.database.transaction():
        before = project.settings.read()
        project.settings.update(**changes)
        changed = {name for name, value in changes.items() if getattr(before, name) != value}
        if changed.difference(_SETTINGS_THAT_KEEP_THE_ROUND):
            project.offers.withdraw(unanswered(project.offers.all(), project.history.ledger()))


def set_goal(project: Project, goal: float) -> None:
    if not 0 < goal <= 1:
        raise AnnotatorError(f"A goal is a share above 0 and up to 1, such as 0.95, not {goal}.")
    project.settings.update(goal=float(goal))


def targets(snapshot: Snapshot) -> Indices:
    """The rows of the photos whose keywords we want right; the whole collection where the named ones are gone."""
    collection = snapshot.collection
    match snapshot.settings.targets:
        case Targets.ALL:
            named = indices()
        case Targets.TEST:
            named = collection.rows(sorted(snapshot.ledger.test_photos))
        case Targets.FOLDER:
            named = collection.in_folder(snapshot.settings.target_folder)
        case Targets.CHOSEN:
            named = collection.rows(snapshot.settings.target_photos)
        case unknown:
            assert_never(unknown)
    return named if len(named) else collection.present


def check_count(snapshot: Snapshot, checks_so_far: int) -> int:
    """How many photos of the next round are check photos. A reference makes them needless."""
    settings = snapshot.settings
    if snapshot.ledger.test_photos or settings.round_size < 2:
        return 0
    half = settings.round_size // 2
    match settings.checks:
        case Checks.NONE:
            return 0
        case Checks.HALF:
            return half
        case Checks.AUTO if not settings.is_study:
            return few_checks(settings.round_size)
        case Checks.AUTO:
            return half if checks_so_far < MIN_CHECKS else max(1, settings.round_size // 5)
        case unknown:
            assert_never(unknown)


def choose_round(snapshot: Snapshot, after: int = 0) -> list[Offer]:
    """The next round of the project's strategy, among the photos `after` an id. It is not stored yet."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    settings = snapshot.settings
    number = _next_number(snapshot)
    rng = np.random.default_rng([settings.seed, number])
    waiting = unanswered(snapshot.offers, ledger)
    free = without(free_rows(snapshot), collection.rows(offer.photo for offer in waiting))
    aim = targets(snapshot)
    if after:
        aim = photos_between(snapshot, after)
        free = among(free, aim)
    checks_wanted = check_count(snapshot, len(ledger.checks) + sum(offer.reason == Reason.CHECK for offer in waiting))
    reason: Reason | StrategyName = StrategyName(settings.strategy)
    strategy = member(STRATEGIES, settings.strategy, "strategy")
    if settings.teach in snapshot.column and len(free):
        free = aim = suggesting(snapshot).model.likeliest(
            free, snapshot.column[settings.teach], 2 * settings.round_size
        )
        reason, strategy, checks_wanted = Reason.TEACH, STRATEGIES["diverse"], 0

    selector = fitted_as("clmfl", snapshot, is_blind=True)
    assert isinstance(selector, CLMFL)
    pending = collection.rows(offer.photo for offer in waiting if offer.reason != Reason.CHECK)
    pool = Pool(selector, free, aim, pending, fitted_as(settings.model, snapshot, is_blind=True).scores)
    picks, checks = pick_round(strategy, pool, settings.round_size, checks_wanted, rng)
    lookalikes = _lookalikes(collection, picks, at_most(MAX_TARGETS, aim, rng))
    planned = [
        Offer(number, photo, reason, similar)
        for photo, similar in zip(collection.photos(picks), lookalikes, strict=True)
    ]
    for photo in collection.photos(checks):
        planned.insert(rng.integers(len(planned) + 1), Offer(number, photo, Reason.CHECK, []))
    return _with_overlap(planned, settings.overlap, rng)


def round_of(snapshot: Snapshot, photos: Sequence[int], reason: Reason) -> list[Offer]:
    """A round of those of these photos that are not waiting in one already."""
    number = _next_number(snapshot)
    waiting = {offer.photo for offer in unanswered(snapshot.offers, snapshot.ledger)}
    planned = [Offer(number, photo, reason, []) for photo in photos if photo not in waiting]
    return _with_overlap(planned, snapshot.settings.overlap, np.random.default_rng([snapshot.settings.seed, number]))


def store_round(project: Project, snapshot: Snapshot, planned: list[Offer]) -> bool:
    """Store a round that was chosen from this snapshot. False if the settings have changed since: choose again.

    If another round was stored meanwhile, that one serves.
    """
    with project.database.transaction():
        if project.settings.read() != snapshot.settings:
            return False
        if project.offers.all() == snapshot.offers:
            project.offers.add(planned)
            if keyword := snapshot.settings.teach:
                taught = {str(offer.round): keyword for offer in planned}
                project.settings.update(teach="", taught=snapshot.settings.taught | taught)
    return True


def _with_overlap(offers: list[Offer], overlap: int, rng: np.random.Generator) -> list[Offer]:
    return [replace(offer, readers=2) if 100 * rng.random() < overlap else offer for offer in offers]


def _lacks_a_reader(offer: Offer, ledger: Ledger) -> bool:
    return 0 < len(ledger.readings(offer.photo)) < offer.readers


def is_for_second_reader(ledger: Ledger, offer: Offer) -> bool:
    """Whether an open offer's photo has been labelled in its round. A check may be of one with an older label."""
    labels = ledger.answers.get(offer.photo, ())
    return bool(labels) and (offer.reason != Reason.AUDIT or not ledger.open_keywords(offer.photo))


def _has_had_their_turn(ledger: Ledger, offer: Offer, who: str) -> bool:
    """Whether an offer waits for a second reader, and this person has read or skipped its photo."""
    photo = offer.photo
    if not is_for_second_reader(ledger, offer):
        return False
    has_skipped = any(entry.kind == EntryKind.SKIP and entry.who == who for entry in since_cleared(ledger, photo))
    return has_skipped or who in ledger.readings(photo)


def _next_number(snapshot: Snapshot) -> int:
    """A round that was withdrawn before its first label gives its number to the next."""
    begun = (offer.round for offer in snapshot.offers if offer.readers or offer.photo in snapshot.ledger.labels)
    return max(begun, default=0) + 1


def _lookalikes(collection: Collection, picks: Indices, aim: Indices) -> list[list[int]]:
    """For each pick, the targets that it resembles most."""
    order = np.argsort(-collection.features.cosines(picks, aim), axis=1)
    nearest = aim[order[:, : _LOOKALIKES + 1]]  # one more, since a pick may be a target itself
    return [collection.photos(row[row != pick][:_LOOKALIKES]) for pick, row in zip(picks, nearest, strict=True)]
