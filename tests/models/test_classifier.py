import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from annotator import AnnotatorError, Features
from annotator.models.classifier import Classifier

FEATURES = Features(np.random.default_rng(0).normal(size=(40, 6)))
VECTORS = FEATURES.vectors
CLASSES = VECTORS[:, :3].argmax(axis=1)
LABELS = np.c_[np.eye(3)[CLASSES], VECTORS[:, 4] > 0, np.zeros(40), np.ones(40)].astype(bool)
NEW = np.arange(30, 40)


def fitted(estimator, count=30):
    model = Classifier(FEATURES, estimator).fit(range(count), LABELS[:count])
    model.set_groups([[0, 1, 2]])
    return model


def test_a_group_is_one_classifier_and_each_other_keyword_another():
    scores = fitted(LogisticRegression()).scores(NEW)
    group = LogisticRegression().fit(VECTORS[:30], CLASSES[:30]).predict_proba(VECTORS[NEW])
    keyword = LogisticRegression().fit(VECTORS[:30], LABELS[:30, 3]).predict_proba(VECTORS[NEW])[:, 1]
    assert scores == pytest.approx(np.c_[group, keyword, np.zeros(10), np.ones(10)], abs=1e-5)


@pytest.mark.parametrize("estimator", [LinearSVC(), OutputCodeClassifier(LinearSVC(), code_size=4, random_state=0)])
def test_a_classifier_without_probabilities_keeps_its_decisions(estimator):
    scores = fitted(estimator).scores(NEW)
    assert (
        scores[:, :3].argmax(axis=1).tolist()
        == estimator.fit(VECTORS[:30], CLASSES[:30]).predict(VECTORS[NEW]).tolist()
    )
    assert (scores[:, 3] > 0.5).tolist() == estimator.fit(VECTORS[:30], LABELS[:30, 3]).predict(VECTORS[NEW]).tolist()


def test_learning_a_photo_equals_a_fresh_fit_even_of_random_trees():
    model = fitted(ExtraTreesClassifier(3), 29)
    model.scores(NEW)
    model.learn(29, LABELS[29])
    assert np.array_equal(model.scores(NEW), fitted(ExtraTreesClassifier(3)).scores(NEW))


def test_a_classifier_may_refuse_only_the_first_few_labels():
    assert fitted(KNeighborsClassifier(35), 4).scores(NEW)[0] == pytest.approx(LABELS[:4].mean(axis=0))
    with pytest.raises(AnnotatorError, match="failed on 30 labels"):
        fitted(KNeighborsClassifier(35)).scores(NEW)
