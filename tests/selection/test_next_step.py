import numpy as np
from annotator.selection.next_step import Situation, WorkKind, next_step, page_of, uncovered_share

from annotator import Features
from annotator.selection.costs import Pace

EVERY_PHOTO = np.ones(100, dtype=bool)


def step_for(chances, labelled=1000, pace=Pace(), **more):  # noqa: B008
    return next_step(Situation(chances, EVERY_PHOTO, labelled, **more), 20, pace)


def doubt_in(photos, keywords):
    chances = np.zeros((100, 8))
    chances[photos, keywords] = 0.45
    return chances


def test_teaching_comes_first_and_again_for_an_uncovered_part():
    assert step_for(doubt_in(slice(30), 5), labelled=10).kind == WorkKind.TEACH
    assert step_for(doubt_in(slice(30), 5), uncovered=0.5).kind == WorkKind.TEACH


def test_doubt_in_one_keyword_gets_a_page_and_doubt_in_a_few_photos_a_round():
    page = step_for(doubt_in(slice(30), 5))
    assert (page.kind, page.keyword) == (WorkKind.PAGE, 5)
    assert step_for(doubt_in(slice(20), slice(None))).kind == WorkKind.DOUBTS


def test_somebody_who_is_slow_at_pages_gets_rounds():
    assert step_for(doubt_in(slice(30), 5), pace=Pace(pages=10)).kind == WorkKind.DOUBTS


def test_with_everything_answered_there_is_no_step():
    assert next_step(Situation(np.eye(100), ~EVERY_PHOTO, 100), 20, Pace()) is None


def test_a_page_ends_where_the_doubt_does():
    assert page_of(np.array([0.001] * 50 + [0.4] * 12)).tolist() == list(range(50, 62))


def test_a_part_of_the_collection_with_no_label_counts_as_uncovered(rng):
    features = Features(np.repeat(np.eye(4), 100, axis=0) + 0.1 * rng.standard_normal((400, 4)))
    assert uncovered_share(features, np.arange(400), np.array([0, 100, 200])) == 0.25
    assert uncovered_share(features, np.arange(400), np.array([0, 100, 200, 300])) == 0
