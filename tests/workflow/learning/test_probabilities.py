from annotator.models.probabilities import probabilities_of
from annotator.project.kinds import ActionKind
from annotator.workflow.learning.learned import detectors
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.helpers import label


def test_each_pair_has_the_ledgers_answer_or_is_open(project):
    label(project, 1, "sky", "sea")
    upkeep.delete(project, "owner", "sea")
    label(project, 2, "sky")
    project.history.undo(project.history.latest(ActionKind.UPKEEP)[0].uid, "owner")
    label(project, 3, "late", kind="yes")
    label(project, 1, "late", kind="no")
    label(project, 4, "sea")
    snapshot = Workspace(project).snapshot()
    pairs = probabilities_of(detectors(snapshot), snapshot.collection.rows(range(1, 6)))
    assert snapshot.keywords == ["late", "sea", "sky"]
    for at, photo in enumerate(range(1, 6)):
        found = [None if is_open else value for value, is_open in zip(pairs.values[at], pairs.is_open[at], strict=True)]
        assert found == [snapshot.ledger.answer(photo, keyword) for keyword in snapshot.keywords]
    assert pairs.is_open.sum(axis=1).tolist() == [0, 2, 2, 0, 3]
    assert ((pairs.values[pairs.is_open] > 0) & (pairs.values[pairs.is_open] < 1)).all()
