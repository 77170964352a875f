"""Keep a model in step with a project's labels."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from annotator.arrays import Indices, keyword_matrix
from annotator.errors import member
from annotator.keywords import described
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.thresholds import Rule, rule
from annotator.project.ledger import Ledger
from annotator.workflow.indexing.collection import Collection

_MOST_UPDATES = 40
"""With more changed labels than this, a fresh fit is quicker."""
_QUICKLY_FITTED = 2000

Labels = dict[int, frozenset[str]]
"""By the photo's row in the collection."""


class Learner:
    """A model, and what it has learned so far. The model changes in place, so one thread has it at a time."""

    def __init__(self, name: str, collection: Collection) -> None:
        self.name = name
        self.collection = collection
        self.keywords: list[str] = []
        """The model's columns. One that the ledger has since dropped stays, with no photo, until the next fresh fit."""
        self._model = member(MODELS, name, "model")(collection.features)
        self.calibrated = self._model.calibrated
        self._rule: Rule | None = None
        self._labels: Labels = {}
        self._descriptions: list[str] = []
        self._version = -1
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def following(self, ledger: Ledger, without: Set[int] = frozenset()) -> Iterator[Model]:
        """The model as of this ledger or a later one, knowing nothing of the photos `without`."""
        with self._lock:
            if ledger.version > self._version:
                self._follow(ledger, without)
                self._version = ledger.version
                self._rule = None
            yield self._model

    def is_slow_to_start(self, ledger: Ledger) -> bool:
        return self._version < 0 and len(ledger.labels) > _QUICKLY_FITTED

    def columns(self, keywords: Iterable[str]) -> list[int]:
        """The columns of those keywords that the model has. They hold inside one `following`."""
        return [self.keywords.index(keyword) for keyword in keywords if keyword in self.keywords]

    def likeliest(self, ledger: Ledger, keyword: str, rows: Indices, count: int) -> Indices:
        """Those of the rows that most probably have a keyword, best first."""
        with self.following(ledger) as model:
            columns = self.columns([keyword])
            return model.likeliest(rows, columns[0], count) if columns else rows[:0]

    def rule(self) -> Rule:
        """The model's way from scores to keywords. It holds inside one `following`."""
        self._rule = self._rule or rule(self._model)
        return self._rule

    def _follow(self, ledger: Ledger, without: Set[int]) -> None:
        row = self.collection.row
        labels = {row[photo]: label for photo, label in ledger.labels.items() if photo in row and photo not in without}
        removed = self._labels.keys() - labels.keys()
        changed = {photo: label for photo, label in labels.items() if self._labels.get(photo) != label}
        # Names compete for a photo, so one that is gone must not stay among them.
        has_stale_name = self.collection.features.text and not ledger.counts.keys() >= set(self.keywords)
        if not self._labels or has_stale_name or len(removed) + len(changed) > _MOST_UPDATES:
            self.keywords = sorted(ledger.counts)
            self._descriptions = self._described(ledger)
            self._model.fit(list(labels), keyword_matrix(list(labels.values()), self.keywords), self._descriptions)
        else:
            self._update(ledger, removed, changed)
        self._labels = labels
        self._model.set_groups([self.columns(group.members) for group in ledger.groups])
        self._model.learn_partial(self._partial_answers(ledger, without))

    def _update(self, ledger: Ledger, removed: Set[int], changed: Labels) -> None:
        self.keywords = self.keywords + sorted(ledger.counts.keys() - set(self.keywords))
        descriptions = self._described(ledger)
        if descriptions != self._descriptions:
            self._descriptions = descriptions
            self._model.name_keywords(descriptions)
        for photo in removed:
            self._model.forget(photo)
        for photo, label in changed.items():
            self._model.learn(photo, keyword_matrix([label], self.keywords)[0])

    def _described(self, ledger: Ledger) -> list[str]:
        """What the model is told of each column: its name, and its meaning if the encoder can read that."""
        if not self.collection.features.text:
            return self.keywords
        return [described(keyword, ledger.meanings.get(keyword, "")) for keyword in self.keywords]

    def _partial_answers(self, ledger: Ledger, without: Set[int]) -> dict[int, dict[int, bool]]:
        """The answers about photos with no label, by column and row."""
        row = self.collection.row
        column = {keyword: at for at, keyword in enumerate(self.keywords)}
        answers: dict[int, dict[int, bool]] = defaultdict(dict)
        for photo in (ledger.partial.keys() & row.keys()) - without:
            for keyword, is_yes in ledger.partial[photo].items():
                answers[column[keyword]][row[photo]] = is_yes
        return answers
