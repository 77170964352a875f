"""Hand the photos of a round to the browsers that are labelling, and store their answers."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from annotator.errors import AnnotatorError
from annotator.keywords import distinct
from annotator.project.ledger import Entry, Ledger
from annotator.project.offers import Offer
from annotator.workflow.jobs import Job
from annotator.workflow.labelling.editing import take_back
from annotator.workflow.labelling.rounds import awaiting_second_reader, unanswered
from annotator.workflow.workspace import Workspace

QUEUE_LENGTH = 6
LEASE_SECONDS = 120


@dataclass(frozen=True)
class Answer:
    id: str
    kind: str
    """complete, skip or undo."""
    photo: int = 0
    keywords: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    preticked: list[str] = field(default_factory=list)
    seconds: float | None = None
    undoes: str = ""


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._project = workspace, workspace.project
        self.planning: Job[bool] | None = None
        self._leases: dict[int, tuple[str, float]] = {}
        self._lock = threading.Lock()

    def store(self, answer: Answer, who: str) -> None:
        """On disk when this returns. An answer that was stored before changes nothing."""
        history = self._project.history
        with self._project.database.transaction():
            if history.find(answer.id):
                return
            if answer.kind == "undo":
                return take_back(self._project, who, answer.undoes, answer.id)
            offer = self.offer_of(answer.photo)
            if not offer or answer.kind not in ("complete", "skip"):
                raise AnnotatorError("This photo was not offered for labelling, so the answer was not saved.")
            names = [frozenset(distinct(each)) for each in (answer.keywords, answer.guessed, answer.preticked)]
            entry = Entry(offer.photo, answer.kind, names[0], names[1], names[2], "human", offer.round, offer.reason)
            with history.change("label", who, uid=answer.id) as change:
                change.add([entry._replace(seconds=answer.seconds)])

    def offer_of(self, photo: int) -> Offer | None:
        return next((offer for offer in reversed(self._project.offers.all()) if offer.photo == photo), None)

    def queue(self, tab: str, who: str, holding: Sequence[int]) -> list[Offer]:
        """The next photos for one browser tab, starting with those that it holds. No other tab gets them."""
        length = min(QUEUE_LENGTH, max(2, self._project.settings.read().round_size))
        with self._lock:
            queue = self._lease(tab, who, holding, length)
            if len(queue) < length and not (self.planning and self.planning.running):
                self.planning = Job(lambda _: self.workspace.plan_round())
                if self.planning.wait(0.1):
                    queue = self._lease(tab, who, holding, length)
        return queue

    def release(self, tab: str) -> None:
        with self._lock:
            self._leases = {photo: lease for photo, lease in self._leases.items() if lease[0] != tab}

    def _lease(self, tab: str, who: str, holding: Sequence[int], length: int) -> list[Offer]:
        now = time.monotonic()
        others = {photo: lease for photo, lease in self._leases.items() if lease[0] != tab and lease[1] > now}
        free = [offer for offer in self._open_to(who, self._project.history.ledger()) if offer.photo not in others]
        free.sort(key=lambda offer: holding.index(offer.photo) if offer.photo in holding else len(holding))
        queue = list(islice((offer for offer in free if self._project.catalogue.path(offer.photo)), length))
        self._leases = others | {offer.photo: (tab, now + LEASE_SECONDS) for offer in queue}
        return queue

    def _open_to(self, who: str, ledger: Ledger) -> list[Offer]:
        offers = self._project.offers.all()
        waiting = awaiting_second_reader(offers, ledger, who) + unanswered(offers, ledger)
        return [offer for offer in waiting if offer.photo in self.workspace.collection.row]
