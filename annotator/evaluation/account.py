"""The account of a collection: each pair is answered, or open with a probability. This is what that adds up to."""

from dataclasses import dataclass, fields

import numpy as np

from annotator.arrays import Bools, Floats

CUT = 0.5
"""An open pair at this probability or more is a guess."""


@dataclass(frozen=True)
class Tally:
    """Counts of pairs, some of them expected values. Each is (n_keywords,), or (1,) for a `total`."""

    pairs: Floats
    answered: Floats
    confirmed: Floats
    """The answers that are a yes."""
    guesses: Floats
    wrong: Floats
    """The guesses that are expected to be wrong."""
    missing: Floats
    """The other open pairs that are expected to be true."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def scaled(self, factor: float) -> "Tally":
        """The tally of a collection that this one is a sample of."""
        return Tally(*(factor * getattr(self, each.name) for each in fields(self)))

    def total(self, among: Bools | slice = slice(None)) -> "Tally":
        """The sum over some keywords, by default all."""
        return Tally(*(getattr(self, each.name)[among].sum(keepdims=True) for each in fields(self)))

    @property
    def expected_errors(self) -> Floats:
        return self.wrong + self.missing

    @property
    def right(self) -> Floats:
        """The keywords, people's and guessed, that are expected to be right."""
        return self.confirmed + self.guesses - self.wrong

    @property
    def precision(self) -> Floats:
        return _share(self.right, self.wrong)

    @property
    def recall(self) -> Floats:
        return _share(self.right, self.missing)

    @property
    def f1(self) -> Floats:
        return _share(2 * self.right, self.expected_errors)


def tally(chances: Floats, is_open: Bools, cut: float = CUT) -> Tally:
    """The tally of some photos. Both arrays are (n_photos, n_keywords); an answered pair's chance is 0 or 1."""
    is_guess = is_open & (chances >= cut)

    def summed(values: Floats | Bools) -> Floats:
        return values.sum(axis=0, dtype=float)

    return Tally(
        pairs=np.full(chances.shape[1], float(len(chances))),
        answered=summed(~is_open),
        confirmed=summed(chances * ~is_open),
        guesses=summed(is_guess),
        wrong=summed((1 - chances) * is_guess),
        missing=summed(chances * (is_open & ~is_guess)),
    )


def cut_for_precision(chances: Floats, precision: float) -> float:
    """The lowest probability to take of these open pairs (n_pairs,), so that the mean of those taken is `precision`.

    It is never below CUT, and is infinite if not even the surest pair is sure enough.
    """
    values, counts = np.unique(chances[chances >= CUT], return_counts=True)
    values = values[::-1]
    counts = counts[::-1]
    means = np.cumsum(values.astype(float) * counts) / np.cumsum(counts)
    return float(values[means >= precision].min(initial=np.inf))


def _share(right: Floats, errors: Floats) -> Floats:
    """right / (right + errors); 1 where there is neither."""
    total = right + errors
    return np.divide(right, total, out=np.ones_like(total), where=total > 0)
