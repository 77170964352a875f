"""How good a collection really is: a range from random checks. docs/reference/method.md has the method."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from scipy.special import gammaincinv

from annotator.arrays import Bools, Floats
from annotator.evaluation.expectation import Expectation, with_total
from annotator.models.calibration import Slips
from annotator.selection.checks import Draw

RISK = 0.02
"""Of each end of the range. The planner looks after every draw, so this is well below the 5% that a run may risk."""
STALE = 1.5
"""A draw is left out once it was made when this many times as many errors were expected as at the latest."""
BELIEF_CHECKS = 50
"""How many checks the model's belief is worth."""
_LATEST_SURE = 300


@dataclass(frozen=True)
class Checked:
    """A draw whose photos have been answered."""

    draw: Draw
    truth: Bools
    """(n_photos, n_keywords)"""


@dataclass(frozen=True)
class Errors:
    """The errors that are left, by the checks. Each is (n_keywords + 1,), and ends with that of all keywords."""

    fewest: Floats
    likeliest: Floats
    most: Floats
    missing: Floats
    """The part of `likeliest` that is missing keywords, and not wrong guesses."""

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(*np.add(astuple(self), astuple(other)))


@dataclass(frozen=True)
class Quality:
    """The F1 of people's keywords and the guesses together, for each keyword and, last, for all pairs."""

    expected: Expectation
    errors: Errors | None
    """None until there are checks, unless nothing is open."""
    checks: int = 0
    """How many photos the range rests on."""

    def __add__(self, other: "Quality") -> "Quality":
        """The quality of two parts of a collection together."""
        errors = self.errors + other.errors if self.errors and other.errors else None
        return Quality(self.expected + other.expected, errors, self.checks + other.checks if errors else 0)

    @property
    def low(self) -> Floats | None:
        return self.f1_with(self.errors.most) if self.errors else None

    @property
    def high(self) -> Floats | None:
        return self.f1_with(self.errors.fewest) if self.errors else None

    @property
    def likeliest_errors(self) -> float:
        """In all pairs, by the checks and the model's belief together. It steers the work, and shows nothing."""
        by_checks = self.errors.likeliest[-1] if self.errors else 0
        return float(np.average([by_checks, self.expected.errors[-1]], weights=[self.checks, BELIEF_CHECKS]))

    def meets(self, goal: float) -> bool:
        return self.low is not None and bool(self.low[-1] >= goal)

    def allowed_errors(self, goal: float) -> float:
        """How many errors in all pairs would just meet a goal."""
        return float((1 - goal) * self._claimed[-1] * 2 / (1 - (1 - goal) * self._tilt[-1]))

    def f1_with(self, errors: Floats) -> Floats:
        """F1 is 1 - errors / (claimed + true keywords), and true = claimed + missing - wrong."""
        both = 2 * self._claimed + self._tilt * errors
        return np.where(errors > 0, 1 - errors / np.maximum(both, np.maximum(errors, 1e-9)), 1)

    @property
    def _claimed(self) -> Floats:
        return self.expected.confirmed + self.expected.guesses

    @property
    def _tilt(self) -> Floats:
        """(missing - wrong) / errors, by the checks and the model's belief together."""
        missing = self.expected.missing + (self.errors.missing if self.errors else 0)
        errors = self.expected.errors + (self.errors.likeliest if self.errors else 0)
        return 2 * missing / np.maximum(errors, 1e-9) - 1


def quality_of(expected: Expectation, checked: Sequence[Checked]) -> Quality:
    """The quality of some photos, by the draws among them, oldest first."""
    if not expected.open[-1]:
        return Quality(expected, Errors(*np.zeros((4, len(expected.open)))))
    if not checked:
        return Quality(expected, None)
    recent = [each for each in checked if each.draw.believed <= STALE * checked[-1].draw.believed]
    return Quality(expected, _errors(expected, recent), sum(len(each.truth) for each in recent))


def slips_in(checked: Sequence[Checked]) -> Slips:
    """What the latest checks found of the sure guesses.

    The answers cannot show that: by the time that one is held out, it has led to its neighbours being answered too.
    """
    is_wrong = np.hstack([[], *(~each.truth[each.draw.is_sure] for each in checked)])[-_LATEST_SURE:]
    return Slips(int(is_wrong.sum()), len(is_wrong))


def _errors(expected: Expectation, checked: Sequence[Checked]) -> Errors:
    """Each draw estimates the errors that it left behind (Horvitz & Thompson), and they are pooled by size.

    Work since a draw has removed more. The most errors allow only for those that later checks found, so the goal is
    never reached on the model's word. The likeliest fall as the model's belief has, and the fewest twice as fast.
    """
    errors = [with_total((each.draw.claimed != each.truth).astype(float)) for each in checked]
    missing = [with_total((each.truth & ~each.draw.claimed).astype(float)) for each in checked]
    draws = [each.draw for each in checked]
    shares = np.array([len(draw.photos) for draw in draws]) / sum(len(draw.photos) for draw in draws)
    left = np.array([(draw.weights - 1) @ table for draw, table in zip(draws, errors, strict=True)])
    left_missing = np.array([(draw.weights - 1) @ table for draw, table in zip(draws, missing, strict=True)])
    variances = [(draw.weights * (draw.weights - 1)) @ table**2 for draw, table in zip(draws, errors, strict=True)]
    variance = np.square(shares) @ variances
    found = np.array([table.sum(axis=0) for table in errors])
    found_later = found.sum(axis=0) - found.cumsum(axis=0)

    # Fay & Feuer (1997): one more error, on the photo that weighs most, allows for those that no check has met.
    heaviest = max(share * (draw.heaviest - 1) for share, draw in zip(shares, draws, strict=True))
    most = _quantile(1 - RISK, shares @ left + heaviest, variance + heaviest**2) - shares @ found_later
    fallen = expected.errors[-1] / max(shares @ [draw.believed for draw in draws], 1e-9)
    fewest = np.minimum(min(fallen, 1) ** 2 * _quantile(RISK, shares @ left, variance), expected.errors)
    most = np.clip(most, fewest, np.maximum(expected.open, fewest))
    return Errors(fewest, np.minimum(fallen * shares @ left, most), most, fallen * shares @ left_missing)


def _quantile(share: float, mean: Floats, variance: Floats) -> Floats:
    """Of the gamma distribution with this mean and variance."""
    scale = np.maximum(variance, 1e-9) / np.maximum(mean, 1e-9)
    return np.where(mean > 0, scale * gammaincinv(np.maximum(mean, 1e-9) / scale, share), 0)
