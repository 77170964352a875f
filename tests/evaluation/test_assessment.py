import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score

from annotator.evaluation.assessment import Assessment
from annotator.locations import SAMPLE_DATA


def test_map_and_pair_f1_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random((60, 4)) < [0.1, 0.2, 0.4, 0.6]
    scores = (0.3 * truth + rng.random(truth.shape)).round(1)
    measures = Assessment(list("abcd"), truth, truth, scores, scores > 0.7).measures()
    assert measures["map"] == pytest.approx(average_precision_score(truth, scores, average="macro"))
    assert measures["pair_f1"] == pytest.approx(f1_score(truth, scores > 0.7, average="micro"))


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
