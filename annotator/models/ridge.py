"""Kernel ridge regression in which each keyword is fitted on just the photos that answer it."""

from collections import defaultdict

import numpy as np

from annotator.arrays import Bools, Floats, Indices

PENALTY = 0.35
_SMALL = 128


def kernel_of(cosines: Floats) -> Floats:
    """The likeness that goes with these cosines, which it overwrites: 1 for a twin, and 0 for an unrelated photo.

    So an answer says nothing about unrelated photos, and a few yeses with no noes do not spread over a collection.
    """
    np.exp(cosines, out=cosines)
    cosines -= 1
    cosines /= np.e - 1
    return cosines


def fit_ridge(likeness: Floats, targets: Floats, is_answered: Bools) -> tuple[Floats, Floats]:
    """Each keyword's weights, and each target as a fit without it predicts it. Both are 0 at unanswered pairs.

    `likeness` is (n_photos, n_photos), and all else is (n_photos, n_keywords). Any order of the photos gives
    the same result. It is quick if those that answer most come first: the photos of each keyword are then mostly a
    leading run, one factor serves all runs, and only the rest need a small solve of their own.
    """
    targets = np.where(is_answered, targets, 0).astype(likeness.dtype)
    in_run = np.logical_and.accumulate(is_answered, axis=0)
    runs = in_run.sum(axis=0)
    longest = runs.max(initial=0)
    factor = _inverse_factor(likeness[:longest, :longest])
    whitened = (factor @ targets[:longest]) * in_run[:longest]
    weights = np.zeros_like(targets)
    weights[:longest] = factor.T @ whitened
    lengths, length_of = np.unique(runs, return_inverse=True)
    in_length = (np.arange(longest)[:, None] < lengths).astype(likeness.dtype)
    diagonal = np.zeros_like(targets)
    """Of the inverse of each keyword's own kernel matrix."""
    diagonal[:longest] = (np.square(factor).T @ in_length)[:, length_of]

    is_rest = is_answered & ~in_run
    for length in np.unique(runs[is_rest.any(axis=0)]):
        columns = np.flatnonzero((runs == length) & is_rest.any(axis=0))
        rests = np.flatnonzero(is_rest[:, columns].any(axis=1))
        projected = likeness[rests, :length] @ factor[:length, :length].T  # (n_rests, length)
        explained = projected @ factor[:length, :length]
        for alike in _with_the_same_photos(is_rest, columns):
            is_own = is_rest[rests, alike[0]]
            own = rests[is_own]
            own_projected = projected[is_own]
            own_factor = _inverse_factor(likeness[np.ix_(own, own)] - own_projected @ own_projected.T)
            own_whitened = own_factor @ (targets[np.ix_(own, alike)] - own_projected @ whitened[:length, alike])
            across = own_factor @ explained[is_own]
            weights[np.ix_(own, alike)] = own_factor.T @ own_whitened
            weights[:length, alike] -= across.T @ own_whitened
            diagonal[np.ix_(own, alike)] = np.square(own_factor).sum(axis=0)[:, None]
            diagonal[:length, alike] += np.square(across).sum(axis=0)[:, None]
    return weights, targets - np.divide(weights, diagonal, out=np.zeros_like(weights), where=is_answered)


def _with_the_same_photos(is_answered: Bools, columns: Indices) -> list[list[int]]:
    alike = defaultdict(list)
    for column in columns.tolist():
        alike[is_answered[:, column].tobytes()].append(column)
    return list(alike.values())


def _inverse_factor(gram: Floats) -> Floats:
    """The inverse of the lower Cholesky factor of gram + PENALTY. Its leading blocks are those of gram's.

    It works by halves, in numpy's products, since scipy's LAPACK holds Python's lock and with it every request.
    """
    if len(gram) <= _SMALL:
        return np.tril(np.linalg.inv(np.linalg.cholesky(gram + PENALTY * np.eye(len(gram), dtype=gram.dtype))))
    half = len(gram) // 2
    factor = np.zeros_like(gram)
    upper = factor[:half, :half] = _inverse_factor(gram[:half, :half])
    projected = gram[half:, :half] @ upper.T
    lower = factor[half:, half:] = _inverse_factor(gram[half:, half:] - projected @ projected.T)
    factor[half:, :half] = -lower @ (projected @ upper)
    return factor
