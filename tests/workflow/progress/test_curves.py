import pytest

from annotator.evaluation import live
from annotator.evaluation.live import Verdict, VerdictKind
from annotator.models.language import CLMFL
from annotator.workflow.live.demo import answer_round
from annotator.workflow.progress import curves as drawing
from annotator.workflow.progress.curves import Curves, StrategyChange, make_curves, table
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label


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
    [(0.01, "teach the model more", "end 1 point ahead"), (-0.013, "have caught up", "end 1.3 points behind")],
)
def test_the_verdict_says_how_the_chart_ends(last_lead, sentence, end):
    curves = Curves(True, verdict=Verdict(VerdictKind.BETTER, 0.097, last_lead))
    assert sentence in curves.sentence()
    assert end in curves.grounds()
    assert "Averaged over all its rounds, they are 9.7 points ahead" in curves.grounds()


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
