"""Play a person who keywords a whole data set, and score the collection against the time that it takes them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from annotator.arrays import Bools, Indices, among, indices
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.expectation import expectation_of
from annotator.evaluation.keystrokes import are_trusted
from annotator.evaluation.quality import Checked, quality_of, slips_in
from annotator.evaluation.retrieval import pair_f1, quality
from annotator.models.answers import Answers, states_of
from annotator.models.detectors import Detectors
from annotator.models.guesses import Guesses
from annotator.models.language import CLMFL
from annotator.models.probabilities import in_blocks, probabilities_of, survey_of
from annotator.models.thresholds import SURE, top
from annotator.project.settings import Settings
from annotator.selection import STRATEGIES, few_checks, pick_round
from annotator.selection.checks import Draw
from annotator.selection.costs import SUGGESTIONS, label_seconds, page_seconds
from annotator.selection.pool import Pool
from annotator.workflow.rounds.planner import Situation, Task, plan


class Policy(StrEnum):
    GUIDED = "guided"
    """The app's own next step, checks included."""
    LABELS = "labels"
    """Rounds of the default strategy alone."""
    RANDOM = "random"


@dataclass(frozen=True)
class EffortRow:
    """The collection after some minutes of work: people's answers where there are any, and guesses elsewhere."""

    plan: Policy
    seed: int
    minutes: float
    pair_f1: float
    f1: float
    """As elsewhere, from the means over keywords."""
    labels: int
    answers: int
    """The tiles of pages."""
    expected_errors: float
    errors: int
    low: float | None
    high: float | None
    checks: int
    done: bool


def effort(
    dataset: Dataset, policy: Policy, seed: int, minutes: Sequence[float], goal: float | None = None
) -> Iterator[EffortRow]:
    """A row for each of these times, which ascend. With a `goal`, the last is for when the work ends."""
    person = Player(dataset, policy, seed, goal)
    for mark in minutes:
        person.work_until(60 * mark)
        if goal and person.has_finished:
            break
        yield person.row(mark)
    if goal:
        person.work_until(math.inf)
        yield person.row(person.clock / 60)


@dataclass(frozen=True)
class _Chore:
    """A label for one photo, or a page."""

    photos: Indices
    keywords: list[int] | slice
    seconds: float


class Player:
    """Somebody who answers from the reference, with the model that learns from them."""

    def __init__(self, dataset: Dataset, policy: Policy, seed: int, goal: float | None) -> None:
        self.clock = 0.0
        self._dataset = dataset
        self._policy = policy
        self._seed = seed
        self._goal = goal or 1.0
        self._rng = np.random.default_rng(seed)
        self._is_answered: Bools = np.zeros(dataset.labels.shape, dtype=bool)
        self._labels = 0
        self._tiles = 0
        self._draws: list[Draw] = []
        self._drawn_evenly: list[int] = []
        self._guessed: list[tuple[int, int]] = []
        """For each label with confident suggestions: how many, and how many of them were right."""
        self._chores: list[_Chore] = []

    @property
    def has_finished(self) -> bool:
        self._chores = self._chores or self._next_chores()
        return not self._chores

    @property
    def check_count(self) -> int:
        """How many photos have been drawn as checks."""
        return sum(len(draw.photos) for draw in self._draws)

    def work_until(self, seconds: float) -> None:
        """Do the labels and pages that are finished by then."""
        while not self.has_finished and self.clock + self._chores[0].seconds <= seconds:
            self._do(self._chores.pop(0))

    def take_step(self) -> None:
        """Do one whole round or page."""
        while self._chores:
            self._do(self._chores.pop(0))

    def row(self, minutes: float) -> EffortRow:
        situation = self.situation
        survey = situation.survey
        truth = self._dataset.labels
        claimed = truth & self._is_answered
        for block in [survey.sample] if survey.scale == 1 else in_blocks(survey.model, survey.open_photos):
            claimed[block.photos] |= situation.guesses.among(block)
        low, high = (None if end is None else float(end[-1]) for end in (situation.quality.low, situation.quality.high))
        return EffortRow(
            plan=self._policy,
            seed=self._seed,
            minutes=minutes,
            pair_f1=pair_f1(truth, claimed),
            f1=quality(truth, claimed).f1,
            labels=self._labels,
            answers=self._tiles,
            expected_errors=float(situation.quality.expected.errors[-1]),
            errors=int((claimed != truth).sum()),
            low=low,
            high=high,
            checks=situation.quality.checks,
            done=situation.quality.meets(self._goal),
        )

    @cached_property
    def situation(self) -> Situation:
        dataset = self._dataset
        photos = np.arange(len(dataset.labels))
        answers = Answers.of(photos, states_of(dataset.labels) * self._is_answered, dataset.groups)
        finished = [draw for draw in self._draws if self._is_answered[draw.photos].all()]
        checked = [Checked(draw, dataset.labels[draw.photos]) for draw in finished]
        survey = survey_of(
            Detectors(dataset.features, slips_in(checked)).fit_answers(answers, dataset.keywords), photos
        )
        guesses = Guesses.at_precision(survey.sample, Settings.precision, np.ones(len(dataset.keywords), bool))
        standing = quality_of(expectation_of(survey, guesses), checked)
        free = survey.open_photos
        latest = self._draws[-1] if self._draws else None
        unchecked = among(latest.photos, free) if latest else indices()
        return Situation(survey, guesses, standing, self._goal, latest, unchecked, free, free, Settings.round_size)

    def _do(self, chore: _Chore) -> None:
        self.clock += chore.seconds
        for photo in chore.photos:
            self._is_answered[photo, chore.keywords] = True
        if isinstance(chore.keywords, slice):
            self._labels += 1
        else:
            self._tiles += len(chore.photos)
        vars(self).pop("situation", None)

    def _next_chores(self) -> list[_Chore]:
        situation = self.situation
        if self._policy != Policy.GUIDED:
            return self._round(Settings.strategy if self._policy == Policy.LABELS else "random", even_count=0)
        step = plan(situation)
        match step.task:
            case Task.COVER | Task.TEACH:
                return self._round(Settings.strategy, few_checks(Settings.round_size))
            case Task.DOUBTS | Task.CHECK_LABELS:
                return self._label_all(step.photos, unticked=step.photos if step.task == Task.CHECK_LABELS else [])
            case Task.PAGE | Task.CHECK_PAGE:
                group = next((columns for columns in self._dataset.groups if step.keyword in columns), None)
                return [_Chore(step.photos, list(group or [step.keyword or 0]), page_seconds(len(step.photos)))]
            case Task.DRAW:
                draw = situation.draw(self._rng)
                self._draws.append(draw)
                self.situation = replace(situation, latest_draw=draw, unchecked=draw.photos)
                return self._next_chores()
            case Task.DONE | Task.STUCK:
                return []

    def _round(self, strategy: str, even_count: int) -> list[_Chore]:
        survey = self.situation.survey
        selector = CLMFL(survey.model.features).fit_answers(survey.model.answers.without(np.array(self._drawn_evenly)))
        pool = Pool(selector, survey.open_photos, survey.photos)
        picks, evenly = pick_round(STRATEGIES[strategy], pool, Settings.round_size, even_count, self._rng)
        self._drawn_evenly += evenly.tolist()
        return self._label_all(np.concatenate([picks, evenly]), unticked=evenly)

    def _label_all(self, photos: Indices, unticked: Sequence[int] | Indices) -> list[_Chore]:
        """A chore for each photo, with its suggestions as they were when its round was chosen."""
        pairs = probabilities_of(self.situation.survey.model, photos)
        offered = top(pairs.values, SUGGESTIONS)
        chores = []
        for at, photo in enumerate(photos):
            truth = self._dataset.labels[photo]
            guessed = offered[at] & (pairs.values[at] >= SURE)
            ticked = truth & ~pairs.is_open[at]
            if are_trusted(reversed(self._guessed)) and photo not in unticked:
                ticked |= guessed
            if guessed.any():
                self._guessed.append((int(guessed.sum()), int((guessed & truth).sum())))
            [seconds] = label_seconds(truth[None], offered[[at]], ticked[None])
            chores.append(_Chore(photos[[at]], slice(None), float(seconds)))
        return chores
