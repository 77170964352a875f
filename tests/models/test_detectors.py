import numpy as np
import pytest

from annotator import Features, Protocol, annotate, load_dataset, simulate
from annotator.evaluation.keystrokes import keystrokes, typing_costs
from annotator.evaluation.retrieval import quality
from annotator.models.coherence import given_ticks
from annotator.models.detectors import Detectors
from annotator.models.ridge import PENALTY, SHARPNESS, ExactRidge, LowRankRidge
from benchmarks.finishing import review

FEATURES = Features(np.random.default_rng(0).normal(size=(200, 9)))
LABELS = np.random.default_rng(1).random((200, 4)) < 0.3
EVERY = np.arange(200)


def literal_ridge(train, targets, photo):
    def kernel(a, b):
        return np.exp(SHARPNESS * (float(FEATURES.vectors[a] @ FEATURES.vectors[b]) - 1))

    gram = [[kernel(a, b) + PENALTY * (a == b) for b in train] for a in train]
    return sum(
        weight * kernel(photo, other) for weight, other in zip(np.linalg.solve(gram, targets), train, strict=True)
    )


def test_scores_are_kernel_ridge_on_centred_targets():
    scores, means = Detectors(FEATURES).fit(range(11), LABELS[:11]).evidence(EVERY).scores, LABELS[:11].mean(axis=0)
    for photo in (3, 50, 120):
        assert scores[photo] == pytest.approx(means + literal_ridge(range(11), LABELS[:11] - means, photo), abs=1e-4)


def test_partial_labels_equal_a_fresh_fit_for_their_keyword_and_touch_no_other():
    model = Detectors(FEATURES).fit(range(10), LABELS[:10])
    model.learn_partial({2: {photo: LABELS[photo, 2] for photo in range(11, 18)}})
    model.scores([0])
    model.learn(10, LABELS[10])
    scores, mean = model.evidence(EVERY).scores, LABELS[:11, 2].mean()
    assert scores[60, 2] == pytest.approx(mean + literal_ridge(range(18), LABELS[:18, 2] - mean, 60), abs=1e-4)
    plain = Detectors(FEATURES).fit(range(11), LABELS[:11]).evidence(EVERY).scores
    assert scores[:, [0, 1, 3]] == pytest.approx(plain[:, [0, 1, 3]], abs=1e-4)


@pytest.mark.parametrize("kind", [ExactRidge, LowRankRidge])
def test_held_out_errors_are_those_of_a_fit_without_the_photo(kind):
    ridge = kind(FEATURES, EVERY[:12], LABELS[:12].astype(float))
    expected = LABELS[0] - literal_ridge(range(1, 12), LABELS[1:12], 0)
    assert ridge.held_out_errors(EVERY[:1], LABELS[:1])[0] == pytest.approx(expected, abs=5e-3)


def test_the_low_rank_form_takes_photos_in_and_out():
    ridge = LowRankRidge(FEATURES, EVERY[:100], LABELS[:100].astype(float), anchors=30)
    before, left_out = ridge.weights.copy(), ridge.held_out_errors(EVERY[7:8], LABELS[7:8])
    ridge.remove(EVERY[7:8], LABELS[7:8])
    assert LABELS[7] - ridge._columns(EVERY[7:8])[:, 0] @ ridge.weights == pytest.approx(left_out[0], abs=1e-4)
    ridge.add(EVERY[7:8], LABELS[7:8])
    assert ridge.weights == pytest.approx(before, abs=1e-4)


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
