import numpy as np
import pytest

from annotator.models import probabilities
from annotator.selection.checks import draw_checks
from tests.support.made_up import surveyed

DRAWS = 3000


def sure_and_doubtful():
    chances = np.zeros((30, 6))
    chances[:3] = 0.45
    chances[3:12, 0] = np.linspace(0.5, 1, 9)
    return chances


@pytest.mark.parametrize("count", [4, 15])
def test_each_open_photo_is_drawn_with_the_chance_that_its_weight_states_and_none_has_no_chance(rng, count):
    survey, guesses = surveyed(sure_and_doubtful(), labelled=5)
    times, weights = np.zeros((2, 30))
    for _ in range(DRAWS):
        draw = draw_checks(survey, guesses, count, rng)
        assert len(set(draw.photos)) == count
        times[draw.photos] += 1
        weights[draw.photos] = draw.weights
    assert times[:25].all() and not times[25:].any()
    assert times[:25] / DRAWS == pytest.approx(1 / weights[:25], abs=0.03)
    assert draw.heaviest == pytest.approx(weights.max())
    assert weights[0] < weights[20]


def test_where_the_survey_is_a_sample_every_photo_still_counts_once(rng, monkeypatch):
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 12)
    survey, guesses = surveyed(sure_and_doubtful())
    assert survey.scale > 1
    counted = np.zeros(30)
    for _ in range(DRAWS):
        draw = draw_checks(survey, guesses, 6, rng)
        counted[draw.photos] += draw.weights / DRAWS
    assert counted == pytest.approx(1, abs=0.17)


def test_a_draw_of_more_than_there_are_takes_all_and_notes_the_guesses(rng):
    chances = sure_and_doubtful()
    draw = draw_checks(*surveyed(chances), 50, rng)
    assert sorted(draw.photos) == list(range(30))
    assert (draw.weights == 1).all()
    assert np.array_equal(draw.claimed, chances[draw.photos] > 0.5)
