import math
from dataclasses import replace

import numpy as np
import pytest

from annotator import STRATEGIES
from annotator.selection.geometry import clusters
from tests.selection.test_selection import pool_of

GROUP = [1, 2, 4]


@pytest.fixture
def pool(sample, rng):
    """Five keywords, of which three are a group, and three photos that wait for their labels."""
    chances = rng.random((len(sample.features), 5))
    chances[:, GROUP] = rng.dirichlet(np.ones(4), len(chances))[:, :3]
    pool = pool_of(sample, 12)
    pool.model.set_groups([GROUP])
    return replace(pool, candidates=pool.candidates[3:120], pending=pool.candidates[:3], guess=chances.__getitem__)


def picks(name, pool):
    return STRATEGIES[name](pool, 8, np.random.default_rng(5)).tolist()


def questions(pool, photo):
    p = pool.probabilities(photo)
    return [[p[0], 1 - p[0]], [p[3], 1 - p[3]], [p[1], p[2], p[4], 1 - p[1] - p[2] - p[4]]]


def distance(pool, one, other):
    return math.dist(pool.model.features.vectors[one], pool.model.features.vectors[other])


def test_margin_takes_the_closest_calls(pool):
    def smallest_margin(photo):
        return min(sorted(outcomes)[-1] - sorted(outcomes)[-2] for outcomes in questions(pool, photo))

    assert picks("margin", pool) == sorted(pool.candidates, key=smallest_margin)[:8]


def test_entropy_adds_up_over_keywords_and_groups(pool):
    def negative_entropy(photo):
        return sum(p * math.log(p) for outcomes in questions(pool, photo) for p in outcomes)

    assert picks("entropy", pool) == sorted(pool.candidates, key=negative_entropy)[:8]


def test_factored_badge_equals_k_means_seeding_on_whole_gradients(pool):
    rng = np.random.default_rng(5)
    candidates = rng.permutation(pool.candidates)
    gradients = []
    for photo in candidates:
        residuals = [p - (p == max(outcomes)) for outcomes in questions(pool, photo) for p in outcomes[:-1]]
        gradients.append(np.outer(residuals, pool.model.features.vectors[photo]))
    centres = [np.argmax([np.linalg.norm(gradient) for gradient in gradients])]
    while len(centres) < 8:
        squares = np.array([min(np.sum((gradient - gradients[c]) ** 2) for c in centres) for gradient in gradients])
        centres.append(rng.choice(len(candidates), p=squares / squares.sum()))
    assert picks("badge", pool) == candidates[centres].tolist()


def test_coreset_is_k_center_greedy(pool):
    known = [*pool.model.photos, *pool.pending]
    for _ in range(8):
        known.append(max(pool.candidates, key=lambda photo: min(distance(pool, photo, other) for other in known)))
    assert picks("coreset", pool) == known[-8:]


def test_typiclust_takes_the_most_typical_of_the_largest_uncovered_clusters(pool):
    known = [*pool.model.photos, *pool.pending]
    photos = np.array([*known, *pool.candidates])
    cluster_of = clusters(pool.model.features.vectors[photos].astype(float), len(known) + 8, np.random.default_rng(5))
    members = [photos[cluster_of == cluster] for cluster in range(len(known) + 8)]
    uncovered = [cluster for cluster in members if not set(cluster) & set(known)]
    for pick, cluster in zip(picks("typiclust", pool), sorted(uncovered, key=len, reverse=True)[:8], strict=True):
        spread = {photo: sum(sorted(distance(pool, photo, other) for other in cluster)[1:21]) for photo in cluster}
        assert spread[pick] == pytest.approx(min(spread.values()))
