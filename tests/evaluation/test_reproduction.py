import numpy as np
import pytest

from annotator import STRATEGIES, Pool, annotate
from annotator.evaluation.reproduction import _active_learning
from annotator.evaluation.retrieval import quality
from annotator.models.language import CLMFL
from annotator.selection import choose


def test_table_4_picks_and_scores_with_the_tuned_constants(sample):
    constants = {"prior_strength": 0.6, "steps": 0}
    rng = np.random.default_rng(0)
    labelled = rng.choice(sample.train, len(sample.train) // 4, replace=False)
    model = CLMFL(sample.features, **constants).fit(labelled, sample.labels[labelled])
    pool = Pool(model, np.setdiff1d(sample.train, labelled), sample.test)
    labelled = np.append(labelled, choose(STRATEGIES["paper"], pool, 20, rng))
    guesses = annotate(model.fit(labelled, sample.labels[labelled]), sample.test)
    expected = quality(sample.labels[sample.test][:, sample.scored()], guesses[:, sample.scored()])

    rows = {(row["strategy"], row["round"]): row for row in _active_learning(sample, constants, 1, 1)}
    assert rows["paper", 1]["f1"] == pytest.approx(expected.f1)
    assert rows["paper", 1]["lead"]["mean"] == expected.ret_query - rows["random", 1]["ret_query"]
