import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import gamma

from annotator.evaluation.expectation import expectation_of
from annotator.evaluation.quality import RISK, STALE, Checked, quality_of
from annotator.models.answers import Answers, states_of
from annotator.models.guesses import Guesses
from annotator.models.probabilities import survey_of
from annotator.selection.checks import draw_checks
from tests.support.made_up import surveyed


def test_the_expectation_follows_the_definitions(rng):
    chances = rng.random((30, 4))
    survey, _ = surveyed(chances, labelled=6)
    expected = expectation_of(survey, Guesses(0.7, np.array([True, True, True, False])))
    guessed = [chance for chance in chances[:24, :3].flat if chance > 0.7]
    wrong = sum(1 - chance for chance in guessed)
    missing = chances[:24].sum() - sum(guessed)
    right = 8 + sum(guessed)
    assert (expected.pairs[-1], expected.open[-1], expected.guesses[-1]) == (120, 96, len(guessed))
    assert expected.errors[-1] == pytest.approx(wrong + missing)
    assert expected.precision[-1] == pytest.approx(right / (right + wrong))
    assert expected.recall[-1] == pytest.approx(right / (right + missing))


def checked_collection(rng, chances, truth, draws, count):
    """After each draw has been answered: the quality, the draws so far, and the true F1."""
    survey, guesses = surveyed(chances)
    photos = survey.photos
    is_answered = np.zeros((len(truth), 1), bool)
    checked = []
    for _ in range(draws):
        draw = draw_checks(survey, guesses, count, rng)
        checked.append(Checked(draw, truth[draw.photos]))
        is_answered[draw.photos] = True
        survey.model.answers = Answers.of(photos, states_of(truth) * is_answered)
        survey = survey_of(survey.model, photos)
        claimed = np.where(is_answered, truth, chances > 0.5)
        f1 = 2 * (claimed & truth).sum() / (claimed.sum() + truth.sum())
        yield quality_of(expectation_of(survey, guesses), checked), checked, f1


def literal_most_errors(checked, columns):
    """The upper end of the errors in some keywords, one draw and one photo at a time."""
    checks = sum(len(each.truth) for each in checked)
    found = [
        [sum(c[k] != t[k] for k in columns) for c, t in zip(e.draw.claimed, e.truth, strict=True)] for e in checked
    ]
    mean = variance = heaviest = mended = 0
    for at, each in enumerate(checked):
        share = len(each.truth) / checks
        for weight, errors in zip(each.draw.weights, found[at], strict=True):
            chance = 1 / weight
            mean += share * (errors / chance - errors)
            variance += share**2 * (1 - chance) * (errors / chance) ** 2
        heaviest = max(heaviest, share * (each.draw.heaviest - 1))
        mended += share * sum(map(sum, found[at + 1 :]))
    mean += heaviest
    variance += heaviest**2
    return gamma.ppf(1 - RISK, mean**2 / variance, scale=variance / mean) - mended


def test_the_most_errors_are_those_of_the_literal_estimator(rng):
    chances = rng.beta(0.2, 0.5, (200, 3))
    for quality, checked, _ in checked_collection(rng, chances, rng.random(chances.shape) < chances, 5, 20):
        recent = [each for each in checked if each.draw.believed <= STALE * checked[-1].draw.believed]
        expected = [literal_most_errors(recent, columns) for columns in ([0], [1], [2], [0, 1, 2])]
        assert quality.errors.most == pytest.approx(expected)
        assert quality.checks == 20 * len(recent)


TRUE_CHANCES = {
    "honest": lambda chances: chances,
    "too sure": lambda chances: expit(0.5 * logit(chances)),
    "blind to some photos": lambda chances: np.where(np.arange(len(chances))[:, None] % 25, chances, 1 - chances),
    "too modest": lambda chances: expit(1.5 * logit(chances)),
}


@pytest.mark.parametrize("model", TRUE_CHANCES)
def test_the_range_holds_the_truth_nine_times_in_ten(rng, model):
    is_above, is_below, widths = [], [], []
    for _ in range(60):
        chances = expit(rng.normal(rng.choice([-6, 5], (600, 3), p=[0.7, 0.3]), 2))
        truth = rng.random(chances.shape) < TRUE_CHANCES[model](chances)
        for quality, _, f1 in checked_collection(rng, chances, truth, 3, 48):
            is_above.append(f1 > quality.high[-1])
            is_below.append(f1 < quality.low[-1])
            widths.append(quality.high[-1] - quality.low[-1])
    assert np.mean(is_below) <= 0.05
    assert np.mean(is_below) + np.mean(is_above) <= 0.1
    assert np.mean(widths) < 0.25


def test_with_no_check_there_is_no_range_however_sure_the_model_is():
    quality = quality_of(expectation_of(*surveyed(np.eye(50))), [])
    assert quality.expected.f1[-1] == 1
    assert (quality.low, quality.high, quality.meets(0.01)) == (None, None, False)


def test_checks_that_meet_no_error_do_not_show_that_there_is_none(rng):
    truth = np.eye(4)[rng.integers(4, size=500)]
    lows = [quality.low[-1] for quality, _, _ in checked_collection(rng, truth, truth == 1, 3, 40)]
    assert lows[0] < lows[1] < lows[2] < 1
