"""Kernel ridge regression in which each keyword is fitted on just the photos that answer it.

The photos of a keyword are a leading *run* of all photos, and a *rest*. One Cholesky factor serves all runs, and each
rest needs a small solve of its own. Photos that are answered later are one more rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, Floats, Indices, indices

PENALTY = 0.35
_SMALL = 128

Likeness = Callable[[Indices, Indices], Floats]
"""A new table of the kernel between some photos and others."""


class Runs(NamedTuple):
    factor: Floats
    """The inverse of the lower Cholesky factor of the longest run. Its leading blocks are those of shorter ones."""
    lengths: Indices
    """(n_keywords,)"""


class Ridge(NamedTuple):
    weights: Floats
    held_out: Floats
    """Each target as a fit without it predicts it. Both are (n_photos, n_keywords), and 0 at unanswered pairs."""
    runs: Runs


class _Rest(NamedTuple):
    """Some photos that come after the run of some keywords."""

    photos: Indices
    keywords: Indices
    factor: Floats
    """The inverse factor of their kernel, given the run."""
    explained: Floats
    """Each of them as a mix of the run's photos, (n_photos, length)."""


def kernel_of(cosines: Floats) -> Floats:
    """The likeness that goes with these cosines, which it overwrites: 1 for a twin, and 0 for an unrelated photo.

    So an answer says nothing about unrelated photos, and a few yeses with no noes do not spread over a collection.
    """
    np.exp(cosines, out=cosines)
    cosines -= 1
    cosines /= np.e - 1
    return cosines


def fit_ridge(likeness: Likeness, targets: Floats, is_answered: Bools) -> Ridge:
    """The fit to `targets` (n_photos, n_keywords). It is the same in any order, and quick if long answers are first."""
    targets = targets * is_answered
    in_run = np.logical_and.accumulate(is_answered, axis=0)
    lengths = in_run.sum(axis=0)
    run = np.arange(lengths.max(initial=0))
    runs = Runs(_inverse_factor(likeness(run, run)), lengths)
    weights = np.zeros_like(targets, order="F")  # they are changed keyword by keyword
    weights[run] = runs.factor.T @ ((runs.factor @ targets[run]) * in_run[run])
    diagonal = _inverse_diagonals(runs, len(targets))

    is_rest = is_answered & ~in_run
    rests = np.flatnonzero(is_rest.any(axis=1))
    to_run = likeness(rests, run)
    errors = targets[rests] - to_run @ weights[run]
    rest_weights = np.zeros_like(errors)
    for rest in _rests(runs, to_run, likeness(rests, rests), is_rest[rests]):
        _join(rest, errors, weights, rest_weights)
        across = rest.factor @ rest.explained
        diagonal[np.ix_(rests[rest.photos], rest.keywords)] = np.square(rest.factor).sum(axis=0)[:, None]
        diagonal[: across.shape[1], rest.keywords] += np.square(across).sum(axis=0)[:, None]
    weights[rests] += rest_weights
    held_out = targets - np.divide(weights, diagonal, out=np.zeros_like(weights), where=is_answered)
    return Ridge(weights, held_out, runs)


def add_photos(
    runs: Runs, weights: Floats, to_run: Floats, among: Floats, errors: Floats, is_answered: Bools
) -> Floats:
    """The weights of some further photos. Those of the earlier ones, `weights`, are changed to suit.

    `to_run` and `among` are their likeness to the longest run and to each other. `errors` are their targets less what
    the earlier weights predict. The result is that of a fresh fit for every keyword that had no rest; with one, the
    new answers count somewhat too much.
    """
    own_weights = np.zeros_like(errors)
    for rest in _rests(runs, to_run, among, is_answered):
        _join(rest, errors, weights, own_weights)
    return own_weights


def _join(rest: _Rest, errors: Floats, run_weights: Floats, rest_weights: Floats) -> None:
    """Give a rest its weights, and take from the run's what the rest now explains."""
    pairs = np.ix_(rest.photos, rest.keywords)
    own = rest_weights[pairs] = rest.factor.T @ (rest.factor @ errors[pairs])
    run_weights[: rest.explained.shape[1], rest.keywords] -= (own.T @ rest.explained).T


def _rests(runs: Runs, to_run: Floats, among: Floats, is_answered: Bools) -> Iterator[_Rest]:
    """One for the keywords that have the same run and the same further photos, from short runs to long ones."""
    alike = defaultdict(list)
    for keyword in np.flatnonzero(is_answered.any(axis=0)).tolist():
        alike[int(runs.lengths[keyword]), is_answered[:, keyword].tobytes()].append(keyword)
    projected = np.zeros_like(to_run)
    explained = np.zeros_like(to_run)
    reached = 0
    for (length, _), keywords in sorted(alike.items()):
        if length > reached:
            rows = runs.factor[reached:length, :length]
            projected[:, reached:length] = to_run[:, :length] @ rows.T
            explained[:, :length] += projected[:, reached:length] @ rows
            reached = length
        photos = np.flatnonzero(is_answered[:, keywords[0]])
        own = projected[photos, :length]
        factor = _inverse_factor(among[np.ix_(photos, photos)] - own @ own.T)
        yield _Rest(photos, indices(keywords), factor, explained[photos, :length])


def _inverse_diagonals(runs: Runs, photos: int) -> Floats:
    """The diagonal of the inverse of each keyword's kernel matrix on its run, (n_photos, n_keywords)."""
    lengths, length_of = np.unique(runs.lengths, return_inverse=True)
    sums = np.zeros((len(lengths), photos), runs.factor.dtype)
    for of_length, start, end in zip(sums, [0, *lengths], lengths, strict=False):
        rows = runs.factor[start:end, :end]
        of_length[:end] = np.einsum("ij,ij->j", rows, rows)
    return sums.cumsum(axis=0).T[:, length_of]


def _inverse_factor(gram: Floats) -> Floats:
    """The inverse of the lower Cholesky factor of gram + PENALTY, which overwrites `gram`.

    It works by halves, in numpy's products, since scipy's LAPACK holds Python's lock and with it every request.
    """
    if len(gram) <= _SMALL:
        gram[:] = np.tril(np.linalg.inv(np.linalg.cholesky(gram + PENALTY * np.eye(len(gram), dtype=gram.dtype))))
        return gram
    half = len(gram) // 2
    upper = _inverse_factor(gram[:half, :half])
    projected = gram[half:, :half] @ upper.T
    gram[half:, half:] -= projected @ projected.T
    lower = _inverse_factor(gram[half:, half:])
    projected = projected @ upper
    projected *= -1
    gram[half:, :half] = lower @ projected
    gram[:half, half:] = 0
    return gram
