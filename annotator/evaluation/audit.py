"""Hold the errors that the probabilities expect against those that photos with known keywords show."""

from dataclasses import dataclass, replace

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.evaluation.account import CUT, Tally

_DEVIATIONS = 2.58
"""A gap this wide arises by chance once in 100 times."""


@dataclass(frozen=True)
class Finding:
    """One kind of error on the audited photos."""

    expected: float
    found: int
    is_beyond_chance: bool

    @property
    def factor(self) -> float:
        """What the account's figure must be multiplied by. Half an error on each side keeps it above 0 and finite."""
        return (self.found + 0.5) / (self.expected + 0.5) if self.is_beyond_chance else 1.0


@dataclass(frozen=True)
class Audit:
    """What a random sample of photos says about the probabilities."""

    photos: int
    wrong: Finding
    missing: Finding

    @property
    def disagrees(self) -> bool:
        return self.wrong.is_beyond_chance or self.missing.is_beyond_chance

    def corrected(self, tally: Tally) -> Tally:
        """The tally with errors at the rate that was found, where that differs from the expected one beyond chance."""
        unguessed = tally.pairs - tally.answered - tally.guesses
        return replace(
            tally,
            wrong=np.minimum(self.wrong.factor * tally.wrong, tally.guesses),
            missing=np.minimum(self.missing.factor * tally.missing, np.maximum(unguessed, 0)),
        )


def audit(chances: Floats, truth: Bools, is_known: Bools) -> Audit:
    """The audit of probabilities that have not seen the truth. All three arrays are (n_photos, n_keywords)."""
    is_guess = chances >= CUT
    return Audit(
        photos=len(chances),
        wrong=_finding(1 - chances, ~truth, is_known & is_guess),
        missing=_finding(chances, truth, is_known & ~is_guess),
    )


def _finding(risks: Floats, is_error: Bools, among: Bools) -> Finding:
    expected = (risks * among).sum(axis=1, dtype=float)
    found = (is_error & among).sum(axis=1)
    gaps = found - expected
    # A photo's errors come together, so the photos' own spread counts where it is wider than that of independent pairs.
    variance = max(len(gaps) * gaps.var(), (risks * (1 - risks) * among).sum(), 1.0)
    return Finding(float(expected.sum()), int(found.sum()), bool(abs(gaps.sum()) > _DEVIATIONS * np.sqrt(variance)))
