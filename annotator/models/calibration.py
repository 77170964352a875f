"""From the sources' scores to probabilities: one logistic regression, shared by all keywords.

    logit p = a · names + b · appearance + c · time + offset(keyword)

docs/reference/method.md gives it in full.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy  # loads its slow parts only when they are used
from scipy.special import expit

from annotator.arrays import Bools, Floats, Indices
from annotator.models.one_of import Columns


class Weights(NamedTuple):
    names: float
    appearance: float
    time: float
    intercept: float


class Slips(NamedTuple):
    """Some sure guesses, and how many of them were wrong all the same."""

    wrong: float = 0
    sure: float = 0


START_WITH_NAMES = Weights(names=1.0, appearance=1.5, time=1.0, intercept=0.0)
START_WITHOUT_NAMES = Weights(names=0.0, appearance=1.8, time=1.0, intercept=-5.8)
WEIGHT_SPREAD = 0.2
OFFSET_SPREAD = 0.4
"""How far the answers are expected to move a weight from its start, and a keyword from the others."""
GROUP_OFFSET = 3.0
"""A photo is expected to have some member of a one-of group: this many log odds more, give or take as many."""
SLIPS = Slips(wrong=2, sure=40)
"""What is believed before any answer. It is firm, so that two early slips do not silence all guesses."""
NO_SLIPS = Slips()
SURE = 0.97
"""Above this probability, slips apart, a guess is sure."""
_PLAIN_NO = 0.01
_THINNING = 10
_FEW_PAIRS = 20_000


class Scores(NamedTuple):
    """What each source says of some pairs, in log odds, (n_photos, n_keywords). An absent source says 0."""

    names: Floats
    appearance: Floats
    time: Floats


@dataclass(frozen=True)
class Calibrator:
    source_weights: Floats
    """One for each of the `Scores`."""
    offsets: Floats
    """(n_keywords,), the intercept included."""
    slip: Floats
    """(1,)"""

    @classmethod
    def starting(cls, start: Weights, keywords: int, groups: Sequence[Columns]) -> "Calibrator":
        """The calibrator before any answer."""
        offsets = np.full(keywords, start.intercept, float)
        for columns in groups:
            offsets[columns] += GROUP_OFFSET
        return cls(np.array(start[:-1]), offsets, np.array([SLIPS.wrong / SLIPS.sure]))

    def probabilities(self, scores: Scores, groups: Sequence[Columns]) -> Floats:
        """(n_photos, n_keywords). A slip turns a plain keyword into a no, and a group into any of its outcomes."""
        slip = self.slip.item()
        odds = sum(map(np.multiply, self.source_weights.tolist(), scores), self.offsets.astype(np.float32))
        probabilities = (1 - slip) * expit(odds)
        for columns in groups:
            with_none = scipy.special.softmax(np.pad(odds[:, columns], ((0, 0), (0, 1))), axis=1)
            probabilities[:, columns] = (1 - slip) * with_none[:, :-1] + slip / (len(columns) + 1)
        return probabilities


class _Trials(NamedTuple):
    """Answered questions. A plain keyword's has one pair, and a group's has a pair for each member."""

    terms: Floats
    """The sources' scores, (n_sources, n_pairs)."""
    keywords: Indices
    questions: Indices
    is_yes: Bools
    """These three are (n_pairs,)."""
    after_slip: Floats
    """The chance of each question's answer if it was a slip, (n_questions,)."""
    counts: Floats
    """How many questions each stands for."""


def calibrate(
    scores: Scores, is_yes: Bools, is_trial: Bools, groups: Sequence[Columns], start: Weights, checked: Slips
) -> Calibrator:
    """The likeliest calibrator, given the answers `is_trial` with scores that have not seen them, and the checks."""
    keyword_count = is_yes.shape[1]
    prior = Calibrator.starting(start, keyword_count, groups)
    trials = _trials(scores, is_yes, is_trial, groups, prior.probabilities(scores, groups))
    if not len(trials.counts):
        return prior
    group_of = np.full(keyword_count, len(groups))
    for number, columns in enumerate(groups):
        group_of[columns] = number
    # The parameters are moves from the prior: of the sources' weights, the intercept, each group's offset (and a
    # last one, which stays put, for the keywords in none), and each keyword's offset.
    sizes = [len(scores), 1, len(groups) + 1, keyword_count]
    spreads = np.repeat([WEIGHT_SPREAD, 1, GROUP_OFFSET, OFFSET_SPREAD], sizes)
    ends = np.cumsum(sizes)[:-1]
    is_free = np.arange(sum(sizes)) != ends[2] - 1

    def by_parameter(of_pairs: Floats, terms: Floats) -> Floats:
        of_keywords = np.bincount(trials.keywords, of_pairs, keyword_count)
        of_groups = np.bincount(group_of, of_keywords, len(groups) + 1)
        return np.hstack([terms @ of_pairs, of_keywords.sum(), of_groups, of_keywords])

    # Steps of about one standard error make the problem round, so that the optimiser needs few of them.
    steps = is_free / np.sqrt(by_parameter(0.3 * trials.is_yes, np.square(trials.terms)) + spreads**-2)

    def moved(scaled: Floats, slip: float) -> Calibrator:
        weights, intercept, of_groups, of_keywords = np.split(scaled * steps, ends)
        offsets = prior.offsets + intercept + of_groups[group_of] + of_keywords
        return Calibrator(prior.source_weights + weights, offsets, np.array([slip]))

    def objective(scaled: Floats, slip: float) -> tuple[float, Floats]:
        loss, of_pairs = _loss(moved(scaled, slip), trials)
        pulls = scaled * steps / spreads**2
        return loss + (scaled * steps) @ pulls / 2, (by_parameter(of_pairs, trials.terms) + pulls) * steps

    def best(scaled: Floats, slip: float) -> Floats:
        found: Floats = scipy.optimize.minimize(objective, scaled, (slip,), "L-BFGS-B", jac=True, tol=1e-7).x
        return found

    # The slip is counted and not fitted: fitted, it would also stand in for what is amiss with the doubtful pairs.
    slip = _slip_by(checked)
    scaled = best(np.zeros(len(steps)), slip)
    slip = _slip_by(checked, _slips_among(trials, moved(scaled, slip)))
    return moved(best(scaled, slip), slip)


def _slip_by(*found: Slips) -> float:
    wrong, sure = np.sum([SLIPS, *found], axis=0)
    return float(wrong / sure)


def _slips_among(trials: _Trials, calibrator: Calibrator) -> Slips:
    """The sure pairs, and how many more of them are wrong than their odds allow for."""
    chances = _chances(calibrator, trials)[0]
    is_sure = chances > SURE
    return Slips(max(0, (chances - trials.is_yes)[is_sure].sum()), int(is_sure.sum()))


def _chances(calibrator: Calibrator, trials: _Trials) -> tuple[Floats, Floats]:
    """With no slip: each pair's chance of a yes, and each question's chance of the answer that it got."""
    log_odds = (calibrator.source_weights @ trials.terms + calibrator.offsets[trials.keywords]).clip(-50, 50)
    odds = np.exp(log_odds)
    totals = 1 + np.bincount(trials.questions, odds)
    return odds / totals[trials.questions], np.exp(np.bincount(trials.questions, log_odds * trials.is_yes)) / totals


def _loss(calibrator: Calibrator, trials: _Trials) -> tuple[float, Floats]:
    """The negative log likelihood, and its slope along each pair's log odds."""
    slip = calibrator.slip.item()
    chances, of_answers = _chances(calibrator, trials)
    likelihoods = (1 - slip) * of_answers + slip * trials.after_slip
    unslipped = trials.counts * (1 - slip) * of_answers / likelihoods
    return float(-trials.counts @ np.log(likelihoods)), unslipped[trials.questions] * (chances - trials.is_yes)


def _trials(scores: Scores, is_yes: Bools, is_trial: Bools, groups: Sequence[Columns], rough: Floats) -> _Trials:
    """The questions that are wholly answered. Of a large table's plain noes, a tenth stands for all."""
    photo_count, keyword_count = is_yes.shape
    is_plain = ~is_yes & (rough < _PLAIN_NO) & (is_trial.sum() > _FEW_PAIRS)
    is_kept = is_trial.copy()
    question_of = np.arange(keyword_count)
    after_slip = (~is_yes).astype(np.float32)
    for columns in groups:
        is_kept[:, columns] = (is_trial[:, columns].all(axis=1) & (is_yes[:, columns].sum(axis=1) <= 1))[:, None]
        is_plain[:, columns] = False
        question_of[columns] = columns[0]
        after_slip[:, columns] = 1 / (len(columns) + 1)
    is_kept &= ~is_plain | (np.add.outer(np.arange(photo_count), np.arange(keyword_count)) % _THINNING == 0)
    photos, keywords = np.nonzero(is_kept)
    _, firsts, questions = np.unique(
        photos * keyword_count + question_of[keywords], return_index=True, return_inverse=True
    )
    terms = np.array([source[is_kept] for source in scores], float)
    counts = np.where(is_plain[is_kept], _THINNING, 1.0)
    return _Trials(terms, keywords, questions, is_yes[is_kept], after_slip[is_kept][firsts], counts[firsts])
