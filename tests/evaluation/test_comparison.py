import pandas as pd
import pytest

from annotator.evaluation.comparison import CURVE_MEASURES, compare


def verdict_on(gains, seeds=5, level=None):
    """Seeds differ far more than strategies do, so only a paired comparison sees a lead."""
    rows = [
        {"strategy": name, "seed": seed, "round": step, "labels": 20 + 20 * step, "f1": seed / 10 + step * gain[seed]}
        for name, gain in gains.items()
        for seed in range(seeds)
        for step in range(3)
    ]
    return compare(pd.DataFrame(rows), CURVE_MEASURES["f1"], level)


GAINS = {"random": [0.1] * 5, "good": [0.12] * 5, "bad": [0.09] * 5, "lucky": [0.2, 0.05, 0.1, 0.1, 0.1]}


def test_the_verdict_pairs_each_strategy_with_random_by_seed():
    sentence = verdict_on(GAINS).sentence()
    assert "good beats random (+2.0 points, 95% interval +2.0 to +2.0)" in sentence
    assert "lucky cannot be told from random (+1.0 points, 95% interval -5.8 to +7.8)" in sentence
    assert "bad trails random" in sentence


def test_labels_are_counted_to_where_random_ends_or_to_a_given_level():
    needed = verdict_on(GAINS).table().set_index("Strategy")["Labels to reach 40.0"]
    assert needed.to_dict() == {"good": "53", "lucky": "56", "random": "60", "bad": "not reached"}
    assert verdict_on({"random": GAINS["random"]}, level=0.3).standings[0].labels_needed == pytest.approx(40)


@pytest.mark.parametrize("seeds", [1, 4])
def test_too_few_seeds_give_figures_but_no_verdict(seeds):
    verdict = verdict_on(GAINS, seeds)
    assert verdict.sentence().startswith("Too few seeds")
    assert "+2.0" in set(verdict.table()["Lead over random"])


def test_there_is_no_verdict_without_random():
    assert verdict_on({name: GAINS[name] for name in ("good", "bad")}).sentence().startswith("No verdict")
