"""The account of a project: how much is answered, what the model believes of the rest, and what checks have shown."""

import operator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, reduce

import numpy as np

from annotator.arrays import Indices, at_most, fixed_rng, without
from annotator.evaluation.expectation import expectation_of
from annotator.evaluation.quality import Quality, quality_of
from annotator.features.vectors import Features
from annotator.models.probabilities import Survey
from annotator.workflow.learning.checks import Batch, batches, photos_between
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.guessing import guesses, survey
from annotator.workflow.learning.snapshot import Snapshot

ENOUGH_EXAMPLES = 5
_FAMILIAR = 0.95
"""A new photo is unlike the old ones if this share of those have a closer neighbour among themselves."""
_MOST_COMPARED = 2000


class KeywordState(StrEnum):
    """What is left to do for a keyword. The values are shown."""

    NEEDS_SWEEP = "needs a sweep"
    NEEDS_EXAMPLES = "needs examples"
    NEEDS_CHECKS = "needs checks"
    """It may meet the goal, but that is not shown."""
    DONE = "done"


@dataclass(frozen=True)
class KeywordAccount:
    """One keyword's line."""

    keyword: str
    state: KeywordState
    photos: int
    """Those that people gave it."""
    answered: float
    """The share of photos for which a person said yes or no."""
    low: float | None
    high: float | None
    """The range of its F1, once there are checks."""
    wrong: float | None = None
    missing: float | None = None
    precision: float | None = None
    recall: float | None = None
    """These four are the model's belief, and None while the keyword has too few examples."""


@dataclass(frozen=True)
class Part:
    """The photos with ids `after` one, up to where the next part begins. Each must reach the goal by itself."""

    after: int
    survey: Survey
    batches: list[Batch]
    quality: Quality


@dataclass(frozen=True)
class NewPhotos:
    """Those that were added to a finished collection."""

    count: int
    unlike: int
    """About how many of them look unlike any that was there."""


@dataclass(frozen=True)
class Account:
    """The pairs of the photos that are present, but for a reference's test photos, which nobody answers."""

    keywords: list[str]
    """The columns of `quality`."""
    parts: list[Part]
    """All but the last have reached the goal."""
    goal: float
    labelled: int
    test_photos: int
    new: NewPhotos | None
    is_sampled: bool
    is_growing: bool
    """Whether more photos are being indexed, of which it says nothing."""

    @cached_property
    def quality(self) -> Quality:
        return reduce(operator.add, (part.quality for part in self.parts))

    @property
    def photos(self) -> int:
        return sum(len(part.survey.photos) for part in self.parts)

    @property
    def answered(self) -> float:
        """The share of all pairs that people have answered."""
        expected = self.quality.expected
        return float((expected.pairs - expected.open)[-1] / max(expected.pairs[-1], 1))

    @property
    def is_complete(self) -> bool:
        """Whether people have answered every pair."""
        return self.answered == 1 and not self.is_growing

    @property
    def is_at_goal(self) -> bool:
        """Whether the lower end of the range meets the goal, for the newest photos too."""
        has_all = bool(self.keywords) and self.photos > 0 and not self.is_growing
        return has_all and self.parts[-1].quality.meets(self.goal)

    @property
    def has_figures(self) -> bool:
        """Whether the model's belief means anything: some keyword has enough examples."""
        return self.is_complete or bool((self.quality.expected.confirmed[:-1] >= ENOUGH_EXAMPLES).any())

    @cached_property
    def lines(self) -> list[KeywordAccount]:
        """Every keyword's line, commonest first."""
        expected = self.quality.expected
        answered = (1 - expected.open / np.maximum(expected.pairs, 1)).tolist()
        beliefs = np.column_stack([expected.wrong, expected.missing, expected.precision, expected.recall]).tolist()
        unknown = [None] * len(answered)
        lows, highs = (unknown if end is None else end.tolist() for end in (self.quality.low, self.quality.high))
        is_believed_done = expected.f1 >= self.goal
        lines = []
        for at, keyword in enumerate(self.keywords):
            photos = int(expected.confirmed[at])
            is_answered = not expected.open[at]
            low, high = (1.0, 1.0) if is_answered else (lows[at], highs[at])
            if low is not None and low >= self.goal:
                state = KeywordState.DONE
            elif photos < ENOUGH_EXAMPLES:
                state = KeywordState.NEEDS_EXAMPLES
            else:
                state = KeywordState.NEEDS_CHECKS if is_believed_done[at] else KeywordState.NEEDS_SWEEP
            belief = [] if state == KeywordState.NEEDS_EXAMPLES else beliefs[at]
            lines.append(KeywordAccount(keyword, state, photos, answered[at], low, high, *belief))
        return sorted(lines, key=lambda line: -line.photos)

    def in_state(self, state: KeywordState) -> list[KeywordAccount]:
        return [line for line in self.lines if line.state == state]


def _account(snapshot: Snapshot) -> Account:
    ledger = snapshot.ledger
    collection = snapshot.collection
    parts = _parts(snapshot)
    rows = photos_between(snapshot)
    newest = parts[-1].survey.photos
    return Account(
        keywords=snapshot.keywords,
        parts=parts,
        goal=snapshot.settings.goal,
        labelled=int(np.isin(rows, collection.rows(ledger.labels)).sum()),
        test_photos=len(ledger.test_photos),
        new=_new_photos(collection.features, newest, without(rows, newest)) if len(parts) > 1 else None,
        is_sampled=any(part.survey.scale > 1 for part in parts),
        is_growing=collection.is_growing,
    )


account = Derived(_account)
"""In a large collection, the belief is from a sample. The range never is."""


def _parts(snapshot: Snapshot) -> list[Part]:
    """The collection, cut after each point up to which it had been finished when more photos came."""
    rule = guesses(snapshot)
    drawn = batches(snapshot)

    def part(after: int, through: int | None) -> Part:
        photos = survey(snapshot, after, through) if after or through else survey(snapshot)
        own = [batch for batch in drawn if batch.stored.after == after and end_of(batch) == through]
        checked = [batch.checked for batch in own if batch.stored.photos and not len(batch.waiting)]
        return Part(after, photos, own, quality_of(expectation_of(photos, rule), checked))

    def end_of(batch: Batch) -> int | None:
        """The last photo that a draw was among, or None if no photo has come since."""
        return batch.stored.through if len(photos_between(snapshot, batch.stored.through)) else None

    parts = []
    after = 0
    for through in sorted(set(filter(None, map(end_of, drawn)))):
        earlier = part(after, through)
        if earlier.quality.meets(snapshot.settings.goal):
            parts.append(earlier)
            after = through
    return [*parts, part(after, None)]


def _new_photos(features: Features, new: Indices, old: Indices) -> NewPhotos:
    old = at_most(_MOST_COMPARED, old, fixed_rng())
    if len(old) < 2:
        return NewPhotos(len(new), len(new))
    among_old = np.sort(features.cosines(old, old), axis=1)[:, -2]
    to_old = features.cosines(at_most(_MOST_COMPARED, new, fixed_rng()), old).max(axis=1)
    return NewPhotos(len(new), round(len(new) * np.mean(to_old < np.quantile(among_old, 1 - _FAMILIAR))))
