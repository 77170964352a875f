"""The rounds of a live project: which photos wait for a label, and how the next ones are chosen."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Any, assert_never

import numpy as np

from annotator.arrays import Floats, Indices, at_most, indices, without
from annotator.errors import member
from annotator.evaluation.live import MIN_CHECKS
from annotator.models.language import CLMFL
from annotator.project import Project
from annotator.project.kinds import EntryKind, Reason, StrategyName
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer, unanswered
from annotator.project.settings import Checks, Targets
from annotator.selection import MAX_TARGETS, STRATEGIES, choose
from annotator.selection.checks import ENOUGH_TO_AUDIT, few_checks
from annotator.selection.pool import Pool
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.chances import in_blocks, in_columns
from annotator.workflow.learning.snapshot import Snapshot

_LOOKALIKES = 3
_SETTINGS_THAT_KEEP_THE_ROUND = ("model", "features", "goal", "curves_model")


class RoundKind(StrEnum):
    TEACH = "teach"
    """The picks of the project's strategy."""
    DOUBTS = "doubts"
    """The photos with the most expected errors."""
    AUDIT = "audit"
    """The check photos that the account's audit lacks."""


def is_study(snapshot: Snapshot) -> bool:
    """Whether the rounds are the strategy's alone. Test photos, such as the demo's, make a project a study."""
    return snapshot.settings.is_study or bool(snapshot.ledger.test_photos)


def free_rows(snapshot: Snapshot) -> Indices:
    """The photos that could still be labelled in a round."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    return without(collection.present, collection.rows([*ledger.labels, *ledger.skipped, *ledger.test_photos]))


def open_offers(snapshot: Snapshot) -> list[Offer]:
    """The offers that somebody may take, second readings first."""

    def find() -> list[Offer]:
        ledger = snapshot.ledger
        read_once = [offer for offer in snapshot.offers.read_twice if _lacks_a_reader(offer, ledger)]
        waiting = read_once + unanswered(snapshot.offers, ledger)
        return [offer for offer in waiting if offer.photo in snapshot.collection.row]

    return snapshot.learners.kept(open_offers, (snapshot.ledger.version, snapshot.offers), find)


def open_to(snapshot: Snapshot, who: str) -> list[Offer]:
    """The offers that a person may take, second readings first."""
    return [offer for offer in open_offers(snapshot) if not _has_had_their_turn(snapshot.ledger, offer.photo, who)]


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


def choose_round(snapshot: Snapshot, kind: RoundKind = RoundKind.TEACH) -> list[Offer]:
    """The next round, not yet stored. It is empty when no photo is left."""
    collection = snapshot.collection
    ledger = snapshot.ledger
    settings = snapshot.settings
    number = _next_number(snapshot)
    rng = np.random.default_rng([settings.seed, number])
    waiting = unanswered(snapshot.offers, ledger)
    free = without(free_rows(snapshot), collection.rows(offer.photo for offer in waiting))
    aim = targets(snapshot)
    checks_so_far = len(ledger.checks) + sum(offer.reason == Reason.CHECK for offer in waiting)
    if kind == RoundKind.AUDIT:
        lacking = min(settings.round_size, max(0, ENOUGH_TO_AUDIT - checks_so_far))
        return [Offer(number, photo, Reason.CHECK, []) for photo in collection.photos(at_most(lacking, free, rng))]

    reason: Reason | StrategyName = StrategyName(settings.strategy)
    if kind == RoundKind.DOUBTS:
        settings = replace(settings, strategy="errors")
        reason = Reason.DOUBTS
    elif settings.teach:
        likeliest = snapshot.learner().likeliest(ledger, settings.teach, free, 2 * settings.round_size)
        if len(likeliest):
            free = aim = likeliest
            settings = replace(settings, strategy="diverse")
            reason = Reason.TEACH

    wanted_checks = 0 if reason == Reason.TEACH else min(check_count(snapshot, checks_so_far), len(free) // 2)
    checks = at_most(wanted_checks, np.intersect1d(free, aim), rng)
    pending = collection.rows(offer.photo for offer in waiting if offer.reason != Reason.CHECK)
    strategy = member(STRATEGIES, settings.strategy, "strategy")
    # A check photo's label must not steer the strategy that a study judges, and the account's detectors know it.
    by_account = not is_study(snapshot) and settings.strategy == "errors"
    selector = snapshot.selector()
    with selector.following(ledger, without=ledger.checks | ledger.test_photos) as model:
        assert isinstance(model, CLMFL)
        guess = partial(_account_chances if by_account else _model_scores, snapshot, selector.keywords)
        pool = Pool(model, without(free, checks), aim, pending, guess)
        picks = choose(strategy, pool, settings.round_size - len(checks), rng)

    resembled = indices() if reason == Reason.DOUBTS else at_most(MAX_TARGETS, aim, rng)
    lookalikes = _lookalikes(collection, picks, resembled)
    planned = [
        Offer(number, photo, reason, similar)
        for photo, similar in zip(collection.photos(picks), lookalikes, strict=True)
    ]
    for photo in collection.photos(checks):
        planned.insert(rng.integers(len(planned) + 1), Offer(number, photo, Reason.CHECK, []))
    return [replace(offer, readers=2) if 100 * rng.random() < settings.overlap else offer for offer in planned]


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


def _account_chances(snapshot: Snapshot, keywords: list[str], rows: Indices) -> Floats:
    return np.vstack([in_columns(keywords, block.values, block.keywords) for block in in_blocks(snapshot, rows)])


def _model_scores(snapshot: Snapshot, keywords: list[str], rows: Indices) -> Floats:
    """What the project's model says without the check photos. It is fitted only for a strategy that asks."""
    ledger = snapshot.ledger
    learner = snapshot.selector(snapshot.settings.model)
    with learner.following(ledger, without=ledger.checks | ledger.test_photos) as model:
        return in_columns(keywords, model.scores(rows), learner.keywords)


def _lacks_a_reader(offer: Offer, ledger: Ledger) -> bool:
    return 0 < len(ledger.readings(offer.photo)) < offer.readers


def _has_had_their_turn(ledger: Ledger, photo: int, who: str) -> bool:
    """Whether a photo has a label, and this person has read or skipped it."""
    if photo not in ledger.labels:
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
