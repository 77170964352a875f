"""Play a person who keywords a whole data set, and score the collection against the time that it takes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

import numpy as np

from annotator.arrays import Bools, Floats, Indices, at_most, indices, without
from annotator.evaluation.account import CUT
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.keystrokes import are_trusted
from annotator.evaluation.retrieval import pair_f1, quality
from annotator.models.detectors import Detectors
from annotator.models.language import CLMFL
from annotator.models.thresholds import SURE, top
from annotator.selection import DEFAULT_STRATEGY, STRATEGIES, choose
from annotator.selection.checks import few_checks
from annotator.selection.costs import SUGGESTIONS, Pace, label_seconds, page_seconds
from annotator.selection.doubts import expected_errors
from annotator.selection.next_step import Situation, WorkKind, next_step, page_of, uncovered_share
from annotator.selection.pool import Pool

ROUND_SIZE = 20


class Plan(StrEnum):
    GUIDED = "guided"
    """The app's own next step, check photos included."""
    LABELS = "labels"
    """Rounds of the default strategy alone."""
    RANDOM = "random"


@dataclass(frozen=True)
class EffortRow:
    """The collection after some minutes of work: people's answers where there are any, and guesses elsewhere."""

    plan: Plan
    seed: int
    minutes: float
    pair_f1: float
    f1: float
    """As elsewhere, from the means over keywords."""
    labels: int
    answers: int
    """Those given on pages."""
    expected_errors: float
    errors: int


def effort(dataset: Dataset, plan: Plan, seed: int, minutes: Sequence[float]) -> Iterator[EffortRow]:
    """A row for each of these times. It counts the labels and pages that are finished by then."""
    person = _Person(dataset, np.random.default_rng(seed))
    tasks = person.tasks(plan)
    task = next(tasks, None)
    clock = 0.0
    for mark in sorted(minutes):
        while task is not None and clock + task.seconds <= 60 * mark:
            clock += task.seconds
            person.do(task)
            task = next(tasks, None)
        yield _row(dataset.labels, person, plan, seed, mark)


@dataclass(frozen=True)
class _Task:
    """A label for one photo or, with a keyword, a page."""

    photos: Indices
    seconds: float
    keyword: int | None = None


class _Person:
    """Somebody who answers from the reference, with the model that learns from them."""

    def __init__(self, dataset: Dataset, rng: np.random.Generator) -> None:
        self._truth = dataset.labels
        self._features = dataset.features.with_cosines_kept()
        self._rng = rng
        self._model = Detectors(self._features).fit([], self._truth[:0], dataset.keywords)
        self._checks = indices()
        self._guessed: list[tuple[int, int]] = []
        """For each label with confident suggestions: how many, and how many of them were right."""
        self.is_labelled: Bools = np.zeros(len(self._truth), dtype=bool)
        self.is_answered: Bools = np.zeros(self._truth.shape, dtype=bool)
        self.page_answers = 0

    def tasks(self, plan: Plan) -> Iterator[_Task]:
        """The work of a plan. Each round or page is chosen once the one before it is done."""
        while not self.is_labelled.all():
            chances = self.chances()
            match plan:
                case Plan.RANDOM:
                    yield from self._round("random", chances)
                case Plan.LABELS:
                    yield from self._round(DEFAULT_STRATEGY, chances)
                case Plan.GUIDED:
                    yield from self._guided(chances)
                case unknown:
                    assert_never(unknown)

    def do(self, task: _Task) -> None:
        if task.keyword is None:
            [photo] = task.photos.tolist()
            self._model.learn(photo, self._truth[photo])
            self.is_labelled[photo] = True
            self.is_answered[photo] = True
        else:
            self.is_answered[task.photos, task.keyword] = True
            self.page_answers += len(task.photos)

    def chances(self) -> Floats:
        """(n_photos, n_keywords), with each answered pair at 0 or 1."""
        partial: dict[int, dict[int, bool]] = {}
        for photo, keyword in np.argwhere(self.is_answered & ~self.is_labelled[:, None]).tolist():
            partial.setdefault(keyword, {})[photo] = bool(self._truth[photo, keyword])
        self._model.learn_partial(partial)
        scores = np.zeros(self._truth.shape, np.float32)
        scores[~self.is_labelled] = self._model.scores(np.flatnonzero(~self.is_labelled))
        return np.where(self.is_answered, self._truth, scores)

    def _guided(self, chances: Floats) -> Iterator[_Task]:
        labelled = np.flatnonzero(self.is_labelled)
        uncovered = uncovered_share(self._features, np.flatnonzero(~self.is_labelled), labelled)
        step = next_step(Situation(chances, ~self.is_labelled, len(labelled), uncovered), ROUND_SIZE, Pace())
        assert step is not None, "a photo is left to label"
        match step.kind:
            case WorkKind.TEACH:
                yield from self._round(DEFAULT_STRATEGY, chances, few_checks(ROUND_SIZE))
            case WorkKind.DOUBTS:
                yield from self._round("errors", chances, few_checks(ROUND_SIZE))
            case WorkKind.PAGE:
                candidates = np.flatnonzero(~self.is_answered[:, step.keyword])
                page = candidates[page_of(chances[candidates, step.keyword])]
                yield _Task(page, page_seconds(len(page)), step.keyword)
            case unknown:
                assert_never(unknown)

    def _round(self, strategy: str, chances: Floats, check_count: int = 0) -> Iterator[_Task]:
        free = np.flatnonzero(~self.is_labelled)
        checks = at_most(min(check_count, len(free) // 2), free, self._rng)
        steering = without(np.flatnonzero(self.is_labelled), self._checks)
        selector = CLMFL(self._features).fit(steering, self._truth[steering])
        pool = Pool(selector, without(free, checks), np.arange(len(chances)), guess=chances.__getitem__)
        picks = choose(STRATEGIES[strategy], pool, ROUND_SIZE - len(checks), self._rng)
        self._checks = np.append(self._checks, checks)
        for photo in [*picks.tolist(), *checks.tolist()]:
            yield self._label(photo, chances[[photo]], is_check=photo in checks)

    def _label(self, photo: int, chances: Floats, is_check: bool) -> _Task:
        """The task of labelling a photo, with its suggestions as they were when its round was chosen."""
        truth = self._truth[[photo]]
        offered = top(chances, SUGGESTIONS)
        guessed = offered & (chances >= SURE)
        ticked = guessed if are_trusted(reversed(self._guessed)) else truth & self.is_answered[[photo]]
        if guessed.any():
            self._guessed.append((int(guessed.sum()), int((guessed & truth).sum())))
        [seconds] = label_seconds(truth, offered, ticked & (not is_check))
        return _Task(indices([photo]), float(seconds))


def _row(truth: Bools, person: _Person, plan: Plan, seed: int, minutes: float) -> EffortRow:
    chances = person.chances()
    given = chances >= CUT
    return EffortRow(
        plan=plan,
        seed=seed,
        minutes=minutes,
        pair_f1=pair_f1(truth, given),
        f1=quality(truth, given).f1,
        labels=int(person.is_labelled.sum()),
        answers=person.page_answers,
        expected_errors=float(expected_errors(chances).sum(dtype=float)),
        errors=int((given != truth).sum()),
    )
