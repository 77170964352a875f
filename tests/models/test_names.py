"""Regions on the sample photos, whose windows and keywords' vectors ship."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score

from annotator import load_dataset
from annotator.models.answers import Answers, states_of
from annotator.models.detectors import Detectors
from annotator.models.names import NameScores, name_scores, name_vectors, prompt, query_scores

ALL = np.arange(356)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def data(cache):
    return load_dataset(features="siglip2", cache=cache)


@pytest.fixture
def texts(data):
    return data.features.text.embed([prompt(keyword) for keyword in data.keywords])


def from_names(data):
    return Detectors(data.features).fit([], data.labels[:0], data.keywords)


def test_the_first_window_is_the_whole_photo(data, texts):
    text = data.features.text
    cosines = text.window_cosines(ALL[:70], texts)
    assert cosines.shape == (70, 30, len(texts))
    assert cosines[:, 0] == pytest.approx(text.text_cosines(texts)[:70], abs=1e-3)
    assert text.boxes[0].tolist() == [0, 0, 1, 1]
    assert (text.boxes[:, :2] < text.boxes[:, 2:]).all()


def test_names_find_more_with_regions_than_without(data, cache):
    with_regions = from_names(data).scores(ALL)
    data = load_dataset(features="siglip2", cache=cache)
    data.features.text.windows = None
    without = from_names(data).scores(ALL)
    assert average_precision_score(data.labels, with_regions) > average_precision_score(data.labels, without) + 0.01
    assert 0.5 < with_regions.sum() / data.labels.sum() < 2
    assert without.sum() < with_regions.sum()  # a project that still waits for its windows claims less


def test_a_list_of_one_keyword_has_the_background_as_its_rival(data):
    column = data.keywords.index("bird")
    shares = expit(name_scores(data.features.text, name_vectors(data.features.text, ["bird"]))(ALL))[:, 0]
    is_bird = data.labels[:, column]
    assert np.median(shares[is_bird]) > 0.5 > 0.1 > np.median(shares[~is_bird])


def test_scores_are_the_same_where_only_some_can_be_kept(data, texts, monkeypatch):
    whole = name_scores(data.features.text, name_vectors(data.features.text, data.keywords))
    expected = whole(ALL)
    monkeypatch.setattr("annotator.models.names._MOST_KEPT", 100 * len(texts))
    scores = NameScores(data.features.text, whole.names)
    for photos in (ALL[::-3], ALL, ALL[:0]):
        assert scores(photos) == pytest.approx(expected[photos], abs=0.02)


def test_a_model_fitted_again_on_the_same_keywords_reads_no_window(data, monkeypatch):
    first = from_names(data).scores(ALL)
    monkeypatch.setattr(data.features.text, "window_vectors", None)
    assert np.array_equal(from_names(data).scores(ALL), first)


def test_a_search_that_reads_only_some_windows_finds_the_same_best_photos(data, texts, monkeypatch):
    column = data.keywords.index("bird")
    full = query_scores(data.features.text, ALL, texts[column])
    monkeypatch.setattr("annotator.models.names._MOST_SEARCHED", 100)
    partial = query_scores(data.features.text, ALL, texts[column])
    best = np.argsort(-partial)[:10]
    assert set(best) == set(np.argsort(-full)[:10])
    assert data.labels[best, column].all()


def test_a_shortlist_holds_the_photos_that_score_highest(data):
    model = Detectors(data.features).fit(data.train[:20], data.labels[data.train[:20]], data.keywords)
    best = np.argsort(-model.scores(ALL), axis=0)[:5]
    found = [np.isin(photos, model.shortlist(ALL, [[column]], 30)) for column, photos in enumerate(best.T)]
    assert np.mean(found) > 0.95


def test_labels_and_sweeps_work_against_names_that_mislead(data):
    names = list(data.keywords)
    bird, flower = names.index("bird"), names.index("flower")
    names[bird], names[flower] = names[flower], names[bird]

    def precision_for_birds(model):
        return average_precision_score(data.labels[data.test, bird], model.scores(data.test)[:, bird])

    model = Detectors(data.features).fit([], data.labels[:0], names)
    assert precision_for_birds(model) < 0.2
    swept = states_of(data.labels[data.train]) * (np.arange(len(names)) == bird)
    model.fit_answers(Answers.of(data.train, swept), names)
    assert precision_for_birds(model) > 0.6
    assert precision_for_birds(model.fit(data.train, data.labels[data.train], names)) > 0.4
