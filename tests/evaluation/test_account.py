import numpy as np
import pytest
from annotator.evaluation.account import cut_for_precision, tally


def test_the_tally_follows_the_definitions(rng):
    is_open = rng.random((30, 4)) < 0.6
    chances = np.where(is_open, rng.random((30, 4)), rng.random((30, 4)) < 0.3)
    total = (tally(chances[:12], is_open[:12]) + tally(chances[12:], is_open[12:])).total()
    wrong = sum(1 - p for p in chances[is_open] if p >= 0.5)
    missing = sum(p for p in chances[is_open] if p < 0.5)
    given = (chances >= 0.5).sum()
    assert (total.pairs, total.answered) == (120, (~is_open).sum())
    assert total.expected_errors == pytest.approx(wrong + missing)
    assert total.precision == pytest.approx((given - wrong) / given)
    assert total.recall == pytest.approx((given - wrong) / chances.sum())


@pytest.mark.parametrize(("precision", "cut"), [(0.99, np.inf), (0.95, 0.98), (0.85, 0.9), (0.8, 0.7), (0.1, 0.5)])
def test_guesses_are_taken_while_their_mean_holds_and_never_below_a_half(precision, cut):
    assert cut_for_precision(np.array([0.7, 0.98, 0.4, 0.9, 0.7, 0.5]), precision) == cut
