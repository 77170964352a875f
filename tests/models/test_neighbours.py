import copy

import numpy as np
import pytest
from scipy.stats import spearmanr

from annotator import load_dataset
from annotator.models.answers import UNKNOWN, Answers, states_of
from annotator.models.detectors import Detectors
from annotator.models.neighbours import DatedAnswers, Vote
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


def test_countries_follow_the_trips_and_the_other_keywords_keep_their_order(data):
    plain = fitted(data, None).scores(OTHERS)
    dated = fitted(data, TAKEN).scores(OTHERS)
    assert COUNTRY[OTHERS, plain[:, :COUNTRIES].argmax(axis=1)].mean() < 0.3
    assert COUNTRY[OTHERS, dated[:, :COUNTRIES].argmax(axis=1)].mean() > 0.85
    assert fitted(data, TAKEN).dated_keywords == list(range(COUNTRIES))
    for with_dates, without in zip(dated.T[COUNTRIES:], plain.T[COUNTRIES:], strict=True):
        assert spearmanr(with_dates, without).statistic > 0.9999


@pytest.mark.parametrize("taken", [np.full(356, np.nan), np.random.default_rng(1).permutation(TAKEN)])
def test_dates_that_tell_nothing_change_nothing(data, taken):
    every = np.arange(356)
    assert np.array_equal(fitted(data, taken).fair_scores(every), fitted(data, None).fair_scores(every))


def timeline_of(taken, photos, is_yes):
    return DatedAnswers(taken, Answers.of(photos, states_of(is_yes[:, None])))


def voted_on(taken, photos, photo):
    """Those of the answered photos whose answer changes this one's score."""

    def score(is_yes):
        return timeline_of(taken, photos, is_yes).score(Vote(0, 60, 1), np.array([photo]), np.array([0.3]))

    return [other for other in photos if score(photos == other) != score(photos < 0)]


def test_a_photo_with_no_date_or_far_from_all_answers_gets_no_vote():
    taken = TAKEN.copy()
    taken[[1, 3]] = np.nan, 1e12
    timeline = timeline_of(taken, LABELLED, COUNTRY[LABELLED, 0])
    scores = timeline.score(Vote(0, 86400, 3), np.array([1, 3, 5]), np.full(3, 0.3))
    assert (scores != 0).tolist() == [False, False, True]


def test_a_sweep_alone_shows_that_a_keyword_follows_time_and_the_shortlist_knows(data):
    states = states_of(np.hstack([COUNTRY, data.labels])[LABELLED])
    states[5:, 1:] = UNKNOWN
    model = fitted(data, TAKEN).fit_answers(Answers.of(LABELLED, states))
    assert COUNTRY[model.shortlist(OTHERS, [[0]], 10), 0].sum() >= 0.8 * COUNTRY[OTHERS, 0].sum()
    assert COUNTRY[model.likeliest(OTHERS, 0, 10), 0].all()


def test_a_photo_is_not_its_own_neighbour():
    taken = np.array([30.0, 10, np.nan, 0, 14])
    assert [voted_on(taken, np.arange(4), photo) for photo in (1, 4)] == [[0, 3], [0, 1, 3]]


def test_photos_with_the_same_date_find_their_neighbours_alike_whether_answered_or_not():
    neighbours = [voted_on(np.zeros(356), LABELLED[40:60], photo) for photo in (100, 101)]
    assert neighbours == [[96, 98, 102, 104], [98, 100, 102, 104]]


def test_a_run_of_yeses_is_no_sign_that_a_keyword_follows_time():
    yeses = np.ones((len(LABELLED), 1), bool)
    assert timeline_of(TAKEN, LABELLED, yeses[:, 0]).votes(LABELLED, 0.6 * yeses, yeses, yeses) == []
