"""The guesses that an export adds to people's keywords, and how many errors to expect of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from annotator.arrays import Floats, Indices, at_most, fixed_rng
from annotator.evaluation.account import CUT, Tally, cut_for_precision
from annotator.evaluation.audit import Audit
from annotator.wording import counted
from annotator.workflow.learning.automatic import Automatic, automatic_keywords
from annotator.workflow.learning.chances import Chances, in_blocks
from annotator.workflow.learning.snapshot import Snapshot

_BY_CHANCE = attrgetter("chance")


class Guess(NamedTuple):
    photo: int
    keyword: str
    chance: float


@dataclass(frozen=True)
class Guesses:
    taken: list[Guess]
    """The surest first."""
    expected_true: float
    """How many of all the open pairs, taken or not, are expected to be true."""
    scale: float = 1.0
    """How many photos each one stands for, if `taken` is from a sample. The figures are about all photos."""

    @cached_property
    def _chances(self) -> Floats:
        return np.fromiter(map(_BY_CHANCE, self.taken), float, len(self.taken))

    @property
    def count(self) -> float:
        return self.scale * len(self.taken)

    @property
    def wrong(self) -> float:
        """How many of those taken are expected to be wrong."""
        return self.scale * float((1 - self._chances).sum())

    @property
    def missing(self) -> float:
        """How many true keywords are expected to be left out."""
        return max(0.0, self.expected_true - (self.count - self.wrong))

    def surest(self, precision: float | None) -> "Guesses":
        """As many of them as are expected to be right at this rate. None stands for people's keywords alone."""
        cut = np.inf if precision is None else cut_for_precision(self._chances, precision)
        return replace(self, taken=self.taken[: np.count_nonzero(self._chances >= cut)])

    def least_sure(self, count: int) -> list[Guess]:
        """The weakest guesses, each about another photo."""
        weakest: dict[int, Guess] = {}
        for guess in reversed(self.taken):
            if len(weakest) == count:
                break
            weakest.setdefault(guess.photo, guess)
        return list(weakest.values())

    def by_photo(self, snapshot: Snapshot) -> Automatic:
        """What an export writes. Every unlabelled photo is in it, even with no guess."""
        collection = snapshot.collection
        photos = collection.photos(collection.present)
        automatic: Automatic = {photo: {} for photo in photos if photo not in snapshot.ledger.labels}
        for guess in self.taken:
            automatic.setdefault(guess.photo, {})[guess.keyword] = round(guess.chance, 4)
        return automatic


def at_precision(snapshot: Snapshot, precision: float) -> Guesses:
    """The surest guesses, as many as are expected to be right at this rate."""
    return all_likely(snapshot).surest(precision)


def all_likely(snapshot: Snapshot) -> Guesses:
    """Every guess that is likelier than not."""
    return snapshot.cached(_likely)


def likely_in_sample(snapshot: Snapshot, most_photos: int) -> Guesses:
    """The same for a sample of the photos, to estimate the figures."""
    present = snapshot.collection.present
    sample = at_most(most_photos, present, fixed_rng())
    found = _likely(snapshot, sample)
    scale = len(present) / max(len(sample), 1)
    return Guesses(found.taken, scale * found.expected_true, scale)


def expected_of(total: Tally, audit: Audit | None, written: Guesses) -> Tally:
    """The account's total if just these guesses are written."""
    expected = replace(
        total,
        guesses=np.array([written.count]),
        wrong=np.array([written.wrong]),
        missing=np.array([written.missing]),
    )
    return audit.corrected(expected) if audit else expected


def by_rule(snapshot: Snapshot, min_probability: float | None) -> tuple[Automatic, Guesses]:
    """The keywords of the project's own model, and the same with the detectors' probabilities, which judge them.

    The rule guesses freely at rare keywords, so a photo that a person has labelled gets only the likely ones.
    """
    labels = snapshot.ledger.labels
    automatic: Automatic = {}
    taken = []
    expected_true = 0.0
    column_of: dict[str, int] = {}
    for block in in_blocks(snapshot, snapshot.collection.present):
        expected_true += _expected_true(block)
        photos = snapshot.collection.photos(block.rows)
        automatic |= automatic_keywords(snapshot, min_probability, photos)  # while the block's window scores are kept
        column_of = column_of or {keyword: column for column, keyword in enumerate(block.keywords)}
        for photo, values in zip(photos, block.values, strict=True):
            taken += [Guess(photo, name, float(values[column_of[name]])) for name in automatic.get(photo, ())]
        taken += [guess for guess in _above(snapshot, block, max(CUT, min_probability or 0)) if guess.photo in labels]
    taken.sort(key=_BY_CHANCE, reverse=True)
    for guess in taken:
        if guess.photo in labels:
            automatic.setdefault(guess.photo, {})[guess.keyword] = round(guess.chance, 4)
    return automatic, Guesses(taken, expected_true)


def summary(snapshot: Snapshot, guesses: Guesses) -> str:
    """Two sentences: how much the model guesses, and what errors to expect."""
    labels = snapshot.ledger.labels
    collection = snapshot.collection
    unlabelled = set(collection.photos(collection.present)) - labels.keys()
    reached = {guess.photo for guess in guesses.taken}
    different = len({guess.keyword for guess in guesses.taken})
    labelled = len(reached - unlabelled)
    also = f", and to {counted(labelled, 'photo')} labelled before the keyword was made" if labelled else ""
    variety = f" ({different:,} different ones)" if different > 1 else ""
    kind = "unlabelled or partly labelled" if unlabelled & snapshot.ledger.partial.keys() else "unlabelled"
    return (
        f"The model gives {counted(len(guesses.taken), 'keyword')}{variety} to "
        f"{len(reached & unlabelled):,} of the {counted(len(unlabelled), f'{kind} photo')}{also}. "
        f"Expected errors: {guesses.wrong:,.0f} of these wrong, and {guesses.missing:,.0f} more missing."
    )


def _likely(snapshot: Snapshot, rows: Indices | None = None) -> Guesses:
    """The likely guesses for some photos, by default all. Only these are kept of each block, so memory stays small."""
    taken = []
    expected_true = 0.0
    for block in in_blocks(snapshot, snapshot.collection.present if rows is None else rows):
        expected_true += _expected_true(block)
        taken += _above(snapshot, block, CUT)
    return Guesses(sorted(taken, key=_BY_CHANCE, reverse=True), expected_true)


def _expected_true(block: Chances) -> float:
    return float(block.values.sum(where=block.is_open, dtype=float))


def _above(snapshot: Snapshot, block: Chances, cut: float) -> list[Guess]:
    """The open pairs that are at least this probable, and may be guessed."""
    never = snapshot.never_guessed()
    photos = snapshot.collection.photos(block.rows)
    return [
        Guess(photos[at], block.keywords[column], float(block.values[at, column]))
        for at, column in np.argwhere(block.is_open & (block.values >= cut))
        if block.keywords[column] not in never
    ]
