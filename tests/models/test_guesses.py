import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.models.guesses import LOWEST_CUT, Guesses, cuts_for
from annotator.models.probabilities import Probabilities


def literal_guesses(likely, precision):
    """Equal probabilities go together, since no cut can part them."""
    taken = []
    for value in sorted(set(likely), reverse=True):
        more = taken + [value] * likely.count(value)
        if sum(more) / len(more) < precision:
            break
        taken = more
    return taken


@given(st.lists(st.integers(33, 64), max_size=12), st.lists(st.integers(0, 128), min_size=1, max_size=4))
def test_guesses_are_taken_while_their_mean_holds_and_never_below_a_half(sixty_fourths, precisions):
    likely = [each / 64 for each in sixty_fourths]
    precisions = np.array(precisions) / 128
    for precision, cut in zip(precisions, cuts_for(np.array(likely), precisions), strict=True):
        assert sorted((value for value in likely if value > cut), reverse=True) == literal_guesses(likely, precision)
        assert cut >= LOWEST_CUT


def test_answers_and_never_guessed_keywords_do_not_lower_the_cut():
    values = np.array([[0.95, 0.99, 1], [0.7, 0.99, 1], [0.4, 0.99, 0]])
    pairs = Probabilities(np.arange(3), values, np.tile([True, True, False], (3, 1)))
    guesses = Guesses.at_precision(pairs, 0.9, np.array([True, False, True]))
    assert np.argwhere(guesses.among(pairs)).tolist() == [[0, 0]]
    assert guesses.errors(pairs) == pytest.approx(np.array([[0.05, 0.99, 0], [0.7, 0.99, 0], [0.4, 0.99, 0]]))
