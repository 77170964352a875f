"""What Viitaniemi & Laaksonen state about their measures and thresholds."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from annotator.evaluation.information import annotation_entropy, normalised_score, prior_score, signed_information
from annotator.evaluation.retrieval import pair_quality
from annotator.models.thresholds import OBJECTIVES, best_cuts

matrices = arrays(bool, (7, 4), fill=st.nothing())


@given(matrices, st.lists(st.tuples(st.integers(0, 6), st.integers(0, 3)), max_size=3))
def test_ns_is_one_only_for_the_truth_and_minus_one_only_for_its_complement(truth, slips):
    truth[:, 1] = ~truth[:, 0]  # NS is defined for photos with some keywords but not all
    predicted = truth.copy()
    for cell in slips:
        predicted[cell] ^= True
    perfect = (predicted == truth).all()
    assert math.isclose(normalised_score(truth, predicted), 1) == perfect
    assert math.isclose(normalised_score(truth, ~predicted), -1) == perfect


@given(matrices, matrices)
def test_ns_follows_equation_one_and_leaves_out_photos_with_no_keyword(truth, predicted):
    pairs = [(t, p) for t, p in zip(truth, predicted, strict=True) if 0 < t.sum() < 4]
    assume(pairs)
    expected = np.mean([sum(t & p) / sum(t) - sum(~t & p) / (4 - sum(t)) for t, p in pairs])
    assert normalised_score(truth, predicted) == pytest.approx(expected)


@given(matrices, matrices)
def test_the_priors_score_is_that_of_the_best_fixed_annotation(truth, training):
    place = np.argsort(np.argsort(-training.sum(axis=0), kind="stable"))
    best = max(normalised_score(truth, np.tile(place < length, (7, 1))) for length in range(5))
    assert prior_score(truth, training) == pytest.approx(best)


@given(matrices, arrays(bool, 4))
def test_a_uniform_annotation_has_no_dtmi(truth, row):
    assert signed_information(truth, np.tile(row, (7, 1))) == pytest.approx(np.zeros(4))


@given(matrices, matrices)
def test_complementing_a_prediction_flips_dtmi_and_complementing_both_keeps_it(truth, predicted):
    information = signed_information(truth, predicted)
    assert signed_information(truth, ~predicted) == pytest.approx(-information)
    assert signed_information(~truth, ~predicted) == pytest.approx(information)
    assert signed_information(truth, truth).sum() == pytest.approx(annotation_entropy(truth))


@given(matrices, matrices)
def test_dtmi_is_mutual_information_in_bits(truth, predicted):
    for x, y, fast in zip(truth.T, predicted.T, signed_information(truth, predicted), strict=True):
        cells = [(np.mean((x == a) & (y == b)), np.mean(x == a) * np.mean(y == b)) for a in (0, 1) for b in (0, 1)]
        assert abs(fast) == pytest.approx(sum(joint * math.log2(joint / apart) for joint, apart in cells if joint))


@pytest.mark.parametrize("name", OBJECTIVES)
def test_a_learned_cut_is_the_best_of_the_positive_photos_scores(rng, name):
    labels = rng.random((40, 6)) < 0.3
    scores = (labels + rng.normal(size=labels.shape)).round(1)
    lengths = [length for length in labels.sum(axis=1) if 0 < length < 6]

    def merit(truth, given):
        hits, rank = sum(truth & given), sum(given)
        return {
            "f1": 2 * hits / (rank + sum(truth)),
            "ns": np.mean([hits / w - (rank - hits) / (6 - w) for w in lengths]),  # Eq. 14
            "dtmi": signed_information(truth[:, None], given[:, None])[0],
        }[name]

    for truth, own, cut in zip(labels.T, scores.T, best_cuts(scores, labels, OBJECTIVES[name]), strict=True):
        assert merit(truth, own >= cut) == pytest.approx(max(merit(truth, own >= other) for other in own[truth]))


def test_two_word_queries_are_the_commonest_pairs():
    truth = np.array([[1, 1, 0], [1, 1, 0], [0, 1, 1]], bool)
    predicted = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 1]], bool)
    assert pair_quality(truth, predicted, queries=1)[:2] == (1, 0.5)
    assert pair_quality(truth, predicted)[:2] == (0.5, 0.25)
