"""Baselines that ask the evaluated model how sure it is.

Their papers give a photo one class. Here a photo poses several *questions*: each one-of group is a question whose
outcomes are its members and "none of them", and each other keyword is a question of yes or no.
"""

import numpy as np
from scipy.special import entr

from annotator.arrays import Floats, Indices
from annotator.models.one_of import questions
from annotator.selection.pool import Pool


def margin(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The photos whose two likeliest outcomes are closest. Scheffer, Decomain & Wrobel (2001).

    Of a photo's questions, the one with the smallest margin counts.
    """
    candidates = rng.permutation(pool.candidates)
    margins = np.ones(len(candidates))
    for outcomes in _outcomes(pool, candidates):
        ranked = np.sort(outcomes, axis=1)
        margins = np.minimum(margins, ranked[:, -1] - ranked[:, -2])
    return candidates[np.argsort(margins, kind="stable")[:count]]


def entropy(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """The photos whose keywords have the most entropy. Settles (2009), section 3.1.

    A photo's questions are taken as independent, so their entropies add up.
    """
    candidates = rng.permutation(pool.candidates)
    entropies = np.zeros(len(candidates))
    for outcomes in _outcomes(pool, candidates):
        entropies += entr(outcomes).sum(axis=1)
    return candidates[np.argsort(-entropies, kind="stable")[:count]]


def badge(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """Photos whose gradients are long and unlike each other. Ash et al. (2020), Algorithms 1 and 2.

    The gradient is that of the cross-entropy, summed over the questions, of a linear layer on the photo's vector.
    As in the authors' code, k-means++ starts from the longest one.
    """
    candidates = rng.permutation(pool.candidates)
    residuals = _residuals(pool, candidates)
    vectors = pool.model.features.rows(candidates).astype(float)
    # Eq. 1 makes a gradient the outer product of the two, so its dot products are the products of theirs.
    squared_lengths = np.square(residuals).sum(axis=1) * np.square(vectors).sum(axis=1)
    picked = [int(squared_lengths.argmax())]
    squared_distances = np.full(len(candidates), np.inf)
    while len(picked) < count:
        last = picked[-1]
        products = (residuals @ residuals[last]) * (vectors @ vectors[last])
        squared_distances = np.minimum(squared_distances, squared_lengths + squared_lengths[last] - 2 * products)
        weights = np.maximum(squared_distances, 1e-30)  # where all gradients are equal, the draw is uniform
        weights[picked] = 0
        picked.append(int(rng.choice(len(candidates), p=weights / weights.sum())))
    return candidates[picked]


def _residuals(pool: Pool, photos: Indices) -> Floats:
    """Each keyword's probability, less 1 where it is its question's likeliest outcome, (n_photos, n_keywords)."""
    parts = [np.zeros((len(photos), 0))]
    for outcomes in _outcomes(pool, photos):
        is_likeliest = np.arange(outcomes.shape[1]) == outcomes.argmax(axis=1)[:, None]
        parts.append((outcomes - is_likeliest)[:, :-1])
    return np.hstack(parts)


def _outcomes(pool: Pool, photos: Indices) -> list[Floats]:
    """For each question, its outcomes' probabilities (n_photos, n_members + 1). The last is "no" or "none of them"."""
    probabilities = pool.probabilities(photos).astype(float)
    by_question = []
    for columns in questions(pool.model.groups, probabilities.shape[1]):
        members = probabilities[:, columns]
        total = members.sum(axis=1, keepdims=True)
        by_question.append(np.hstack([members, np.maximum(1 - total, 0)]) / np.maximum(total, 1))
    return by_question
