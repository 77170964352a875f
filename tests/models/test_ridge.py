import numpy as np
import pytest

from annotator.models import ridge
from annotator.models.ridge import PENALTY, add_photos, fit_ridge

PHOTOS, KEYWORDS = 24, 6


def literal_weights(likeness, targets, photos):
    gram = [[likeness[a, b] + PENALTY * (a == b) for b in photos] for a in photos]
    return np.linalg.solve(np.reshape(gram, (len(photos), len(photos))), targets[photos])


def literal_ridge(likeness, targets, is_answered):
    """Each keyword by itself, and once more without each of its photos."""
    weights, held_out = np.zeros((2, *targets.shape))
    for keyword, column in enumerate(targets.T):
        photos = [photo for photo in range(len(targets)) if is_answered[photo, keyword]]
        weights[photos, keyword] = literal_weights(likeness, column, photos)
        for photo in photos:
            others = [other for other in photos if other != photo]
            held_out[photo, keyword] = likeness[photo, others] @ literal_weights(likeness, column, others)
    return weights, held_out


def parts_of(likeness):
    return lambda some, others: likeness[np.ix_(some, others)]


def late(rng):
    return np.arange(PHOTOS)[:, None] < [24, 24, 15, 15, 1, 0]


PATTERNS = {
    "labels": lambda rng: np.ones((PHOTOS, KEYWORDS), bool),
    "nothing": lambda rng: np.zeros((PHOTOS, KEYWORDS), bool),
    "late keywords": late,
    "late keywords and pages": lambda rng: late(rng) | (rng.random((PHOTOS, KEYWORDS)) < 0.4),
    "a group's page": lambda rng: late(rng) | (rng.random((PHOTOS, 1)) < 0.4),
    "scattered": lambda rng: rng.random((PHOTOS, KEYWORDS)) < 0.5,
}


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_keyword_is_fitted_and_held_out_on_just_the_photos_that_answer_it(rng, monkeypatch, pattern, is_shuffled):
    monkeypatch.setattr(ridge, "_SMALL", 4)
    vectors = rng.normal(size=(PHOTOS, 5))
    vectors[1] = vectors[0]
    likeness = vectors @ vectors.T / 5
    targets = rng.normal(size=(PHOTOS, KEYWORDS))
    is_answered = rng.permutation(PATTERNS[pattern](rng)) if is_shuffled else PATTERNS[pattern](rng)
    expected = literal_ridge(likeness, targets, is_answered)
    fitted = fit_ridge(parts_of(likeness), targets, is_answered)
    assert np.array([fitted.weights, fitted.held_out]) == pytest.approx(np.array(expected), abs=1e-8)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_photos_that_are_added_to_runs_give_the_weights_of_a_fresh_fit(rng, pattern):
    vectors = rng.normal(size=(PHOTOS + 7, 5))
    likeness = vectors @ vectors.T / 5
    targets = rng.normal(size=(PHOTOS + 7, KEYWORDS))
    is_answered = np.vstack([late(rng), PATTERNS[pattern](rng)[-7:]])
    first = fit_ridge(parts_of(likeness), targets[:PHOTOS], is_answered[:PHOTOS])
    to_run, among = np.hsplit(likeness[PHOTOS:], [PHOTOS])
    errors = targets[PHOTOS:] - to_run @ first.weights
    added = add_photos(first.runs, first.weights, to_run, among, errors, is_answered[PHOTOS:])
    expected, _ = literal_ridge(likeness, targets, is_answered)
    assert np.vstack([first.weights, added]) == pytest.approx(expected, abs=1e-8)
