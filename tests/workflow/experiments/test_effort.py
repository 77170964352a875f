from dataclasses import replace

import numpy as np
import pandas as pd

from annotator.locations import SAMPLE_DATA
from annotator.selection.costs import label_seconds
from annotator.workflow.experiments.effort import Policy, effort


def test_a_label_costs_a_look_its_ticks_and_its_typing():
    truth, offered, ticked = np.array([[[1, 1, 0, 1, 0]], [[1, 1, 1, 0, 1]], [[1, 0, 1, 0, 0]]], dtype=bool)
    assert label_seconds(truth, offered, ticked) == [3 + 1.5 + 1.5 + 3]


def test_more_time_leaves_fewer_errors_and_enough_time_none(cli):
    rows = cli.json("effort", SAMPLE_DATA, "--seeds", 1, "--minutes", 10, "--minutes", 25, "--minutes", 600)
    by_plan = {plan: [row for row in rows if row["plan"] == plan] for plan in ("guided", "labels", "random")}
    for early, later, done in by_plan.values():
        assert early["errors"] > later["errors"] > done["errors"] == 0
        assert 0 < early["labels"] <= 10 * 60 / 3
        assert done["pair_f1"] == 1
    assert [bool(rows[-1]["answers"]) for rows in by_plan.values()] == [True, False, False]


def test_guided_serves_the_average_keyword_better_than_labels_alone(cli):
    # Several seeds, since random's differ from each other by more than the lead.
    rows = cli.json("effort", SAMPLE_DATA, "--seeds", 8, "--minutes", 10, "--minutes", 20)
    means = pd.DataFrame(rows).groupby(["plan", "minutes"])["f1"].mean()
    assert (means["guided"] > means["random"]).all()
    assert (means["guided"] > means["labels"]).all()


def test_with_a_goal_the_play_ends_when_the_range_meets_it(cli):
    *earlier, last = cli.json("effort", SAMPLE_DATA, "--seeds", 1, "--plan", "guided", "--minutes", 3, "--goal", 0.8)
    assert [(row["done"], row["low"]) for row in earlier] == [(False, None)]
    assert last["done"] and last["errors"] > 0
    assert 0.8 <= last["low"] <= last["pair_f1"]


def test_classes_are_played_as_a_group(sample):
    kinds = ["tool", "fish", "monument", "instrument", "food"]
    labels = np.array([[path.startswith(f"images/{kind}") for kind in kinds] for path in sample.paths])
    plain = replace(sample, labels=labels, keywords=kinds)
    grouped = replace(plain, groups=[range(len(kinds))])
    [by_keyword], [by_class] = (effort(data, Policy.GUIDED, 0, [], goal=1) for data in (plain, grouped))
    assert by_class.errors == by_keyword.errors == 0
    assert 0 < by_class.answers <= len(labels) - by_class.labels  # one tile answers all the classes
    assert by_class.minutes < by_keyword.minutes
