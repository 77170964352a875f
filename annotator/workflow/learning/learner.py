"""Keep a model in step with a project's labels."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from annotator.arrays import Indices, keyword_matrix
from annotator.errors import member
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.thresholds import Rule, rule
from annotator.project.ledger import Ledger
from annotator.workflow.indexing.collection import Collection

_MOST_UPDATES, _QUICKLY_FITTED = 40, 2000


class Learner:
    def __init__(self, name: str, collection: Collection) -> None:
        self.name, self.collection = name, collection
        self.keywords: list[str] = []
        """The model's columns. One that the ledger has since dropped stays, with no photo, until the next fresh fit."""
        self._model = member(MODELS, name, "model")(collection.features)
        self.calibrated = self._model.calibrated
        self._rule: Rule | None = None
        self._labels: dict[int, frozenset[str]] = {}
        self._version = -1
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def following(self, ledger: Ledger, without: Set[int] = frozenset()) -> Iterator[Model]:
        """The model as of this ledger or a later one, for one thread at a time."""
        with self._lock:
            if ledger.version > self._version:
                self._follow(ledger, without)
                self._version, self._rule = ledger.version, None
            yield self._model

    def is_slow_to_start(self, ledger: Ledger) -> bool:
        return self._version < 0 and len(ledger.labels) > _QUICKLY_FITTED

    def columns(self, keywords: Iterable[str]) -> list[int]:
        """Of those that the model has. Like `rule`, it holds inside one `following`."""
        return [self.keywords.index(keyword) for keyword in keywords if keyword in self.keywords]

    def likeliest(self, ledger: Ledger, keyword: str, rows: Indices, count: int) -> Indices:
        with self.following(ledger) as model:
            return model.likeliest(rows, columns[0], count) if (columns := self.columns([keyword])) else rows[:0]

    def rule(self) -> Rule:
        self._rule = self._rule or rule(self._model)
        return self._rule

    def _follow(self, ledger: Ledger, without: Set[int]) -> None:
        row = self.collection.row
        labels = {row[photo]: label for photo, label in ledger.labels.items() if photo in row and photo not in without}
        removed = self._labels.keys() - labels.keys()
        changed = [photo for photo, label in labels.items() if self._labels.get(photo) != label]
        # Names compete for a photo, so one that is gone must not stay among them.
        has_stale_name = self.collection.features.text and not ledger.counts.keys() >= set(self.keywords)
        if not self._labels or has_stale_name or len(removed) + len(changed) > _MOST_UPDATES:
            self.keywords = sorted(ledger.counts)
            self._model.fit(list(labels), keyword_matrix(list(labels.values()), self.keywords), self.keywords)
        else:
            if new := sorted(ledger.counts.keys() - set(self.keywords)):
                self.keywords = self.keywords + new
                self._model.name_keywords(self.keywords)
            for photo in removed:
                self._model.forget(photo)
            for photo in changed:
                self._model.learn(photo, keyword_matrix([labels[photo]], self.keywords)[0])
        self._labels = labels
        self._model.learn_partial(self._partial(ledger, without))

    def _partial(self, ledger: Ledger, without: Set[int]) -> dict[int, dict[int, bool]]:
        row, column = self.collection.row, {keyword: at for at, keyword in enumerate(self.keywords)}
        answers: dict[int, dict[int, bool]] = defaultdict(dict)
        for photo in (ledger.partial.keys() & row.keys()) - without:
            for keyword, yes in ledger.partial[photo].items():
                answers[column[keyword]][row[photo]] = yes
        return answers
