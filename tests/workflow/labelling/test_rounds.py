import pytest

from annotator import AnnotatorError
from annotator.workflow.demo import answer_round, start_over
from annotator.workflow.labelling.leases import Answer, Desk
from annotator.workflow.labelling.rounds import change_settings, unanswered
from annotator.workflow.learning.predictions import guesses_are_trusted
from annotator.workflow.workspace import Workspace
from tests.support.helpers import REFERENCE, answer_offers, label


def run_rounds(project, count, *keywords_of):
    workspace, rounds = Workspace(project), []
    for _ in range(count):
        workspace.plan_round()
        rounds.append(unanswered(project.offers.all(), project.history.ledger()))
        answer_offers(project, rounds[-1], *keywords_of)
    return workspace, rounds


def full_queue(desk, tab, who="owner"):
    desk.queue(tab, who, [])
    if desk.planning:
        desk.planning.wait()
    return [offer.photo for offer in desk.queue(tab, who, [])]


@pytest.mark.parametrize("strategy", ["diverse", "paper"])
def test_a_check_photos_keywords_change_no_pick(make_project, strategy):
    def picks(name, keywords_of):
        project = make_project(120, name)
        project.settings.update(strategy=strategy)
        return [offer.photo for offers in run_rounds(project, 4, keywords_of)[1] for offer in offers]

    honest = picks("honest", lambda offer, path: REFERENCE[path])
    assert picks("checks", lambda offer, path: ["odd"] if offer.reason == "check" else REFERENCE[path]) == honest
    assert picks("picked", lambda offer, path: REFERENCE[path] if offer.reason == "check" else []) != honest


def test_own_folder_gets_checks_curves_and_no_verdict_before_sixty_checks(make_project):
    project = make_project(356)
    workspace, early = run_rounds(project, 5)
    curves, _ = workspace.curves(wait=None)
    assert "too early to tell" in curves.sentence()
    assert [point.labels for point in curves.quality] == [10, 20, 30, 40, 50]
    assert [point.labels for point in curves.comparison if point.series == "random"] == [10, 20, 30, 34]
    workspace, late = run_rounds(project, 2)
    assert [sum(offer.reason == "check" for offer in offers) for offers in early + late] == [10] * 6 + [4]
    assert workspace.curves(wait=None)[0].verdict.kind != "early"


def test_the_demo_tells_its_story_without_touching_a_test_photo_and_starts_over(demo):
    for _ in range(5):
        answer_round(demo, "owner")
    ledger = demo.project.history.ledger()
    assert (len(ledger.labels), len(ledger.counts), len(ledger.test_photos)) == (100, 50, 89)
    assert not ledger.labels.keys() & ledger.test_photos
    assert {ledger.source(photo) for photo in ledger.labels} == {"simulated"}
    assert demo.curves(wait=None)[0].verdict.kind == "better"
    start_over(demo.project, "owner")
    ledger = demo.project.history.ledger()
    assert (len(ledger.labels), len(ledger.counts), len(ledger.test_photos)) == (0, 50, 89)
    assert demo.curves(wait=None)[0].quality == []


def test_the_verdict_rests_on_the_picks_and_not_on_the_persons_words(demo):
    run_rounds(demo.project, 3, lambda offer, path: ["a word of my own"])
    curves, _ = demo.curves(wait=None)
    assert not any(point.repeats.any() for point in curves.quality if point.series == "yours")
    assert curves.verdict.kind == "better"


def test_a_resent_answer_is_stored_once_and_one_never_offered_is_refused(demo):
    desk = Desk(demo)
    answer = Answer("id-1", "complete", full_queue(desk, "tab")[0], ["sky"])
    desk.store(answer, "owner")
    desk.store(answer, "owner")
    assert len(demo.project.history.ledger().answers[answer.photo]) == 1
    with pytest.raises(AnnotatorError, match="not offered"):
        desk.store(Answer("id-2", "complete", min(demo.project.history.ledger().test_photos), ["sky"]), "owner")


def test_a_skipped_photo_is_not_offered_again(project):
    desk, seen = Desk(Workspace(project)), []
    while queue := full_queue(desk, "tab"):
        seen.append(queue[0])
        desk.store(Answer(f"id-{len(seen)}", "skip", queue[0]), "owner")
    assert sorted(seen) == list(range(1, 13))


def test_new_settings_apply_to_the_very_next_photo(demo):
    desk = Desk(demo)
    full_queue(desk, "tab")
    change_settings(demo.project, strategy="random")
    assert {desk.offer_of(photo).reason for photo in full_queue(desk, "tab")} == {"random"}


def test_guesses_are_ticked_only_while_they_have_lately_been_right(make_project):
    project = make_project(30)
    trusted = []
    for photo in range(1, 31):
        label(project, photo, "sky" if photo <= 20 else "sea", guessed=frozenset({"sky"}))
        trusted.append(guesses_are_trusted(project.history.ledger()))
    assert trusted == [False] * 5 + [True] * 21 + [False] * 4
