"""Fit the source `appearance`: which answers the ridge rests on, and how much each encoder and the names count."""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from annotator.arrays import Floats, Indices, steady_ranks, steady_sample
from annotator.features.vectors import Features
from annotator.models.answers import UNKNOWN, YES, Answers, States
from annotator.models.fit import Support
from annotator.models.fitted import Appearance
from annotator.models.names import NameScores
from annotator.models.ridge import Runs, fit_ridge, kernel_of

MOST_SUPPORT = 6000
MOST_TUNING = 400
SHARES = (0, 1, 3)
"""An encoder is left out, counts as much as another, or three times as much."""
UNEVEN_COST = 0.01
"""Uneven shares must lower the held-out error by this part of it."""
NAMES_ANSWERS = 1.0
"""How many sure keywords the belief is worth that the names can be built on."""
MEAN_ANSWERS = 10
"""A keyword's mean is taken as if this many more answers had been just as expected."""


class AppearanceFit(NamedTuple):
    appearance: Appearance
    support: Support
    runs: Runs
    scales: Floats


def fit_appearance(features: Features, answers: Answers, names: NameScores | None) -> AppearanceFit:
    photos, states = _in_order(answers, _support(answers))
    is_described = np.isin(photos, answers.photos[answers.is_described])
    vectors = features.rows(photos)
    expected = expit(names(photos)) if names else np.zeros(states.shape, np.float32)
    sample = np.flatnonzero(np.isin(photos, steady_sample(MOST_TUNING, np.sort(photos))))
    scales, trust = _tuned(features.widths, vectors[sample], states[sample], expected[sample])
    trust = trust if names else 0

    is_known = states != UNKNOWN
    residuals = ((states >= YES) - trust * expected) * is_known
    # A page asks about likely photos, so only labels and tags tell how common a keyword is.
    means = residuals[is_described].sum(axis=0) / (is_known[is_described].sum(axis=0, dtype=np.float32) + MEAN_ANSWERS)
    roots = np.sqrt(scales)
    vectors *= roots

    def likeness(some: Indices, others: Indices) -> Floats:
        own = vectors[some]  # a matrix times its own transpose takes half the work
        return kernel_of(own @ (own if others is some else vectors[others]).T)

    residuals -= means
    ridge = fit_ridge(likeness, residuals, is_known)
    vectors *= roots
    appearance = Appearance(vectors, ridge.weights, means, np.array([trust], np.float32))
    return AppearanceFit(appearance, Support(photos, states, ridge.held_out), ridge.runs, scales)


def _support(answers: Answers) -> Indices:
    """The rows of the answers that the ridge rests on: all, or else the first few about each keyword.

    Labels, tags and single answers each take their turn, so that a large import does not drown a day's work.
    """
    if len(answers.photos) <= MOST_SUPPORT:
        return np.arange(len(answers.photos))
    order = np.argsort(steady_ranks(answers.photos))
    kinds = answers.silences.max(axis=1, initial=UNKNOWN)[answers.silence[order]]
    turns = np.full(len(order), len(order))
    for kind in np.unique(kinds):
        places = np.flatnonzero(kinds == kind)
        by_keyword = answers.given[order[places]].tocsc()
        turn_in_keyword = np.arange(by_keyword.nnz) - np.repeat(by_keyword.indptr[:-1], np.diff(by_keyword.indptr))
        np.minimum.at(turns, places[by_keyword.indices], turn_in_keyword)
        turns[places] = np.minimum(turns[places], np.arange(len(places)))  # a label with no keyword teaches too
    return order[np.argsort(turns, kind="stable")[:MOST_SUPPORT]]


def _in_order(answers: Answers, rows: Indices) -> tuple[Indices, States]:
    """The photos of these rows with their states, in the order that `fit_ridge` is quickest for."""
    states = answers.states(answers.photos[rows])
    breadths = np.count_nonzero(answers.silences, axis=1)[answers.silence[rows]]
    order = np.lexsort((-np.count_nonzero(states, axis=1), -breadths))
    return answers.photos[rows[order]], states[order]


def _tuned(widths: list[int], vectors: Floats, states: States, expected: Floats) -> tuple[Floats, float]:
    """The scale of each column of the vectors and the trust in the names, by the least held-out error on a sample."""
    is_used = states.any(axis=0)
    is_known = np.tile(states[:, is_used] != UNKNOWN, 2)
    targets = np.hstack([states[:, is_used] >= YES, expected[:, is_used]]) * is_known
    targets -= is_known * targets.sum(axis=0) / np.float32(MEAN_ANSWERS + is_known.sum(axis=0))
    cosines = np.array([part @ part.T for part in np.split(vectors, np.cumsum(widths)[:-1], axis=1)])
    results = []
    for shares in _candidate_shares(len(widths)):
        likeness = partial(_part_of, kernel_of(np.tensordot(shares, cosines, axes=1)))
        # The errors are linear in the targets, so those of every trust follow from these two.
        of_answers, of_names = np.hsplit(targets - fit_ridge(likeness, targets, is_known).held_out, 2)
        trust = (np.vdot(of_answers, of_names) + NAMES_ANSWERS) / (np.vdot(of_names, of_names) + NAMES_ANSWERS)
        trust = float(np.clip(trust, 0, 1))
        error = np.square(of_answers - trust * of_names).sum() * (1 + UNEVEN_COST * (shares.min() < 1))
        results.append((error, np.repeat(shares, widths), trust))
    _, scales, trust = min(results, key=lambda result: result[0])
    return scales, trust


def _part_of(table: Floats, rows: Indices, columns: Indices) -> Floats:
    return table.take(rows, axis=0).take(columns, axis=1)


def _candidate_shares(encoders: int) -> list[Floats]:
    """Each has a mean of 1. Even shares come first."""
    choices = [shares for shares in product(SHARES, repeat=encoders) if 1 in shares]
    choices.sort(key=lambda shares: shares != (1,) * encoders)
    return [np.array(shares, np.float32) / np.float32(np.mean(shares)) for shares in choices]
