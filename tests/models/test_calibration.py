import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from annotator.models import calibration
from annotator.models.calibration import NO_SLIPS, START_WITH_NAMES, Scores, Slips, calibrate

START = START_WITH_NAMES


def made_up(rng, photos, keywords, groups=()):
    scores = Scores(*rng.normal(-0.5, 1.2, size=(3, photos, keywords)))
    is_yes = rng.random((photos, keywords)) < expit(0.6 * sum(scores))
    for columns in groups:
        is_yes[:, columns] &= is_yes[:, columns].cumsum(axis=1) == 1
    return scores, is_yes


def literal_chances(parameters, slip, scores, photo, group):
    """Each keyword's probability. The parameters are moves from the start."""
    *weights, intercept, of_group = parameters[:5]
    odds = []
    for keyword, own in enumerate(parameters[5:]):
        total = START.intercept + intercept + own + (calibration.GROUP_OFFSET + of_group) * (keyword in group)
        total += sum((START[at] + weights[at]) * scores[at][photo, keyword] for at in range(3))
        odds.append(math.exp(total))
    of_all_members = 1 + sum(odds[member] for member in group)
    return [
        (1 - slip) * own / of_all_members + slip / (len(group) + 1)
        if keyword in group
        else (1 - slip) * own / (1 + own)
        for keyword, own in enumerate(odds)
    ]


def literal_objective(parameters, slip, scores, is_yes, is_trial, group):
    spreads = [calibration.WEIGHT_SPREAD] * 3 + [1, calibration.GROUP_OFFSET]
    spreads += [calibration.OFFSET_SPREAD] * is_yes.shape[1]
    loss = sum((move / spread) ** 2 / 2 for move, spread in zip(parameters, spreads, strict=True))
    for photo, answers in enumerate(is_yes):
        chances = literal_chances(parameters, slip, scores, photo, group)
        for keyword, chance in enumerate(chances):
            if is_trial[photo, keyword] and keyword not in group:
                loss -= math.log(chance if answers[keyword] else 1 - chance)
        if group and all(is_trial[photo, group]):
            chosen = [chances[member] for member in group if answers[member]]
            loss -= math.log(chosen[0] if chosen else 1 - sum(chances[member] for member in group))
    return loss


@pytest.mark.parametrize(("group", "checked"), [([], NO_SLIPS), ([1, 3], NO_SLIPS), ([0, 1, 2], Slips(9, 60))])
def test_the_calibrator_is_the_one_that_the_literal_objective_prefers(rng, group, checked):
    groups = [group] if group else []
    scores, is_yes = made_up(rng, 30, 4, groups)
    is_trial = rng.random(is_yes.shape) < 0.8
    fitted = calibrate(scores, is_yes, is_trial, groups, START, checked)
    slip = fitted.slip.item()
    best = minimize(literal_objective, np.zeros(9), (slip, scores, is_yes, is_trial, group), "BFGS").x
    expected = np.array([literal_chances(best, slip, scores, photo, group) for photo in range(30)])
    assert fitted.probabilities(scores, groups) == pytest.approx(expected, abs=3e-3)


def test_wrong_answers_among_doubtful_pairs_do_not_silence_the_sure_ones(rng):
    names = rng.choice([-6.0, 1.5, 8.0], size=(2000, 5), p=[0.8, 0.18, 0.02])
    is_yes = rng.random(names.shape) < np.select([names > 2, names > 0], [0.98, 0.5], 0.01)
    scores = Scores(names, 0 * names, 0 * names)
    fitted = calibrate(scores, is_yes, np.ones_like(is_yes), [], START, NO_SLIPS)
    assert fitted.probabilities(scores, [])[names > 2].min() > 0.94


def test_a_tenth_of_the_plain_noes_stands_for_all(rng, monkeypatch):
    scores = Scores(*rng.normal(-2.5, 1.5, size=(3, 600, 30)))
    is_yes = rng.random((600, 30)) < expit(0.8 * sum(scores))

    def chances(few_pairs):
        monkeypatch.setattr(calibration, "_FEW_PAIRS", few_pairs)
        return calibrate(scores, is_yes, np.ones_like(is_yes), [], START, NO_SLIPS).probabilities(scores, [])

    assert 0 < np.abs(chances(0) - chances(is_yes.size)).max() < 0.03
