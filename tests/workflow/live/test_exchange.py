"""What the Label page is told when several people, or several tabs, answer the same photo."""

import uuid

import pytest

from annotator.people import Person
from annotator.project.entries import Entry
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.offers import Offer
from annotator.workflow.history.summaries import summaries
from annotator.workflow.learning.learned import suggesting
from annotator.workflow.learning.suggestions import scored
from annotator.workflow.live.exchange import Stale, Sync, exchange
from annotator.workflow.rounds import cards
from annotator.workflow.rounds.offering import change_settings
from annotator.workflow.rounds.saving import Answer
from annotator.workflow.workspace import Workspace
from tests.support.helpers import OWNER, label
from tests.support.rounds import full_queue

FIRST = Person("first", is_owner=False)
SECOND = Person("second", is_owner=False)


@pytest.fixture
def workspace(project):
    return Workspace(project)


def send(workspace, person, *answers, **fields):
    identity = workspace.project.settings.read().identity
    return exchange(workspace, Sync(identity, "tab", list(answers), **fields), person)


def next_card(workspace, person):
    full_queue(workspace, "tab", person.name)
    return send(workspace, person).queue[0]


def answer(card, *keywords, kind="complete", **fields):
    return Answer(uuid.uuid4().hex, kind, card.photo, list(keywords), base=card.base, **fields)


def test_a_late_answer_clashes_and_is_no_second_reading(workspace, project):
    card = next_card(workspace, FIRST)
    send(workspace, FIRST, answer(card, "sky", "tree"))
    assert project.history.latest(ActionKind.LABEL)[0].summary == f"Labelled {card.path}: sky; tree"
    reply = send(workspace, SECOND, answer(card, "sea"))
    assert reply.clashes == [card.path]
    assert reply.history.labels[0].keywords == ["sky", "tree"]
    assert list(project.history.ledger().readings(card.photo)) == ["first"]


def test_a_second_reader_sees_only_their_own_label(workspace, project):
    change_settings(project, overlap=100)
    first = next_card(workspace, FIRST)
    send(workspace, FIRST, answer(first, "sky"))
    card = next_card(workspace, SECOND)
    assert (card.photo, card.base, card.preticked) == (first.photo, 0, [])
    reply = send(workspace, SECOND, answer(card, "sea"))
    assert (reply.clashes, reply.history.labels[0].keywords) == ([], ["sea"])
    assert list(project.history.ledger().readings(card.photo)) == ["first", "second"]


def test_a_second_readers_skip_leaves_the_photo_to_others(workspace, project):
    change_settings(project, overlap=100)
    card = next_card(workspace, FIRST)
    send(workspace, FIRST, answer(card, "sky"))
    reply = send(workspace, SECOND, answer(next_card(workspace, SECOND), kind="skip"))
    assert card.photo not in [queued.photo for queued in reply.queue]
    assert next_card(workspace, OWNER).photo == card.photo


def test_a_cleared_photo_leaves_the_trail_and_comes_up_again(workspace, project):
    card = next_card(workspace, FIRST)
    send(workspace, FIRST, answer(card, "sky"))
    with project.history.change(ActionKind.EDIT, OWNER) as change:
        change.add([Entry(card.photo, EntryKind.CLEAR)])
    reply = send(workspace, FIRST, trail=[card.photo])
    assert (reply.history.steps, reply.queue[0].photo) == ([], card.photo)


def test_answers_are_not_stored_under_another_name(workspace, project):
    card = next_card(workspace, FIRST)
    assert send(workspace, SECOND, answer(card, "sky"), who="first") == Stale()
    assert not project.labels()


def test_a_guest_is_not_sent_to_the_export_page(workspace):
    while full_queue(workspace, "tab", "first"):
        send(workspace, FIRST, answer(next_card(workspace, FIRST), kind="skip"))
    full_queue(workspace, "tab")
    for_owner = send(workspace, OWNER).waiting
    for_guest = send(workspace, FIRST).waiting
    assert ("Export page" in for_owner.text, for_owner.onward) == (True, "export")
    assert ("Export page" in for_guest.text, for_guest.onward) == (False, None)


def test_a_check_photo_shows_a_yes_from_a_sweep_so_that_dropping_it_is_no_clash(workspace, project):
    next_card(workspace, OWNER)
    offer = next(offer for offer in project.offers.all() if offer.reason == Reason.CHECK)
    label(project, offer.photo, "sky", kind=EntryKind.YES, reason=Reason.SWEEP)
    snapshot = workspace.snapshot()
    scores = scored(suggesting(snapshot), snapshot.collection, [offer.photo])
    (card,) = cards.cards(snapshot, scores, [offer], "first")
    assert (card.preticked, card.answers) == (["sky"], {"sky": True})
    assert send(workspace, OWNER, answer(card, "sea")).clashes == []


def test_the_place_in_a_round_counts_answered_photos_and_not_those_in_other_tabs(workspace):
    full_queue(workspace, "another tab")
    card = next_card(workspace, FIRST)
    assert card.place == 1
    assert [queued.place for queued in send(workspace, FIRST, answer(card, "sky")).queue[:2]] == [2, 3]


def test_the_history_says_that_a_clashing_answer_waits_in_review(workspace, project):
    card = next_card(workspace, FIRST)
    send(workspace, FIRST, answer(card, "sky"), answer(card, "sea"))
    late = project.history.latest(ActionKind.LABEL)[0]
    sentence = summaries(project, [late])[late.id]
    assert sentence.startswith(f"Gave a clashing answer for {card.path}: sea")
    assert "waits in Review" in sentence


def test_only_the_owner_is_told_of_a_restore(workspace, project):
    send(workspace, OWNER, answer(next_card(workspace, OWNER), "sky"))
    project.database.path.unlink()
    project.database.outside_changes()
    restores = send(workspace, OWNER).restores
    assert restores.count == 1
    assert "restored from its backup" in restores.text
    assert send(workspace, FIRST).restores is None


def test_a_persons_count_goes_up_by_one_whatever_others_answer_and_checks_are_no_round(workspace, project):
    project.offers.add([Offer(1, 1, Reason.AUDIT, [])])
    label(project, 1, "sky", round=1, reason=Reason.AUDIT)
    project.offers.add(Offer(2, photo, Reason.DOUBTS, []) for photo in range(2, 12))
    first, *_, last = send(workspace, FIRST).queue
    label(project, last.photo, "sky")
    card = send(workspace, FIRST, answer(first, "sky")).queue[0]
    assert [(each.round, each.place, each.size) for each in (first, card)] == [(1, 1, 10), (1, 2, 9)]
