"""Suggestions for the Label page. The model learns in the background, so that saving a label does not wait for it."""

from dataclasses import dataclass, replace
from functools import partial

from annotator.errors import AnnotatorError
from annotator.project.offers import Offer
from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.predictions import Scored, scored
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.rounds import offering
from annotator.workflow.rounds.cards import Card, cards
from annotator.workflow.workspace import Workspace

_MOST_AHEAD = 100
"""How many of the open offers are scored, besides those that were asked for."""


@dataclass
class Suggester:
    """Makes the cards of one exchange.

    In a small collection it waits for the model. In a large one it takes the latest scores, and waits only if a person
    would be left without a photo.
    """

    workspace: Workspace
    snapshot: Snapshot
    is_learning: bool = False
    """Whether better cards, or more of them, are on their way."""

    def queue(self, offers: list[Offer]) -> list[Card]:
        """The cards for a tab's next photos, or for the first of them."""
        if not offers:
            return []
        ahead = offering.open_offers(self.snapshot)[:_MOST_AHEAD]
        photos = sorted({offer.photo for offer in [*ahead, *offers]})
        scores = self._scores(photos, "queue", needed=offers[0].photo)
        return cards(self.snapshot, scores, offers) if scores else []

    def trail(self, who: str, offers: list[Offer]) -> list[Card]:
        """Those of the cards for a person's answered photos that are ready."""
        scores = self._scores([offer.photo for offer in offers], f"trail of {who}") if offers else None
        return cards(self.snapshot, scores, offers) if scores else []

    def _scores(self, photos: list[int], variant: str, needed: int | None = None) -> Scored | None:
        snapshot = self.snapshot
        if not snapshot.collection.is_large:
            return scored(snapshot.learner(), snapshot.ledger, photos)
        latest = self.latest(photos, variant, wait=0)
        if needed is not None and not _has(latest, needed) and snapshot.learner().is_slow_to_start(snapshot.ledger):
            self.is_learning = True
            return self._stand_in(photos, needed)
        for _ in range(2):  # the job under way may have begun before this photo was offered
            if needed is not None and not _has(latest, needed):
                latest = self.latest(photos, variant, wait=None)
        self.is_learning |= not latest.is_current
        return latest.result

    def latest(self, photos: list[int], variant: str, wait: float | None) -> Latest[Scored]:
        """The newest scores of this variant. New ones are begun if they are behind, or of other photos."""
        learner = self.snapshot.learner()
        ledger = self.snapshot.ledger
        work = partial(scored, learner, ledger, photos)
        inputs = (learner, ledger.version, photos)
        latest = self.workspace.jobs.keep_fresh(JobKind.LEARNING, work, inputs, variant, wait)
        if latest.error:
            self.workspace.jobs.forget_failures(JobKind.LEARNING)
            raise AnnotatorError(f"{JobKind.LEARNING.value} failed. {latest.error}")
        return latest

    def _stand_in(self, photos: list[int], needed: int) -> Scored:
        """CLMFL's scores, which need no fit."""
        snapshot = self.snapshot
        earlier: Scored | None = snapshot.learners.latest(Suggester)
        if earlier and needed in earlier.places:
            return earlier
        scores = replace(scored(snapshot.learner("clmfl"), snapshot.ledger, photos), is_stand_in=True)
        return snapshot.learners.kept(Suggester, photos, lambda: scores)


def start_learning(workspace: Workspace) -> None:
    """Have the model and the first photos' scores made while the server starts."""
    snapshot = workspace.snapshot()
    if snapshot.collection.is_large:
        photos = sorted({offer.photo for offer in offering.open_offers(snapshot)[:_MOST_AHEAD]})
        Suggester(workspace, snapshot).latest(photos, "queue", wait=0)


def _has(latest: Latest[Scored], photo: int) -> bool:
    return latest.result is not None and photo in latest.result.places
