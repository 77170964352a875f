"""What to ask a person next. It is pure, and the app, the Python interface and `effort` all ask here."""

import math
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from annotator.arrays import Indices, among, indices
from annotator.evaluation.quality import STALE, Quality
from annotator.models.guesses import Guesses
from annotator.models.probabilities import Survey, probabilities_of
from annotator.selection.checks import Draw, draw_checks
from annotator.selection.costs import Pace
from annotator.selection.mending import MOST_TILES, Mending, Remedy, asked_on_pages, uncovered_share

FIRST_LABELS = 40
"""Before this many, the probabilities are too rough to choose by."""
MOST_UNCOVERED = 0.15
MARGIN = 1.2
"""Checking for the goal begins once this many times the likeliest errors would still meet it. Mending is quicker."""
CHECK_LABELS = 20
CHECK_TILES = 48
"""The size of a draw, as labels and as tiles."""
LABELS_BEFORE_CHECKS = 200
"""Short of the goal, checks by whole labels wait until they are a small part of the work."""
MOST_TILES_A_CHECK = 2
"""Photos with more open questions than this are checked by labels."""
_PAGE_SHORTLIST = 250


class Task(StrEnum):
    COVER = auto()
    """A round that teaches, since part of the collection is unlike all that is answered."""
    TEACH = auto()
    DOUBTS = auto()
    PAGE = auto()
    DRAW = auto()
    """Draw checks, and plan again."""
    CHECK_LABELS = auto()
    CHECK_PAGE = auto()
    DONE = auto()
    STUCK = auto()
    """The goal is not shown, but every open photo is skipped."""

    @property
    def is_checking(self) -> bool:
        return self in (Task.DRAW, Task.CHECK_LABELS, Task.CHECK_PAGE)


@dataclass(frozen=True)
class Plan:
    task: Task
    photos: Indices = field(default_factory=indices)
    """Empty where the project's strategy picks them."""
    keyword: int | None = None
    """A page's column."""


@dataclass(frozen=True)
class Situation:
    """The photos that are being worked on, and all that the choice rests on."""

    survey: Survey
    guesses: Guesses
    quality: Quality
    goal: float
    latest_draw: Draw | None
    unchecked: Indices
    """The photos of that draw which wait for their answers."""
    askable: Indices
    """The open photos that are not skipped."""
    offerable: Indices
    """Those of them that a round can have."""
    round_size: int
    pace: Pace = field(default_factory=Pace)

    @cached_property
    def mending(self) -> Mending:
        return Mending(self.survey, self.guesses, self.pace)

    @cached_property
    def checks_by_tiles(self) -> bool:
        return _suits_tiles(asked_on_pages(self.survey.sample, self.survey.model.groups).sum(axis=1))

    @property
    def check_count(self) -> int:
        return min(CHECK_TILES if self.checks_by_tiles else CHECK_LABELS, len(self.survey.open_photos))

    def draw(self, rng: np.random.Generator) -> Draw:
        return draw_checks(self.survey, self.guesses, self.check_count, rng)


def plan(situation: Situation, by_pages: bool = True) -> Plan:
    """The next piece of work. Without `by_pages`, it is the best for somebody who would rather label."""
    model = situation.survey.model
    if len(situation.unchecked):
        return _checking(situation, by_pages)
    if model.answers.keyword_count and situation.quality.meets(situation.goal):
        return Plan(Task.DONE)
    if not len(situation.askable):
        return Plan(Task.STUCK)
    if len(situation.offerable) and (len(model.answers.photos) < FIRST_LABELS or not model.answers.keyword_count):
        return Plan(Task.TEACH)
    if _is_time_to_check(situation):
        return Plan(Task.DRAW)
    if uncovered_share(model.features, situation.offerable, model.answers.photos) > MOST_UNCOVERED:
        return Plan(Task.COVER)
    return _best_mending(situation, by_pages)


def seconds_left(situation: Situation) -> float:
    """Roughly how long the mending will take. How many checks will then show the goal cannot be told."""
    quality = situation.quality
    share = 1 - quality.allowed_errors(situation.goal) / MARGIN / max(quality.likeliest_errors, 1e-9)
    return situation.mending.seconds_to_mend(max(share, 0))


def _is_time_to_check(situation: Situation) -> bool:
    """Near the goal, until it is shown. Short of it, only often enough to keep the range of use."""
    quality = situation.quality
    if MARGIN * quality.likeliest_errors <= quality.allowed_errors(situation.goal):
        return True
    if situation.latest_draw:
        return bool(STALE**2 * quality.expected.errors[-1] < situation.latest_draw.believed)
    return situation.checks_by_tiles or len(situation.survey.model.photos) >= LABELS_BEFORE_CHECKS


def _checking(situation: Situation, by_pages: bool) -> Plan:
    model = situation.survey.model
    photos = situation.unchecked
    is_asked = asked_on_pages(probabilities_of(model, photos), model.groups)
    if not (by_pages and _suits_tiles(is_asked.sum(axis=1))):
        return Plan(Task.CHECK_LABELS, photos)
    keyword = int(is_asked.sum(axis=0).argmax())
    # A group's checks share their pages, class by class, or else each rare class would get a page of one tile.
    columns = next((group for group in model.groups if keyword in group), [keyword])
    members, places = np.nonzero(is_asked[:, columns].T)
    pages = math.ceil(len(places) / MOST_TILES)
    return Plan(Task.CHECK_PAGE, photos[np.array_split(places, pages)[0]], int(columns[members[0]]))


def _suits_tiles(questions: Indices) -> bool:
    """Whether photos with so many open questions each, (n_photos,), are quicker to check on pages."""
    return bool(questions.mean() <= MOST_TILES_A_CHECK)


def _best_mending(situation: Situation, by_pages: bool) -> Plan:
    survey = situation.survey
    options = situation.mending.options(situation.offerable, situation.askable, situation.round_size)
    rounds = [option for option in options if option.work != Remedy.PAGE]
    best = max(options if by_pages or not rounds else rounds, key=lambda option: option.rate, default=None)
    if best is None:  # the sample of a large collection has nothing to offer
        return Plan(Task.TEACH if len(situation.offerable) else Task.DRAW)
    if best.keyword is not None:
        photos = among(survey.sample.photos, situation.askable)
        if survey.scale > 1:
            photos = np.union1d(photos, survey.model.shortlist(situation.askable, [[best.keyword]], _PAGE_SHORTLIST))
        pairs = survey.sample if len(photos) == len(survey.sample.photos) else probabilities_of(survey.model, photos)
        return Plan(Task.PAGE, situation.mending.page(pairs, best.keyword), best.keyword)
    if best.work == Remedy.DOUBTS:
        return Plan(Task.DOUBTS, situation.mending.doubts(situation.offerable, situation.round_size))
    return Plan(Task.TEACH)
