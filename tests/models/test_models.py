"""The contract of every model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import MODELS, AnnotatorError, Features, annotate
from annotator.evaluation.retrieval import quality

FEATURES = Features(np.random.default_rng(0).normal(size=(14, 40)))
every_model = pytest.mark.parametrize("name", MODELS)
# A photo with its keywords, or None to undo the latest step.
steps = st.lists(st.none() | st.tuples(st.integers(0, 9), st.lists(st.booleans(), min_size=1, max_size=6)), max_size=25)


@every_model
@given(steps=steps)
def test_incremental_equals_from_scratch_after_any_adds_edits_and_undos(name, steps):
    model, states = MODELS[name](FEATURES), [({}, None)]
    for step in steps:
        if step:
            photo = step[0]
            states.append((states[-1][0] | {photo: np.array(step[1])}, photo))
        elif len(states) > 1:
            photo = states.pop()[1]
        else:
            continue
        if photo in states[-1][0]:
            model.learn(photo, states[-1][0][photo])
        else:
            model.forget(photo)
    final = states[-1][0]
    width = max((len(step[1]) for step in steps if step), default=0)
    labels = np.array([np.pad(row, (0, width - len(row))) for row in final.values()]).reshape(len(final), width)
    fresh = MODELS[name](FEATURES).fit(list(final), labels)
    assert model.scores(range(14)) == pytest.approx(fresh.scores(range(14)), abs=2e-4)


@every_model
@pytest.mark.parametrize("labels", [np.zeros((0, 3)), np.zeros((0, 0)), np.zeros((1, 3)), np.zeros((2, 0))])
def test_with_no_keyword_to_learn_from_nothing_is_predicted(name, labels):
    model = MODELS[name](FEATURES).fit(range(len(labels)), labels)
    assert np.isfinite(model.scores([4, 5])).all()
    assert annotate(model, [4, 5]).shape == (2, labels.shape[1])
    assert not annotate(model, [4, 5]).any()


@every_model
def test_a_model_learns_the_sample_photos(name, sample):
    model = MODELS[name](sample.features).fit(sample.train, sample.labels[sample.train])
    assert quality(sample.labels[sample.test], annotate(model, sample.test)).f1 > 0.45


@every_model
def test_labels_of_the_wrong_shape_are_refused(name):
    with pytest.raises(AnnotatorError, match="one row a photo"):
        MODELS[name](FEATURES).fit([0, 1], np.zeros((3, 2)))


@every_model
def test_labels_may_be_lists_of_numbers_but_not_of_names(name):
    model = MODELS[name](FEATURES).fit([0, 1], [[1, 0], [0, 1]])
    model.learn(3, [1, 0, 1])
    assert model.scores([4]).shape == (1, 3)
    with pytest.raises(AnnotatorError, match="not the keywords' names"):
        model.fit([0, 1], [["sky"], ["sea"]])
