import pytest

from annotator import AnnotatorError
from annotator.workflow.learning.suggestions import guesses_are_trusted
from annotator.workflow.live.demo import answer_round, start_over
from annotator.workflow.progress.curves import learning_curves
from annotator.workflow.rounds.offering import change_settings, choose_round, store_round
from annotator.workflow.rounds.saving import Answer, store
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.support.helpers import OWNER, REFERENCE, label
from tests.support.rounds import full_queue, run_rounds


def curves_of(workspace):
    snapshot = workspace.snapshot()
    return learning_curves(snapshot, snapshot.settings.curves_model)


@pytest.mark.parametrize("strategy", ["diverse", "paper", "badge"])
def test_a_check_photos_keywords_change_no_pick(make_project, strategy):
    def picks(name, keywords_of):
        project = make_project(120, name)
        project.settings.update(strategy=strategy, is_study=True)
        if strategy == "badge":  # it asks the detectors, and a keyword that a check makes gets noes from later labels
            upkeep.add(project, "owner", "\n".join(sorted({"odd"}.union(*REFERENCE.values()))))
        return [offer.photo for offers in run_rounds(project, 4, keywords_of)[1] for offer in offers]

    honest = picks("honest", lambda offer, path: REFERENCE[path])
    assert picks("checks", lambda offer, path: ["odd"] if offer.reason == "check" else REFERENCE[path]) == honest
    assert picks("picked", lambda offer, path: REFERENCE[path] if offer.reason == "check" else []) != honest


def test_a_study_gets_checks_curves_and_no_verdict_before_sixty_checks(make_project):
    project = make_project(356)
    project.settings.update(is_study=True)
    workspace, early = run_rounds(project, 5)
    curves = curves_of(workspace)
    assert "too early to tell" in curves.sentence()
    assert [point.labels for point in curves.quality] == [10, 20, 30, 40, 50]
    assert [point.labels for point in curves.comparison if point.series == "random"] == [10, 20, 30, 34]
    workspace, late = run_rounds(project, 2)
    assert [sum(offer.reason == "check" for offer in offers) for offers in early + late] == [10] * 6 + [4]
    assert curves_of(workspace).verdict.kind != "early"


def test_the_demo_tells_its_story_without_touching_a_test_photo_and_starts_over(demo):
    for _ in range(5):
        answer_round(demo, "owner")
    ledger = demo.project.history.ledger()
    assert (len(ledger.labels), len(ledger.counts), len(ledger.test_photos)) == (100, 50, 89)
    assert not ledger.labels.keys() & ledger.test_photos
    assert {ledger.source(photo) for photo in ledger.labels} == {"simulated"}
    assert curves_of(demo).verdict.kind == "better"
    start_over(demo.project, "owner")
    ledger = demo.project.history.ledger()
    assert (len(ledger.labels), len(ledger.counts), len(ledger.test_photos)) == (0, 50, 89)
    assert curves_of(demo).quality == []


def test_the_verdict_rests_on_the_picks_and_not_on_the_persons_words(demo):
    run_rounds(demo.project, 3, lambda offer, path: ["a word of my own"])
    curves = curves_of(demo)
    assert not any(point.repeats.any() for point in curves.quality if point.series == "yours")
    assert curves.verdict.kind == "better"


def test_a_resent_answer_is_stored_once_and_one_never_offered_is_refused(demo):
    answer = Answer("id-1", "complete", full_queue(demo, "tab")[0], ["sky"])
    store(demo.project, OWNER, answer)
    store(demo.project, OWNER, answer)
    assert len(demo.project.history.ledger().answers[answer.photo]) == 1
    with pytest.raises(AnnotatorError, match="not offered"):
        store(demo.project, OWNER, Answer("id-2", "complete", min(demo.project.history.ledger().test_photos), ["sky"]))


def test_a_skipped_photo_is_not_offered_again(project):
    workspace, seen = Workspace(project), []
    while queue := full_queue(workspace, "tab"):
        seen.append(queue[0])
        store(project, OWNER, Answer(f"id-{len(seen)}", "skip", queue[0]))
    assert sorted(seen) == list(range(1, 13))


def test_new_settings_apply_to_the_very_next_photo(demo):
    full_queue(demo, "tab")
    change_settings(demo.project, strategy="random")
    assert {demo.project.offers.all().latest[photo].reason for photo in full_queue(demo, "tab")} == {"random"}


def test_a_round_chosen_under_old_settings_is_not_stored_and_a_round_is_stored_once(demo):
    old = demo.snapshot()
    change_settings(demo.project, strategy="random")
    assert not store_round(demo.project, old, choose_round(old))
    assert demo.project.offers.all() == ()
    current = demo.snapshot()
    for _ in range(2):
        assert store_round(demo.project, current, choose_round(current))
    assert [offer.reason for offer in demo.project.offers.all()] == ["random"] * 20


def test_guesses_are_ticked_only_while_they_have_lately_been_right(make_project):
    project = make_project(30)
    trusted = []
    for photo in range(1, 31):
        label(project, photo, "sky" if photo <= 20 else "sea", guessed=frozenset({"sky"}))
        trusted.append(guesses_are_trusted(project.history.ledger()))
    assert trusted == [False] * 5 + [True] * 21 + [False] * 4
