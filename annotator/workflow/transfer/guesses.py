"""The guesses that an export adds to people's keywords, and how many errors to expect of them."""

import heapq
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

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

    @property
    def wrong(self) -> float:
        """How many of those taken are expected to be wrong."""
        return sum(1 - guess.chance for guess in self.taken)

    @property
    def missing(self) -> float:
        """How many true keywords are expected to be left out."""
        return max(0.0, self.expected_true - (len(self.taken) - self.wrong))

    def least_sure(self, count: int) -> list[Guess]:
        """The weakest guesses, each about another photo."""
        weakest = {guess.photo: guess for guess in self.taken}
        return heapq.nsmallest(count, weakest.values(), key=_BY_CHANCE)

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
    likely = snapshot.cached(_likely)
    cut = cut_for_precision(np.array([guess.chance for guess in likely.taken]), precision)
    return Guesses([guess for guess in likely.taken if guess.chance >= cut], likely.expected_true)


def expected_of(snapshot: Snapshot, total: Tally, audit: Audit | None, guesses: Guesses | None) -> Tally:
    """The account's total if just these guesses are written. None stands for people's keywords alone."""
    written = guesses or Guesses([], snapshot.cached(_likely).expected_true)
    expected = replace(
        total,
        guesses=np.array([float(len(written.taken))]),
        wrong=np.array([float(written.wrong)]),
        missing=np.array([written.missing]),
    )
    return audit.corrected(expected) if audit else expected


def by_rule(snapshot: Snapshot, min_probability: float | None) -> tuple[Automatic, Guesses]:
    """The keywords of the project's own model, and the same with the detectors' probabilities, which judge them.

    The rule guesses freely at rare keywords, so a photo that a person has labelled gets only the likely ones.
    """
    labels = snapshot.ledger.labels
    automatic = automatic_keywords(snapshot, min_probability)
    taken = []
    expected_true = 0.0
    for block in in_blocks(snapshot, snapshot.collection.present):
        expected_true += _expected_true(block)
        column_of = {keyword: column for column, keyword in enumerate(block.keywords)}
        for photo, values in zip(snapshot.collection.photos(block.rows), block.values, strict=True):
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


def _likely(snapshot: Snapshot) -> Guesses:
    """Every guess that is likelier than not. Only these are kept of each block, so memory stays small."""
    taken = []
    expected_true = 0.0
    for block in in_blocks(snapshot, snapshot.collection.present):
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
