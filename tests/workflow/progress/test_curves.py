import pytest

from annotator.evaluation.live import Verdict, VerdictKind
from annotator.workflow.demo import answer_round
from annotator.workflow.progress.curves import Curves, StrategyChange, make_curves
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
