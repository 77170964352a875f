import numpy as np
import pytest
from scipy.sparse import csr_array

from annotator import Features, Protocol, annotate, load_dataset, simulate
from annotator.evaluation.keystrokes import keystrokes, typing_costs
from annotator.evaluation.retrieval import quality
from annotator.models import appearance, calibration
from annotator.models.answers import NO, UNKNOWN, UNTAGGED, VOLUNTEERED, YES, Answers, states_of
from annotator.models.coherence import given_ticks
from annotator.models.detectors import Detectors
from benchmarks.finishing import review

FEATURES = Features(np.random.default_rng(0).normal(size=(200, 9)))
LABELS = np.random.default_rng(1).random((200, 4)) < 0.3
EVERY = np.arange(200)


def residuals(states):
    model = Detectors(FEATURES).fit_answers(Answers.of(EVERY[: len(states)], states))
    return model.fitted.appearance.residuals(FEATURES.vectors[EVERY])


def test_single_answers_teach_their_keyword_and_touch_no_other():
    states = states_of(LABELS[:18])
    states[11:, [0, 1, 3]] = UNKNOWN
    swept, plain = residuals(states), residuals(states[:11])
    assert swept[:, [0, 1, 3]] == pytest.approx(plain[:, [0, 1, 3]], abs=1e-4)
    assert ((swept - plain)[11:18, 2] > 0).tolist() == LABELS[11:18, 2].tolist()


def test_a_photos_own_answer_has_next_to_no_say_in_its_score():
    labels = LABELS[:150].copy()
    scores = []
    for answer in (False, True):
        labels[7, 2] = answer
        scores.append(Detectors(FEATURES).fit(range(150), labels).scores([7])[0, 2])
    assert scores[0] == pytest.approx(scores[1], abs=0.02)


def test_neither_silence_nor_a_tag_reaches_the_calibrator(monkeypatch):
    trials = []
    calibrate = calibration.calibrate
    monkeypatch.setattr(calibration, "calibrate", lambda *given: trials.append(given[2]) or calibrate(*given))
    kinds = np.arange(60) % 3
    given = np.where(LABELS[:60], np.array([YES, VOLUNTEERED, YES])[kinds, None], UNKNOWN).astype(np.int8)
    silences = np.array([[NO] * 4, [UNTAGGED] * 4, [NO, NO, UNKNOWN, UNKNOWN]], np.int8)
    answers = Answers(EVERY[:60], csr_array(given), kinds, silences)
    Detectors(FEATURES).fit_answers(answers).scores([0])
    assert np.array_equal(trials[0], np.isin(answers.states(EVERY[:60]), [YES, NO]))


def test_where_not_all_answers_fit_in_the_ridge_a_rare_keyword_keeps_its_examples(monkeypatch):
    monkeypatch.setattr(appearance, "MOST_SUPPORT", 40)
    labels = np.column_stack([LABELS, EVERY % 50 == 0])
    support = Detectors(FEATURES).fit(EVERY, labels).fit_base().fit.support.photos
    assert len(support) == 40
    assert {0, 50, 100, 150} <= set(support)


def test_many_single_labels_equal_one_fit():
    model = Detectors(FEATURES)
    for photo in range(150):
        model.learn(photo, LABELS[photo])
    assert model.scores(EVERY) == pytest.approx(
        Detectors(FEATURES).fit(range(150), LABELS[:150]).scores(EVERY), abs=1e-3
    )


@pytest.fixture(scope="module")
def corel(shared):
    return load_dataset(shared / "corel5k/photos", [str(shared / "corel5k/dinov2.npz")])


def test_the_published_record_is_passed(corel):
    model = Detectors(corel.features).fit(corel.train, corel.labels[corel.train])
    scored = corel.scored()
    assert quality(corel.labels[corel.test][:, scored], annotate(model, corel.test)[:, scored]).f1 > 0.52


def test_what_is_shown_as_80_percent_is_right_about_that_often(corel, rng):
    train, held = np.split(rng.permutation(corel.train), [400])
    said, truth = Detectors(corel.features).fit(train, corel.labels[train]).scores(held), corel.labels[held]
    for level in (0.2, 0.5, 0.8, 0.95):
        assert truth[abs(said - level) < 0.05].mean() == pytest.approx(level, abs=0.07)


def test_a_tick_lifts_the_keywords_that_go_with_it(sample):
    model = Detectors(sample.features).fit(sample.train, sample.labels[sample.train])
    underwater, fish, building = map(sample.keywords.index, ("underwater", "fish", "building"))
    photo = sample.paths.index("images/animal-crocodile.jpg")
    before = model.scores([photo])[0]
    after = given_ticks(model, photo, before, [underwater])
    assert after[fish] > before[fish]
    assert after[building] < before[building]


def test_keystrokes_are_counted_as_the_label_page_takes_them():
    costs = typing_costs(["sea", "season", "ox"], np.array([5, 1, 9]))
    assert costs.tolist() == [3, 4, 3]  # s Tab Enter; s Tab Tab Enter; o x Enter
    model = Detectors(FEATURES).fit([0], [[True, True, False]])
    counted = keystrokes(model, np.array([[0.9, 0.1, 0.0]]), np.array([[True, True, True]]), costs)
    assert counted == {"keystrokes": 0 + 1 + 3 + 1, "keystrokes_typing": 11}


def test_suggestions_save_most_keystrokes(sample):
    [row] = simulate(sample, ["random"], Protocol(model="detectors", initial=200, rounds=0, seeds=1))
    assert row["keystrokes"] < row["keystrokes_typing"] / 2


def test_most_of_the_first_photos_in_review_are_spoiled_ones(corel):
    first, _, chance, _ = np.mean([review(corel, seed) for seed in range(10)], axis=0)
    assert first >= 0.5 > 3 * chance
