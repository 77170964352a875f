"""Probabilities and guesses within one-of groups. A group is a list of columns."""

from collections.abc import Sequence

import numpy as np

from annotator.arrays import Bools, Floats

Columns = Sequence[int]

_MARGIN = 1e-6


def questions(groups: Sequence[Columns], keywords: int) -> list[list[int]]:
    """The columns of each question that a label answers: each group, and then each other keyword by itself."""
    grouped = {column for columns in groups for column in columns}
    single = [[column] for column in range(keywords) if column not in grouped]
    return [list(columns) for columns in groups if columns] + single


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
