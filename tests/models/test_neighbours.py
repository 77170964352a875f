import copy

import numpy as np
import pytest

from annotator import load_dataset
from annotator.models.detectors import Detectors
from annotator.models.neighbours import Timeline, Trials, validated
from benchmarks.dates import COUNTRIES, trips

LABELLED = np.arange(0, 300, 2)
OTHERS = LABELLED + 1
TAKEN, COUNTRY = trips(356, np.random.default_rng(0))


@pytest.fixture(scope="module")
def data():
    return load_dataset()


def fitted(data, taken, photos=LABELLED):
    features = copy.copy(data.features)
    features.taken = taken
    return Detectors(features).fit(photos, np.hstack([COUNTRY, data.labels])[photos])


def test_countries_follow_the_trips_and_the_other_keywords_stay_as_they_are(data):
    plain = fitted(data, None).scores(OTHERS)
    dated = fitted(data, TAKEN).scores(OTHERS)
    assert COUNTRY[OTHERS, plain[:, :COUNTRIES].argmax(axis=1)].mean() < 0.3
    assert COUNTRY[OTHERS, dated[:, :COUNTRIES].argmax(axis=1)].mean() > 0.85
    assert np.array_equal(dated[:, COUNTRIES:], plain[:, COUNTRIES:])


@pytest.mark.parametrize("taken", [np.full(356, np.nan), np.random.default_rng(1).permutation(TAKEN)])
def test_dates_that_tell_nothing_change_nothing(data, taken):
    every = np.arange(356)
    assert np.array_equal(fitted(data, taken).fair_scores(every), fitted(data, None).fair_scores(every))


def test_a_photo_with_no_date_or_far_from_all_answers_keeps_its_probabilities(data):
    taken = TAKEN.copy()
    taken[[1, 3]] = np.nan, 1e9
    assert fitted(data, taken).scores([1, 3]) == pytest.approx(fitted(data, None).scores([1, 3]))


def test_a_sweep_alone_shows_that_a_keyword_follows_time_and_the_shortlist_knows(data):
    model = fitted(data, TAKEN, LABELLED[:5])
    model.learn_partial({0: {photo: COUNTRY[photo, 0] for photo in LABELLED[5:].tolist()}})
    assert COUNTRY[model.shortlist(OTHERS, [[0]], 10), 0].mean() >= 0.8
    assert COUNTRY[model.likeliest(OTHERS, 0, 10), 0].all()


def test_a_photo_is_not_its_own_neighbour():
    timeline = Timeline(np.array([30.0, 10, np.nan, 0, 14]), np.arange(4), np.ones(4, bool))
    gaps, _ = timeline.around(np.array([1, 4]))
    assert gaps.T.tolist() == [[10, np.inf, 20, np.inf], [4, 14, 16, np.inf]]


def test_photos_with_the_same_date_find_their_neighbours_alike_whether_answered_or_not():
    _, places = Timeline(np.zeros(356), LABELLED, np.ones(150, bool)).around(np.array([100, 101]))
    assert LABELLED[places].T.tolist() == [[98, 96, 102, 104], [100, 98, 102, 104]]


def test_a_run_of_yeses_is_no_sign_that_a_keyword_follows_time():
    yeses = np.ones(len(LABELLED), bool)
    trials = Trials(LABELLED, yeses, np.full(len(LABELLED), 0.6))
    assert validated(Timeline(TAKEN, LABELLED, yeses), trials, np.random.default_rng(0)) is None
