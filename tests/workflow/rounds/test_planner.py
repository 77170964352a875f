from dataclasses import replace

import numpy as np

from annotator import Features
from annotator.arrays import indices
from annotator.evaluation.expectation import expectation_of
from annotator.evaluation.quality import Checked, quality_of
from annotator.selection.costs import Pace
from annotator.selection.mending import uncovered_share
from annotator.workflow.rounds import planner
from annotator.workflow.rounds.planner import Situation, Task, plan
from tests.support.made_up import surveyed


def situation_of(chances, labelled=1000, goal=1.0):
    """Some open photos beside labelled ones, just after a draw that met no error."""
    survey, guesses = surveyed(np.pad(chances, ((0, labelled), (0, 0))), labelled)
    expected = expectation_of(survey, guesses)
    photos = survey.open_photos
    unchecked = Situation(survey, guesses, quality_of(expected, []), goal, None, indices(), photos, photos, 20)
    if not len(photos):
        return unchecked
    draw = unchecked.draw(np.random.default_rng(0))
    return replace(unchecked, latest_draw=draw, quality=quality_of(expected, [Checked(draw, draw.claimed)]))


def doubt_in(photos, keywords):
    chances = np.full((100, 8), 0.0001)
    chances[photos, keywords] = 0.45
    return chances


def test_teaching_comes_first_and_again_for_an_uncovered_part(monkeypatch):
    assert plan(situation_of(doubt_in(slice(30), 5), labelled=10)).task == Task.TEACH
    monkeypatch.setattr(planner, "uncovered_share", lambda *_: 0.9)
    assert plan(situation_of(doubt_in(slice(30), 5))).task == Task.COVER


def test_doubt_in_one_keyword_gets_a_page_and_doubt_in_a_few_photos_a_round():
    page = plan(situation_of(doubt_in(slice(30), 5)))
    assert (page.task, page.keyword) == (Task.PAGE, 5)
    doubts = plan(situation_of(doubt_in(slice(20), slice(None))))
    assert (doubts.task, sorted(doubts.photos)) == (Task.DOUBTS, list(range(20)))


def test_somebody_who_is_slow_at_pages_or_would_rather_label_gets_rounds():
    situation = situation_of(doubt_in(slice(30), 5))
    assert plan(replace(situation, pace=Pace(pages=10))).task == Task.DOUBTS
    assert plan(situation, by_pages=False).task == Task.DOUBTS


def test_with_everything_answered_the_work_is_done_and_with_the_rest_skipped_it_is_not():
    assert plan(situation_of(np.zeros((0, 8)))).task == Task.DONE
    skipped = replace(situation_of(doubt_in(slice(30), 5)), askable=indices(), offerable=indices())
    assert plan(skipped).task == Task.STUCK


def test_a_page_ends_where_the_doubt_does():
    assert sorted(plan(situation_of(doubt_in(slice(50, 62), 5))).photos) == list(range(50, 62))


def test_a_model_that_believes_in_the_goal_is_checked_before_it_is_done():
    checked = situation_of(doubt_in(slice(2), 5), goal=0.9)
    unchecked = replace(checked, latest_draw=None, quality=quality_of(checked.quality.expected, []))
    waiting = replace(unchecked, latest_draw=checked.latest_draw, unchecked=checked.latest_draw.photos)
    assert [plan(each).task for each in (unchecked, waiting, checked)] == [Task.DRAW, Task.CHECK_LABELS, Task.DONE]


def test_a_part_of_the_collection_with_no_label_counts_as_uncovered(rng):
    features = Features(np.repeat(np.eye(4), 100, axis=0) + 0.1 * rng.standard_normal((400, 4)))
    assert uncovered_share(features, np.arange(400), np.array([0, 100, 200])) == 0.25
    assert uncovered_share(features, np.arange(400), np.array([0, 100, 200, 300])) == 0
