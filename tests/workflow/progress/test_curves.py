import numpy as np
import pytest

from annotator.evaluation import live
from annotator.evaluation.live import Point, Series, Verdict, VerdictKind
from annotator.models.language import CLMFL
from annotator.workflow.live.demo import answer_round
from annotator.workflow.progress import curves as drawing
from annotator.workflow.progress.curves import Curves, StrategyChange, make_curves, table
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.options import Role
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label
from tests.support.rounds import run_rounds


def test_a_change_of_strategy_is_marked_and_a_round_of_errors_counts_for_neither_side(demo):
    answer_round(demo, "owner")
    demo.project.settings.update(strategy="random")
    answer_round(demo, "owner")
    before = make_curves(demo.snapshot(), "clmfl")
    assert before.changes == [StrategyChange(20, "random")]

    ledger = demo.project.history.ledger()
    photos = ids(demo.project)
    free = [name for name in NAMES if photos[name] not in {*ledger.labels, *ledger.test_photos}]
    for name in free[:5]:
        label(demo.project, name, *REFERENCE[name], round=3, reason="doubts")
    after = make_curves(demo.snapshot(), "clmfl")
    assert [point.repeats.tolist() for point in after.quality] == [point.repeats.tolist() for point in before.quality]
    assert after.changes == before.changes


@pytest.mark.parametrize(
    ("last_lead", "sentence", "end"),
    [(0.01, "teach the model more", "are 1 point ahead"), (-0.013, "have caught up", "are 1.3 points behind")],
)
def test_the_verdict_says_how_the_chart_ends(last_lead, sentence, end):
    curves = Curves(True, verdict=Verdict(VerdictKind.BETTER, 0.097, last_lead, 46))
    assert sentence in curves.sentence()
    assert f"At 46 labels, picked photos {end}" in curves.grounds()
    assert "Averaged up to there, they are 9.7 points ahead" in curves.grounds()


def give_rounds(project, numbers):
    """Each round has two picks and three check photos."""
    for number in numbers:
        for at, name in enumerate(NAMES[5 * number : 5 * number + 5]):
            label(project, name, *REFERENCE[name], round=number, reason="diverse" if at < 2 else "check")


def figures(curves):
    return table(curves.quality + curves.comparison), curves.verdict


def test_one_more_round_trains_one_model_even_with_a_new_keyword_and_gives_the_curves_of_a_fresh_start(
    make_project, monkeypatch
):
    monkeypatch.setattr(live, "CHECK_STEPS", (9, 100))
    project = make_project(110)
    give_rounds(project, range(1, 20))
    workspace = Workspace(project)
    make_curves(workspace.snapshot(), "clmfl")
    give_rounds(project, [20])
    label(project, NAMES[100], "aardvark")
    sizes = []
    fit = CLMFL.fit
    monkeypatch.setattr(CLMFL, "fit", lambda model, *given: sizes.append(len(given[0])) or fit(model, *given))
    kept = make_curves(workspace.snapshot(), "clmfl")
    assert sizes == [40]
    assert [point.round for point in kept.quality] == [*range(1, 17), 20]
    assert kept.test_photos == 9
    assert figures(kept) == figures(make_curves(Workspace(project).snapshot(), "clmfl"))


def test_a_corrected_label_redraws_the_curves(make_project):
    project = make_project(30)
    give_rounds(project, range(1, 5))
    workspace = Workspace(project)
    before = figures(make_curves(workspace.snapshot(), "clmfl"))
    label(project, NAMES[5], "aardvark")
    after = figures(make_curves(workspace.snapshot(), "clmfl"))
    assert before != after == figures(make_curves(Workspace(project).snapshot(), "clmfl"))


def test_curves_that_start_from_a_sample_of_the_given_labels_say_so(demo, monkeypatch):
    monkeypatch.setattr(drawing, "MOST_GIVEN", 3)
    for _ in range(2):
        answer_round(demo, "owner")
    assert "start from" not in make_curves(demo.snapshot(), "clmfl").grounds()
    ledger = demo.project.history.ledger()
    photos = ids(demo.project)
    for name in [name for name in NAMES if photos[name] not in {*ledger.labels, *ledger.test_photos}][:5]:
        label(demo.project, name, *REFERENCE[name])
    assert "start from 3 of the 5 labels" in make_curves(demo.snapshot(), "clmfl").grounds()


def test_a_study_of_classes_draws_its_picks_to_the_last_one_with_their_accuracy(make_project):
    project = make_project(200)
    project.settings.update(is_study=True)
    upkeep.group(project, "owner", "kind", "animal", "other")
    workspace, _ = run_rounds(project, 8, lambda offer, path: ["animal" if "animal" in REFERENCE[path] else "other"])
    curves = make_curves(workspace.snapshot(), "clmfl")
    ends = {row.series: row for row in curves.leading_rows if row.measure == "accuracy"}
    checks = len(project.history.ledger().checks)
    assert ends[Series.SELECTED].labels == 160 - checks
    assert ends[Series.RANDOM].labels == curves.verdict.labels == checks - checks // 3 < 160 - checks
    assert ends[Series.SELECTED].mean > 0.8


@pytest.mark.parametrize(
    ("picked", "said"),
    [
        ([0.2, 0.4, 0.5, 0.6], "30%, picked photos took 15 labels and random photos 30: the picks have saved about 15"),
        ([0.1, 0.1, 0.2, 0.3], "30%, picked photos took 40 labels and random photos 30: the picks have saved none"),
        ([0.0, 0.1, 0.1, 0.2], "20%, picked photos took 40 labels and random photos 20: the picks have saved none"),
    ],
)
def test_the_saving_is_counted_at_a_level_that_both_lines_reach(picked, said):
    points = [
        Point(series, number, 10 * number, np.full((2, 4), f1))
        for series, curve in {Series.SELECTED: picked, Series.RANDOM: [0.1, 0.2, 0.3]}.items()
        for number, f1 in enumerate(curve, start=1)
    ]
    assert said in Curves(False, verdict=live.verdict(points, Series.SELECTED, 1.5)).saving()
    assert not Curves(False).saving()


def precision_of_your_labels(project):
    rows = table(make_curves(Workspace(project).snapshot(), "clmfl").quality)
    return [row.mean for row in rows if (row.series, row.measure) == (Series.YOURS, "precision")][-1]


@pytest.mark.parametrize(("was_there", "precision"), [(False, 1), (True, 1 / 4)])
def test_a_check_photo_is_no_mistake_for_a_keyword_that_was_made_after_it(project, was_there, precision):
    if was_there:
        upkeep.add(project, "owner", "late")
    for name in NAMES[:3]:
        label(project, name, round=1, reason="check")
    label(project, NAMES[3], "late", round=1, reason="check")
    label(project, NAMES[4], "late", round=1, reason="diverse")
    assert precision_of_your_labels(project) == precision


@pytest.mark.parametrize("was_there", [False, True])
def test_a_test_photo_is_no_mistake_for_a_keyword_that_its_table_did_not_use(project, was_there):
    def import_reference(keywords):
        text = "image,keywords,split\n" + "".join(f"{name},{given},test\n" for name, given in keywords.items())
        plan = imports.plan_file(project, project.history.ledger(), "r.csv", text.encode(), Role.REFERENCE)
        imports.apply(project, plan, "owner")

    if was_there:
        upkeep.add(project, "owner", "late")
    early = dict.fromkeys(NAMES[:3], "sky")
    late = {NAMES[3]: "sky; late"}
    import_reference(early)
    import_reference(late)
    label(project, NAMES[4], "sky", "late", round=1, reason="diverse")
    assert precision_of_your_labels(project) == 1
    import_reference(early | late)
    assert precision_of_your_labels(project) == (1 + 1 / 4) / 2
