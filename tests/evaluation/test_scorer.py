from functools import partial

import numpy as np
import pytest

from annotator.evaluation.scorer import MEASURES, Labelled, Scorer
from annotator.models.language import CLMFL


def test_accuracy_is_the_share_of_photos_with_a_class_whose_best_class_is_right(sample):
    classes = ["animal", "building", "food", "never taught"]
    columns = [sample.keywords.index(name) for name in classes[:3]]

    def class_of(photo):
        has = [name for name, column in zip(classes, columns, strict=False) if sample.labels[photo, column]]
        return frozenset(has[:1])

    train = Labelled.of(sample.train[:60], [class_of(photo) for photo in sample.train[:60]])
    test = Labelled.of(sample.test, [frozenset(classes[3:]), *map(class_of, sample.test[1:])])
    scores = CLMFL(sample.features).fit(train.photos, train.matrix(classes[:3])).scores(test.photos)
    right = [classes[row.argmax()] in label for row, label in zip(scores, test.labels, strict=True) if label]
    assert 0 < sum(right) < len(right) < len(test.photos)

    [measured] = Scorer(partial(CLMFL, sample.features), [classes])(train, test)
    assert measured[MEASURES.index("accuracy")] == pytest.approx(np.mean(right))
