"""A project at one moment."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from annotator.models.detectors import Detectors
from annotator.project.draws import StoredDraw
from annotator.project.ledger import Ledger
from annotator.project.offers import OfferList
from annotator.project.settings import Settings
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.jobs import Jobs

Result = TypeVar("Result")


class Results:
    """What has been worked out for one collection. A new collection starts with none."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._kept: dict[object, list[tuple[object, Any]]] = {}
        """By name, the latest two with their inputs: a job may still be at the snapshot before."""
        self.refits = 0
        """How often a whole fit has taken the place of one that only followed the answers."""
        self._locks: dict[object, threading.Lock] = defaultdict(threading.Lock)

    def count_refit(self) -> int:
        with self._locks[Results]:
            self.refits += 1
            return self.refits

    def known(self, name: object, inputs: object) -> Any:
        """The result that is kept under this name for these inputs, or None."""
        return next((result for its_inputs, result in self._kept.get(name, ()) if its_inputs == inputs), None)

    def newest(self, name: object) -> Any:
        """The result that was last kept under this name, whatever its inputs were, or None."""
        return next((result for _, result in self._kept.get(name, ())), None)

    def kept(self, name: object, inputs: object, work: Callable[[], Result], most: int = 2) -> Result:
        """What `work` returns, done once for these inputs however many threads ask."""
        if (result := self.known(name, inputs)) is None:
            with self._locks[name]:
                if (result := self.known(name, inputs)) is None:
                    result = work()
                    self._kept[name] = [(inputs, result), *self._kept.get(name, [])][:most]
        return result


@dataclass(frozen=True)
class Snapshot:
    """All that a request reads. It is taken once and passed down, so its parts agree."""

    ledger: Ledger
    settings: Settings
    offers: OfferList
    draws: tuple[StoredDraw, ...]
    results: Results
    jobs: Jobs = field(default_factory=Jobs)
    refits: int = 0
    whole_fit: Detectors | None = None
    """Its detectors, once they have been `refitted`."""

    @property
    def collection(self) -> Collection:
        return self.results.collection

    @cached_property
    def keywords(self) -> list[str]:
        """The columns of every table of pairs. Places are not among them, since looks cannot tell those."""
        ledger = self.ledger
        places = {name for name in ledger.vocabulary.names(self.settings.places) if not ledger.groups.of(name)}
        return sorted(ledger.counts.keys() - places)

    @cached_property
    def column(self) -> dict[str, int]:
        return {keyword: column for column, keyword in enumerate(self.keywords)}

    def never_guessed(self) -> frozenset[str]:
        """The keywords that only people give: no export and no tile guesses them."""
        return self.ledger.vocabulary.names(self.settings.never_guess)
