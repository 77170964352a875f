"""In a large collection, labelling goes on while the model learns."""

import threading
import uuid

import pytest

from annotator.errors import AnnotatorError
from annotator.models.detectors import Detectors
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.suggestions import suggestions
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.rounds.offering import open_offers
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.driving import eventually
from tests.support.helpers import OWNER, label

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
    release = hold("with_fit")
    send(workspace, answer(first, "zebra"))
    reply = send(workspace, answer(second, "zebra"))
    assert reply.is_learning
    assert len(reply.queue) == 6
    assert workspace.project.history.ledger().counts["zebra"] == 2
    release.set()
    once_learned(workspace)
    workspace.jobs.wait_for(JobKind.REFITTING, None)
    card = once_learned(workspace).queue[0]
    [expected] = suggestions(Workspace(workspace.project).snapshot(), [card.photo])
    assert card.suggestions != reply.queue[0].suggestions
    assert [each.probability for each in card.suggestions] == pytest.approx([e.probability for e in expected], abs=1e-3)


def test_a_deleted_keyword_is_not_suggested_while_the_model_still_has_it(workspace, hold):
    best = once_learned(workspace).queue[0].suggestions[0].keyword
    hold("with_fit")
    upkeep.delete(workspace.project, "owner", best)
    reply = send(workspace)
    assert reply.is_learning
    assert best not in [suggestion.keyword for suggestion in reply.queue[0].suggestions]


def test_the_next_round_is_chosen_earlier_for_a_quick_person(workspace):
    send(workspace, answer(once_learned(workspace).queue[0], "bird", seconds=5))
    assert not workspace.jobs.newest(JobKind.PLANNING)
    send(workspace, answer(once_learned(workspace).queue[0], "bird", seconds=0.2))
    assert workspace.jobs.newest(JobKind.PLANNING).wait()
    assert len(open_offers(workspace.snapshot())) > workspace.snapshot().settings.round_size


def test_a_failure_to_learn_is_told_and_tried_again(workspace, monkeypatch):
    card = once_learned(workspace).queue[0]
    with monkeypatch.context() as patch:
        patch.setattr(Detectors, "with_fit", lambda *arguments: 1 / 0)
        label(workspace.project, card.photo, "zebra")
        with pytest.raises(AnnotatorError, match="Learning from the answers failed"):
            once_learned(workspace)
    assert once_learned(workspace).queue[0].suggestions
