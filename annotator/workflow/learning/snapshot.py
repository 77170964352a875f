"""A project and its models at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from annotator.project.ledger import Ledger
from annotator.project.offers import OfferList
from annotator.project.settings import Settings
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.learner import Learner

Result = TypeVar("Result")


class _Role(Enum):
    SUGGESTING = auto()
    SELECTING = auto()


class Learners:
    """The models of one collection, and what has been computed with them. A new collection gets new ones."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._results: dict[object, tuple[object, Any]] = {}
        self._learners: dict[tuple[str, _Role], Learner] = {}

    def get(self, model: str, role: _Role) -> Learner:
        if known := self._learners.get((model, role)):
            return known
        # Of two threads that get here at once, both go on with the first one's learner.
        return self._learners.setdefault((model, role), Learner(model, self.collection, role == _Role.SUGGESTING))

    def store(self) -> None:
        """Bring the models' checkpoints up to date."""
        for learner in list(self._learners.values()):
            learner.store()

    def known(self, name: object, inputs: object) -> Any:
        """The result that is kept under this name for these inputs, or None."""
        kept_inputs, result = self._results.get(name, (None, None))
        return result if kept_inputs == inputs else None

    def latest(self, name: object) -> Any:
        """The result that is kept under this name, whatever its inputs were, or None."""
        _, result = self._results.get(name, (None, None))
        return result

    def kept(self, name: object, inputs: object, compute: Callable[[], Result]) -> Result:
        """What `compute` returns. The result that is kept under this name serves while its inputs are the same."""
        kept = self._results.get(name)
        if kept is None or kept[0] != inputs:
            kept = (inputs, compute())
            self._results[name] = kept
        return kept[1]


@dataclass(frozen=True)
class Snapshot:
    """All that a request reads. It is taken once and passed down, so its parts agree and need no lock."""

    ledger: Ledger
    settings: Settings
    offers: OfferList
    learners: Learners

    @property
    def collection(self) -> Collection:
        return self.learners.collection

    def never_guessed(self) -> frozenset[str]:
        """The keywords that only people give: no export and no tile guesses them."""
        return self.ledger.vocabulary.names(self.settings.never_guess)

    def learner(self, model: str | None = None) -> Learner:
        """The learner of a model that knows every label; by default, of the project's model."""
        return self.learners.get(model or self.settings.model, _Role.SUGGESTING)

    def selector(self, model: str = "clmfl") -> Learner:
        """A model that picks the rounds. It is kept apart, since it must not know the check photos' labels."""
        return self.learners.get(model, _Role.SELECTING)

    def cached(self, compute: Callable[..., Result], *arguments: Any) -> Result:
        """compute(snapshot, *arguments), kept until an answer, a setting or an argument changes."""
        inputs = (self.ledger.version, self.settings, arguments)
        return self.learners.kept(compute, inputs, lambda: compute(self, *arguments))
