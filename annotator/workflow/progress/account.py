"""The account of a project: how much of the collection is done, and how many errors are expected in the rest."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from annotator.arrays import Bools, Indices, keyword_matrix, steady_sample, without
from annotator.evaluation.account import Tally, tally
from annotator.evaluation.audit import Audit, audit
from annotator.selection.next_step import FIRST_LABELS, MOST_TILES
from annotator.workflow.learning.chances import chances, in_blocks, model_chances
from annotator.workflow.learning.snapshot import Snapshot

QUICK_PHOTOS = 2000
"""A sample of this many is counted while a page waits."""
ENOUGH_EXAMPLES = 5
NEARLY_ALL = 0.95
"""A keyword that is answered for this share of the photos needs no examples: it is known to be rare."""
MOST_UNMEASURED = 0.1
"""The share of people's keywords that may be of kinds with no figure, in a collection at its goal."""
FEWEST_AUDITED = 10
_MOST_AUDITED = 1000


class KeywordState(StrEnum):
    """What is left to do for a keyword. The values are shown."""

    NEEDS_SWEEP = "needs a sweep"
    NEEDS_EXAMPLES = "needs examples"
    DONE = "done"


@dataclass(frozen=True)
class KeywordAccount:
    """One keyword's line. The last four figures are None while it has too few examples."""

    keyword: str
    state: KeywordState
    photos: int
    """Those that people gave it."""
    answered: float
    """The share of photos for which a person said yes or no."""
    wrong: float | None = None
    missing: float | None = None
    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True)
class Account:
    """The pairs of the photos that are present, but for a reference's test photos, which nobody answers."""

    keywords: list[str]
    """Sorted. They are the columns of `tally`."""
    examples: list[int]
    """How many photos people gave each keyword."""
    tally: Tally
    """Already corrected by the audit, where that disagrees."""
    photos: int
    labelled: int
    photos_with_answers: int
    test_photos: int
    goal: float
    audit: Audit | None
    """None with too few check or test photos."""
    is_sampled: bool

    @cached_property
    def total(self) -> Tally:
        return self.tally.total()

    @property
    def answered(self) -> float:
        """The share of all pairs that people have answered."""
        return self.total.answered.item() / max(self.total.pairs.item(), 1)

    @property
    def has_figures(self) -> bool:
        """Whether the totals mean anything: some keyword has enough examples."""
        return bool(self._is_measured.any())

    @property
    def is_complete(self) -> bool:
        """Whether people have answered every pair. A sample cannot tell."""
        return self.answered == 1 and not self.is_sampled

    @property
    def is_all_labelled(self) -> bool:
        """Whether every photo has a label. A keyword is still open for those that were labelled before it existed."""
        return 0 < self.labelled == self.photos

    @property
    def is_at_goal(self) -> bool:
        """Whether the expected F1 over all pairs reaches the goal, on enough answers to be believed."""
        return self.is_complete or (self.is_well_founded and self.total.f1.item() >= self.goal)

    @property
    def is_well_founded(self) -> bool:
        """Whether the totals rest on enough. A model that knows nothing of a keyword expects no errors in it."""
        unmeasured = self.tally.total(~self._is_measured)
        is_unexplored = ~self._is_measured & (self.tally.answered < MOST_TILES)
        return (
            self.has_figures
            and self.photos_with_answers >= min(FIRST_LABELS, NEARLY_ALL * self.photos)
            and unmeasured.confirmed.item() <= MOST_UNMEASURED * self.total.confirmed.item()
            and not is_unexplored.any()
        )

    @cached_property
    def lines(self) -> list[KeywordAccount]:
        """Every keyword's line, commonest first."""
        counts = self.tally
        answered = (counts.answered / np.maximum(counts.pairs, 1)).tolist()
        figures = np.column_stack([counts.wrong, counts.missing, counts.precision, counts.recall]).tolist()
        is_done = counts.f1 >= self.goal
        lines = []
        for at, (keyword, photos) in enumerate(zip(self.keywords, self.examples, strict=True)):
            if self._is_measured[at]:
                state = KeywordState.DONE if is_done[at] or self._is_settled[at] else KeywordState.NEEDS_SWEEP
                lines.append(KeywordAccount(keyword, state, photos, answered[at], *figures[at]))
            else:
                lines.append(KeywordAccount(keyword, KeywordState.NEEDS_EXAMPLES, photos, answered[at]))
        return sorted(lines, key=lambda line: -line.photos)

    def in_state(self, state: KeywordState) -> list[KeywordAccount]:
        return [line for line in self.lines if line.state == state]

    @cached_property
    def _is_nearly_answered(self) -> Bools:
        return self.tally.answered >= NEARLY_ALL * np.maximum(self.tally.pairs, 1)

    @cached_property
    def _is_measured(self) -> Bools:
        return (np.array(self.examples) >= ENOUGH_EXAMPLES) | self._is_nearly_answered

    @cached_property
    def _is_settled(self) -> Bools:
        """The keywords with nothing left to find. A rare one's F1 can be low over a fraction of an error."""
        return self._is_nearly_answered & (self.tally.expected_errors < 0.5)


def account(snapshot: Snapshot, most_photos: int | None = None) -> Account:
    """The account of all photos, or from a sample of at most this many with answers and as many without."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    keywords = sorted(ledger.counts)
    rows = without(collection.present, collection.rows(ledger.test_photos))
    untouched = without(rows, collection.rows([*ledger.labels, *ledger.partial]))
    touched = without(rows, untouched)
    most = most_photos or len(rows)
    counts = _tally_of(snapshot, touched, most) + _tally_of(snapshot, untouched, most)
    audited = _audit(snapshot, keywords)
    return Account(
        keywords=keywords,
        examples=[ledger.counts[keyword] for keyword in keywords],
        tally=audited.corrected(counts) if audited else counts,
        photos=len(rows),
        labelled=int(np.isin(rows, collection.rows(ledger.labels)).sum()),
        photos_with_answers=len(touched),
        test_photos=len(ledger.test_photos),
        goal=snapshot.settings.goal,
        audit=audited,
        is_sampled=max(len(touched), len(untouched)) > most,
    )


def _tally_of(snapshot: Snapshot, rows: Indices, most: int) -> Tally:
    """The tally of some photos, scaled up from a sample if they are more than `most`."""
    no_pairs = np.zeros((0, len(snapshot.ledger.counts)))
    counts = tally(no_pairs, no_pairs.astype(bool))
    if not snapshot.ledger.counts or not len(rows):
        return counts
    sample = steady_sample(most, rows)
    for block in in_blocks(snapshot, sample):
        counts += tally(block.values, block.is_open)
    return counts.scaled(len(rows) / len(sample))


def _audit(snapshot: Snapshot, keywords: list[str]) -> Audit | None:
    """The audit by a reference's test photos or else by the check photos, on the keywords with enough examples."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    rows = steady_sample(_MOST_AUDITED, collection.rows(sorted(ledger.test_photos or ledger.checks)))
    is_audited = np.array([ledger.counts[keyword] >= ENOUGH_EXAMPLES for keyword in keywords])
    if len(rows) < FEWEST_AUDITED or not is_audited.any():
        return None
    if ledger.test_photos:
        truth = keyword_matrix([ledger.reference[photo].keywords for photo in collection.photos(rows)], keywords)
        referenced = frozenset().union(*(entry.keywords for entry in ledger.reference.values()))
        is_known = keyword_matrix([referenced], keywords)
    else:
        answers = chances(snapshot, rows)
        truth = answers.values == 1
        is_known = ~answers.is_open
    return audit(model_chances(snapshot, rows, keywords), truth, is_known & is_audited)
