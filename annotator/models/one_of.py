"""Probabilities and guesses within one-of groups. A group is a list of columns."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from annotator.arrays import Bools, Floats

Columns = Sequence[int]

_MARGIN = 1e-6
_WIDEST_LOG_WEIGHT = 30.0


def questions(groups: Sequence[Columns], keywords: int) -> list[list[int]]:
    """The columns of each question that a label answers: each group, and then each other keyword by itself."""
    grouped = {column for columns in groups for column in columns}
    single = [[column] for column in range(keywords) if column not in grouped]
    return [list(columns) for columns in groups if columns] + single


def normalised(probabilities: Floats, none_weight: float) -> Floats:
    """Members' separate probabilities (n_photos, n_members), given that at most one of them holds.

    Each member has its odds for a weight, beside that of "none of them", which takes what is left of 1.
    """
    odds = _odds(probabilities)
    return odds / (none_weight + odds.sum(axis=1, keepdims=True))


def weight_of_none(held_out: Floats, labels: Bools) -> float:
    """The weight that gives "none of them" the share that it has in the labels; both are (n_photos, n_members).

    That is the likeliest weight, with half a photo added on either side so that it is never 0.
    """
    from scipy.optimize import brentq  # a slow import, which most projects never need

    totals = _odds(held_out).sum(axis=1)
    is_telling = totals > 0
    if not is_telling.any():
        return 1.0
    log_totals = np.log(totals[is_telling].clip(_MARGIN))
    has_none = ~labels[is_telling].any(axis=1)
    share = (has_none.sum() + 0.5) / (len(has_none) + 1)

    def excess(log_weight: float) -> float:
        return float(expit(log_weight - log_totals).mean() - share)

    return float(np.exp(brentq(excess, -_WIDEST_LOG_WEIGHT, _WIDEST_LOG_WEIGHT)))


def given_noes(probabilities: Floats, is_no: Bools) -> Floats:
    """A group's probabilities (n_photos, n_members) once some members are ruled out: the rest share what those had."""
    kept = np.where(is_no, 0, probabilities)
    none = np.maximum(1 - probabilities.sum(axis=1, keepdims=True), _MARGIN)
    return kept / (none + kept.sum(axis=1, keepdims=True))


def at_most_one(chosen: Bools, scores: Floats, groups: Sequence[Columns]) -> Bools:
    """Guesses (n_photos, n_keywords) in which a group that had any has its best member alone."""
    single = chosen.copy()
    for columns in groups:
        is_best = np.arange(len(columns)) == scores[:, columns].argmax(axis=1)[:, None]
        single[:, columns] = is_best & chosen[:, columns].any(axis=1, keepdims=True)
    return single


def _odds(probabilities: Floats) -> Floats:
    return probabilities / np.maximum(1 - probabilities.astype(float), _MARGIN)
