from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from annotator import STRATEGIES, Protocol
from annotator.evaluation.retrieval import quality
from annotator.evaluation.simulation import labelled_by_round
from annotator.locations import SAMPLE_DATA


def lead(rows):
    f1 = pd.DataFrame(rows).groupby(["strategy", "labels"]).f1.mean()
    return f1["diverse"] - f1["random"]


def test_measures_are_means_over_the_keywords_that_occur():
    truth = np.array([[1, 1, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0]], bool)
    predicted = np.array([[1, 1, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0]], bool)
    precision, recall = (1 + 1 / 3 + 0) / 3, (1 / 2 + 1 + 0) / 3
    assert quality(truth, predicted) == pytest.approx((precision, recall, 2 / (1 / precision + 1 / recall), 2))


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_test_photos_keywords_change_no_pick(sample, name):
    spoiled = sample.labels.copy()
    spoiled[sample.test] = ~spoiled[sample.test]
    protocol = Protocol(rounds=3, targets="test")
    first, second = (
        list(labelled_by_round(data, STRATEGIES[name], protocol, np.random.default_rng(1)))[-1].tolist()
        for data in (sample, replace(sample, labels=spoiled))
    )
    assert first == second
    assert not set(first) & set(sample.test)


def test_diverse_leads_on_the_sample_photos(cli):
    leads = lead(cli.json("simulate", SAMPLE_DATA, "--seeds", 10, "--rounds", 1))
    assert leads[20] == 0
    assert leads[40] >= 0.05


def test_diverse_leads_on_corel5k(cli, shared):
    corel = shared / "corel5k"
    leads = lead(cli.json("simulate", corel / "photos", "--features", corel / "dinov2.npz", "--rounds", 9))
    assert min(leads[100], leads[200]) >= 0.04


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--strategy", "best"], "Choose one of: diverse"),
        (["--model", "best"], "no model called 'best'"),
        (["--features", "best"], "no features called 'best'"),
        (["--measure", "best"], "no measure called 'best'"),
        (["--measure", "accuracy"], "no one-of group"),
        (["--initial", 999], "there are 267"),
        (["--min-count", 999], "nothing to score"),
    ],
)
def test_bad_options_name_their_cause(cli, options, cause):
    assert cause in cli.error("simulate", SAMPLE_DATA, *options)
