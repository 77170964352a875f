"""Keep a model in step with a project's labels."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

import numpy as np

from annotator.arrays import Bools, Indices, indices, keyword_matrix, without
from annotator.errors import member
from annotator.keywords import described
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.detectors import Detectors
from annotator.models.thresholds import Rule, rule
from annotator.project.ledger import Ledger
from annotator.workflow.indexing.collection import Collection

_MOST_FORGOTTEN = 40
_MOST_ADDED = 1000
"""With more changed labels than these, a fresh fit is quicker."""
_QUICKLY_FITTED = 2000
_ACTIONS_BETWEEN_CHECKPOINTS = 100


class Learner:
    """A model, and what it has learned so far. The model changes in place, so one thread has it at a time.

    One that `is_stored` starts from its checkpoint. It compares that with the ledger, so any earlier state will do.
    """

    def __init__(self, name: str, collection: Collection, is_stored: bool = False) -> None:
        self.name = name
        self.collection = collection
        self.keywords: list[str] = []
        """The model's columns: the keywords of the ledger that it follows, sorted."""
        self._model = member(MODELS, name, "model")(collection.features)
        self.calibrated = self._model.calibrated
        self._rule: Rule | None = None
        self._ledger: Ledger | None = None
        self._without: Set[int] = frozenset()
        self._checkpoint = collection.checkpoint(name) if is_stored and isinstance(self._model, Detectors) else None
        self._stored_version: int | None = None
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def following(self, ledger: Ledger, without: Set[int] = frozenset()) -> Iterator[Model]:
        """The model as of this ledger or a later one, knowing nothing of the photos `without`."""
        with self._lock:
            if not self._ledger or ledger.version > self._ledger.version:
                self._follow(ledger, without)
            yield self._model

    def is_slow_to_start(self, ledger: Ledger) -> bool:
        """Whether the first scores will take a long fit."""
        if self._ledger or not self.calibrated or len(ledger.labels) <= _QUICKLY_FITTED:
            return False
        return not (self._checkpoint and self._checkpoint.exists())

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

    def store(self) -> None:
        """Bring the checkpoint up to date, if there is to be one."""
        if not (self._checkpoint and self._ledger):
            return
        with self._lock:
            assert isinstance(self._model, Detectors)
            if self._ledger and self._ledger.version != self._stored_version:
                self._checkpoint.store({"keywords": np.array(self.keywords, str), **self._model.arrays()})
                self._stored_version = self._ledger.version

    def _follow(self, ledger: Ledger, without: Set[int]) -> None:
        earlier = self._ledger
        self._rule = None
        try:
            is_current = not earlier and self._restore()
            touched = ledger.changed_since(earlier) | (without ^ self._without) if earlier else None
            is_current &= not self._learn(ledger, without, touched)
        except BaseException:  # half a change would go unnoticed
            self._model = MODELS[self.name](self.collection.features)
            self._ledger = None
            self.keywords = []
            raise
        self._ledger = ledger
        self._without = without
        if is_current:
            self._stored_version = ledger.version
        if self._stored_version is None or ledger.version - self._stored_version >= _ACTIONS_BETWEEN_CHECKPOINTS:
            self.store()

    def _restore(self) -> bool:
        """Start from the checkpoint. False if there is none, or if some of it must be worked out again."""
        stored = self._checkpoint.load() if self._checkpoint else None
        if not stored:
            return False
        assert isinstance(self._model, Detectors)
        self.keywords = stored["keywords"].tolist()
        return self._model.restore(stored)

    def _learn(self, ledger: Ledger, without: Set[int], touched: Set[int] | None) -> bool:
        """Teach the model the ledger, in which only the `touched` photos may be news. Returns whether anything was."""
        model = self._model
        keywords = sorted(ledger.counts)
        names = self._described(ledger, keywords)
        is_renamed = keywords != self.keywords or names != model.names
        if keywords != self.keywords:
            column_of = {keyword: column for column, keyword in enumerate(self.keywords)}
            model.rearrange(indices(column_of.get(keyword, -1) for keyword in keywords))
            self.keywords = keywords
        if is_renamed:
            model.name_keywords(names)
        has_new_labels = self._learn_labels(ledger, without, touched)
        groups = [self.columns(group.members) for group in ledger.groups]
        is_regrouped = groups != model.groups
        model.set_groups(groups)
        answers = self._partial_answers(ledger, without)
        has_new_answers = answers != model.partial_answers
        model.learn_partial(answers)
        return is_renamed or has_new_labels or is_regrouped or has_new_answers

    def _learn_labels(self, ledger: Ledger, left_out: Set[int], touched: Set[int] | None) -> bool:
        model = self._model
        rows, labels = self._labels_of(ledger, ledger.labels if touched is None else touched, left_out)
        suspects = model.photos if touched is None else np.intersect1d(self.collection.rows(touched), model.photos)
        gone = without(suspects, rows)
        is_known = np.isin(rows, model.photos)
        added = len(rows) - is_known.sum()
        if len(gone) > _MOST_FORGOTTEN or added > min(_MOST_ADDED, len(model.photos)):
            if touched is not None:
                rows, labels = self._labels_of(ledger, ledger.labels, left_out)
            model.fit(rows, labels, model.names)
            return True
        is_news = ~is_known
        is_news[is_known] = (model.labels[model.rows_of(rows[is_known])] != labels[is_known]).any(axis=1)
        if is_news.any():
            model.learn_all(rows[is_news], labels[is_news])
        for row in gone.tolist():
            model.forget(row)
        return bool(is_news.any() or len(gone))

    def _labels_of(self, ledger: Ledger, photos: Iterable[int], left_out: Set[int]) -> tuple[Indices, Bools]:
        """The rows of those of the photos that have a label to learn from, and the labels."""
        rows = self.collection.rows(photo for photo in photos if photo in ledger.labels and photo not in left_out)
        return rows, keyword_matrix([ledger.labels[photo] for photo in self.collection.photos(rows)], self.keywords)

    def _described(self, ledger: Ledger, keywords: list[str]) -> list[str]:
        """What the model is told of each column: its name, and its meaning if the encoder can read that."""
        if not self.collection.features.text:
            return keywords
        return [described(keyword, ledger.meanings.get(keyword, "")) for keyword in keywords]

    def _partial_answers(self, ledger: Ledger, without: Set[int]) -> dict[int, dict[int, bool]]:
        """The answers about photos with no label, by column and row."""
        row = self.collection.row
        column = {keyword: at for at, keyword in enumerate(self.keywords)}
        answers: dict[int, dict[int, bool]] = defaultdict(dict)
        for photo, given in ledger.partial.items():
            if photo in row and photo not in without:
                for keyword, is_yes in given.items():
                    answers[column[keyword]][row[photo]] = is_yes
        return answers
