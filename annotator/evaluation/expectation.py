"""What the model believes of a collection: its answers and guesses, and the errors that the probabilities expect."""

from dataclasses import astuple, dataclass

import numpy as np

from annotator.arrays import Floats
from annotator.models.guesses import Guesses
from annotator.models.probabilities import Survey


@dataclass(frozen=True)
class Expectation:
    """Counts of pairs, some of them expected values. Each is (n_keywords + 1,), and ends with the sum of the rest."""

    pairs: Floats
    open: Floats
    confirmed: Floats
    """The answers that are a yes."""
    guesses: Floats
    wrong: Floats
    """The guesses that are expected to be wrong."""
    missing: Floats
    """The other open pairs that are expected to be true."""

    def __add__(self, other: "Expectation") -> "Expectation":
        return Expectation(*np.add(astuple(self), astuple(other)))

    @property
    def errors(self) -> Floats:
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
        return _share(2 * self.right, self.errors)


def expectation_of(survey: Survey, guesses: Guesses) -> Expectation:
    """The expectation by a survey's sample."""
    answers = survey.model.answers
    is_guess = guesses.among(survey.sample)
    errors = guesses.errors(survey.sample)
    tables = (survey.sample.is_open, is_guess, errors * is_guess, errors * ~is_guess)
    sums = np.array([table.sum(axis=0, dtype=float) for table in tables])
    open_pairs, guessed, wrong, missing = with_total(sums * survey.scale)
    pairs = np.full(answers.keyword_count, float(len(survey.photos)))
    confirmed = answers.yeses[np.isin(answers.photos, survey.photos)].sum(axis=0)
    return Expectation(with_total(pairs), open_pairs, with_total(confirmed), guessed, wrong, missing)


def with_total(counts: Floats) -> Floats:
    """(..., n_keywords) -> (..., n_keywords + 1)"""
    return np.concatenate([counts, counts.sum(axis=-1, keepdims=True)], axis=-1, dtype=float)


def _share(right: Floats, errors: Floats) -> Floats:
    """right / (right + errors); 1 where there is neither."""
    total = right + errors
    return np.divide(right, total, out=np.ones_like(total), where=total > 0)
