"""In a large collection, labelling goes on while the model learns."""

import threading
import uuid

import pytest

from annotator.errors import AnnotatorError
from annotator.models.detectors import Detectors
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning import learner
from annotator.workflow.learning.suggestions import suggestions
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.rounds.offering import open_offers
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.driving import eventually
from tests.support.helpers import OWNER

pytestmark = pytest.mark.usefixtures("counts_as_large")


@pytest.fixture
def workspace(taught):
    workspace = Workspace(taught)
    plan_round(workspace)
    yield workspace
    workspace.jobs.stop(seconds=30)


@pytest.fixture
def hold(monkeypatch):
    """Makes a method of the detectors wait for the event that it returns."""
    release = threading.Event()

    def hold(name):
        method = getattr(Detectors, name)
        monkeypatch.setattr(Detectors, name, lambda *arguments: release.wait(60) and method(*arguments))
        return release

    yield hold
    release.set()


def send(workspace, *answers):
    return exchange(workspace, Sync(workspace.project.settings.read().identity, "tab", list(answers)), OWNER)


def answer(card, *keywords, **fields):
    return Answer(uuid.uuid4().hex, "complete", card.photo, list(keywords), base=card.base, **fields)


def once_learned(workspace):
    return eventually(lambda: not (reply := send(workspace)).is_learning and reply)


def test_labels_are_saved_while_the_model_learns_and_the_suggestions_follow(workspace, hold):
    first, second, *_ = once_learned(workspace).queue
    release = hold("learn_all")
    send(workspace, answer(first, "zebra"))
    reply = send(workspace, answer(second, "zebra"))
    assert reply.is_learning
    assert len(reply.queue) == 6
    assert workspace.project.history.ledger().counts["zebra"] == 2
    release.set()
    card = once_learned(workspace).queue[0]
    snapshot = workspace.snapshot()
    [expected] = suggestions(learner.Learner("detectors", snapshot.collection), snapshot.ledger, [card.photo])
    assert card.suggestions != reply.queue[0].suggestions
    assert [each.probability for each in card.suggestions] == pytest.approx([e.probability for e in expected], abs=1e-3)


def test_a_deleted_keyword_is_not_suggested_while_the_model_still_has_it(workspace, hold):
    best = once_learned(workspace).queue[0].suggestions[0].keyword
    hold("rearrange")
    upkeep.delete(workspace.project, "owner", best)
    reply = send(workspace)
    assert reply.is_learning
    assert best not in [suggestion.keyword for suggestion in reply.queue[0].suggestions]


def test_during_a_long_first_fit_the_suggestions_are_clmfls_and_none_is_ticked(workspace, hold, monkeypatch):
    monkeypatch.setattr(learner, "_QUICKLY_FITTED", 10)
    release = hold("rearrange")
    card = send(workspace).queue[0]
    assert card.suggestions[0].probability is None
    assert not card.preticked
    release.set()
    assert once_learned(workspace).queue[0].suggestions[0].probability


def test_the_next_round_is_chosen_earlier_for_a_quick_person(workspace):
    send(workspace, answer(once_learned(workspace).queue[0], "bird", seconds=5))
    assert not workspace.jobs.newest(JobKind.PLANNING)
    send(workspace, answer(once_learned(workspace).queue[0], "bird", seconds=0.2))
    assert workspace.jobs.newest(JobKind.PLANNING).wait()
    assert len(open_offers(workspace.snapshot())) == 38


def test_a_failure_to_learn_is_told_and_tried_again(workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Detectors, "rearrange", lambda *arguments: 1 / 0)
        with pytest.raises(AnnotatorError, match="Learning from the answers failed"):
            send(workspace)
    assert once_learned(workspace).queue[0].suggestions
