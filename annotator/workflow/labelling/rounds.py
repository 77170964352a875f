"""Plan the rounds of a live project."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from annotator.arrays import Indices, at_most, indices, without
from annotator.errors import member
from annotator.evaluation.live import MIN_CHECKS
from annotator.models.language import CLMFL
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.project.offers import Offer
from annotator.project.settings import Settings
from annotator.selection import MAX_TARGETS, STRATEGIES, choose
from annotator.selection.pool import Pool
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.learner import Learner

_LOOKALIKES = 3


def unanswered(offers: Sequence[Offer], ledger: Ledger) -> list[Offer]:
    return [
        offer
        for offer in offers
        if offer.readers
        and offer.photo not in ledger.labels
        and offer.photo not in ledger.skipped
        and offer.photo not in ledger.test_photos
    ]


def awaiting_second_reader(offers: Sequence[Offer], ledger: Ledger, who: str) -> list[Offer]:
    readings = ((offer, ledger.readings(offer.photo)) for offer in offers if offer.readers > 1)
    return [offer for offer, people in readings if 0 < len(people) < offer.readers and who not in people]


def change_settings(project: Project, **changes: Any) -> None:
    """What is left of the round under way is withdrawn, so that the very next photo is picked under the new ones."""
    with project.database.transaction():
        before = project.settings.read()
        project.settings.update(**changes)
        if any(getattr(before, name) != value for name, value in changes.items() if name not in ("model", "features")):
            project.offers.withdraw(unanswered(project.offers.all(), project.history.ledger()))


def targets(collection: Collection, settings: Settings, ledger: Ledger) -> Indices:
    """The photos whose keywords we want right; the whole collection where the named ones are gone."""
    named = indices()
    if settings.targets == "test":
        named = collection.rows(sorted(ledger.test_photos))
    elif settings.targets == "folder":
        named = collection.in_folder(settings.target_folder)
    elif settings.targets == "chosen":
        named = collection.rows(settings.target_photos)
    return named if len(named) else collection.present


def check_count(settings: Settings, ledger: Ledger, checks_so_far: int) -> int:
    if ledger.test_photos or settings.checks == "none" or settings.round_size < 2:
        return 0
    share = 2 if settings.checks == "half" or checks_so_far < MIN_CHECKS else 5
    return max(1, settings.round_size // share)


def plan_round(project: Project, selector: Learner, suggester: Learner) -> list[Offer]:
    """Choose and store the next round; it is empty when no photo is left. `selector` holds a CLMFL."""
    collection, ledger, settings = selector.collection, project.history.ledger(), project.settings.read()
    offers = project.offers.all()
    waiting = unanswered(offers, ledger)
    answered = (offer.round for offer in offers if offer.readers or offer.photo in ledger.labels)
    number = max(answered, default=0) + 1
    rng = np.random.default_rng([settings.seed, number])
    taken = [*ledger.labels, *ledger.skipped, *ledger.test_photos, *(offer.photo for offer in waiting)]
    free, aim = without(collection.present, collection.rows(taken)), targets(collection, settings, ledger)

    reason = settings.strategy
    if settings.teach:
        project.settings.update(teach="")
        if len(teaching := suggester.likeliest(ledger, settings.teach, free, 2 * settings.round_size)):
            free = aim = teaching
            settings, reason = replace(settings, strategy="diverse", checks="none"), "teach"
    wanted = check_count(settings, ledger, len(ledger.checks) + sum(offer.reason == "check" for offer in waiting))
    checks = at_most(min(wanted, len(free) // 2), np.intersect1d(free, aim), rng)
    pending = collection.rows(offer.photo for offer in waiting if offer.reason != "check")
    # A check photo's label must not steer selection, or it could no longer judge it.
    with selector.following(ledger, without=ledger.checks | ledger.test_photos) as model:
        assert isinstance(model, CLMFL)
        pool = Pool(model, without(free, checks), aim, pending)
        picks = choose(member(STRATEGIES, settings.strategy, "strategy"), pool, settings.round_size - len(checks), rng)

    lookalikes = _lookalikes(collection, picks, at_most(MAX_TARGETS, aim, rng))
    planned = [
        Offer(number, photo, reason, similar)
        for photo, similar in zip(collection.photos(picks), lookalikes, strict=True)
    ]
    for photo in collection.photos(checks):
        planned.insert(rng.integers(len(planned) + 1), Offer(number, photo, "check", []))
    planned = [offer._replace(readers=1 + (100 * rng.random() < settings.overlap)) for offer in planned]
    project.offers.add(planned)
    return planned


def _lookalikes(collection: Collection, picks: Indices, aim: Indices) -> list[list[int]]:
    nearest = aim[np.argsort(-collection.features.cosines(picks, aim), axis=1)[:, : _LOOKALIKES + 1]]
    return [collection.photos(row[row != pick][:_LOOKALIKES]) for pick, row in zip(picks, nearest, strict=True)]
