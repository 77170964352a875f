import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics import auc

from annotator.evaluation.learning_curves import Estimate, curve_area, labels_to_reach, paired_difference


@pytest.mark.parametrize("seeds", [2, 10])
def test_the_paired_difference_has_the_interval_of_the_paired_t_test(seeds):
    ours, theirs = np.random.default_rng(0).random((2, seeds))
    difference = paired_difference(ours, theirs)
    assert difference.mean == pytest.approx(ours.mean() - theirs.mean())
    assert difference.interval == pytest.approx(tuple(ttest_rel(ours, theirs).confidence_interval(0.95)))


def test_one_seed_gives_no_interval():
    assert paired_difference([0.75], [0.5]) == Estimate(0.25, None)


def test_the_area_is_scikit_learns_over_the_curves_width():
    labels = [20, 40, 60, 67]
    values = [0.1, 0.4, 0.35, 0.6]
    assert curve_area(labels, values) == pytest.approx(auc(labels, values) / 47)
    assert curve_area([20], [0.3]) == 0.3


@pytest.mark.parametrize(("level", "needed"), [(0.05, 20), (0.25, 30), (0.4, 40), (0.5, 75), (0.7, None)])
def test_a_level_is_reached_where_the_curve_first_crosses_it(level, needed):
    assert labels_to_reach([20, 40, 60, 80], [0.1, 0.4, 0.2, 0.6], level) == pytest.approx(needed)
