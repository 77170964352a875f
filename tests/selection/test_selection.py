from dataclasses import replace

import numpy as np
import pytest

from annotator import STRATEGIES, AnnotatorError, Pool
from annotator.models.language import CLMFL
from annotator.selection import choose


def pool_of(sample, labelled):
    known = sample.train[:labelled]
    return Pool(CLMFL(sample.features).fit(known, sample.labels[known]), sample.train[labelled:], sample.test)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize(("labelled", "expected"), [(0, 5), (30, 5), (266, 1), (267, 0)])
def test_a_batch_holds_distinct_candidates_and_repeats_with_its_seed(sample, name, labelled, expected):
    pool = pool_of(sample, labelled)
    first, second = (choose(STRATEGIES[name], pool, 5, np.random.default_rng(3)).tolist() for _ in range(2))
    assert len(set(first)) == expected
    assert set(first) <= set(pool.candidates)
    assert first == second


@pytest.mark.parametrize("name", ["diverse", "coverage"])
def test_lazy_covering_equals_the_plain_greedy_rule(sample, rng, name):
    pool = pool_of(sample, 30)
    pool = replace(pool, candidates=pool.candidates[3:], pending=pool.candidates[:3])
    kernel = np.exp(3 * (sample.features.vectors @ sample.features.vectors[pool.targets].T - 1))
    weights = 2 - pool.model.confidence(pool.targets) if name == "diverse" else 1
    known = [*pool.model.photos, *pool.pending]
    for _ in range(8):
        cover = kernel[known].max(axis=0)
        known.append(max(pool.candidates, key=lambda x, cover=cover: sum(weights * np.maximum(0, kernel[x] - cover))))
    assert choose(STRATEGIES[name], pool, 8, rng).tolist() == known[-8:]


def test_the_papers_strategy_breaks_ties_by_likeness_to_the_targets(sample, rng):
    pool, vectors = pool_of(sample, 30), sample.features.vectors.astype(float)
    confidence = dict(zip(pool.candidates, pool.model.confidence(pool.candidates), strict=True))
    expected = sorted(
        pool.candidates, key=lambda x: (confidence[x], -np.exp(20 * vectors[pool.targets] @ vectors[x]).mean())
    )
    assert choose(STRATEGIES["paper"], pool, 10, rng).tolist() == expected[:10]
    assert confidence[expected[1]] == 0


def test_a_strategy_that_repeats_a_photo_is_refused(sample, rng):
    with pytest.raises(AnnotatorError, match="different photos"):
        choose(lambda pool, count, rng: [pool.candidates[0]] * count, pool_of(sample, 5), 3, rng)
