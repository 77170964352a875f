from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, average_precision_score, confusion_matrix, f1_score

from annotator import MODELS, Protocol, simulate
from annotator.evaluation.assessment import Assessment, assess
from annotator.locations import SAMPLE_DATA


def test_map_and_pair_f1_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random((60, 4)) < [0.1, 0.2, 0.4, 0.6]
    scores = (0.3 * truth + rng.random(truth.shape)).round(1)
    measures = Assessment(list("abcd"), truth, truth, scores, scores > 0.7).measures()
    assert measures["map"] == pytest.approx(average_precision_score(truth, scores, average="macro"))
    assert measures["pair_f1"] == pytest.approx(f1_score(truth, scores > 0.7, average="micro"))


def test_a_one_of_group_is_scored_as_scikit_learn_does_by_evaluate_and_simulate(sample):
    group = np.argsort(-sample.labels.sum(axis=0))[:3].tolist()
    data = replace(sample, groups=[group])
    model = MODELS["clmfl"](data.features)
    first_round = np.random.default_rng(0).choice(data.train, 60, replace=False)
    result = assess(data, model, photos=first_round)
    truth = data.labels[data.test][:, group]
    single = truth.sum(axis=1) == 1
    assert 0 < single.sum() < len(single)
    true = truth[single].argmax(axis=1)
    given = model.scores(data.test)[single][:, group].argmax(axis=1)
    assert result.confusions[0].counts == confusion_matrix(true, given, labels=range(3)).tolist()
    assert result.measures()["accuracy"] == pytest.approx(accuracy_score(true, given))
    (row,) = simulate(data, ["random"], Protocol(initial=60, rounds=0, seeds=1))
    for name in ("accuracy", "map", "pair_f1"):
        assert row[name] == pytest.approx(result.measures()[name])


@pytest.mark.parametrize("model", ["detectors", "clmfl", "clm", "rlm", "picsom"])
def test_evaluate_scores_the_same_keywords_with_any_number_of_labels(cli, model):
    none, some = (cli.json("evaluate", SAMPLE_DATA, "--model", model, "--labels", count) for count in (0, 40))
    assert none["keywords"] == some["keywords"]
    assert none["map"] < some["map"]
    assert not any(row["train"] for row in none["by_keyword"])


def test_the_seed_chooses_the_labels(cli):
    first, again, other = (cli.json("evaluate", SAMPLE_DATA, "--labels", 10, "--seed", seed) for seed in (0, 0, 1))
    assert first == again != other


def test_more_labels_than_training_photos_are_refused(cli):
    assert "there are 267 training photos" in cli.error("evaluate", SAMPLE_DATA, "--labels", 268)
