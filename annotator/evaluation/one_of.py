"""Measures for one-of groups, in which a photo has a single keyword."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.arrays import Floats
from annotator.evaluation.dataset import Dataset


@dataclass(frozen=True)
class Confusion:
    """How many test photos of each keyword (rows) score highest for each keyword (columns) of one group."""

    keywords: list[str]
    counts: list[list[int]]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.counts, self.keywords, self.keywords)


def confusions(dataset: Dataset, scores: Floats) -> list[Confusion]:
    """Each group's matrix, over the test photos with just one of its keywords. `scores` is (n_test, n_keywords)."""
    matrices = []
    for columns in dataset.groups:
        truth = dataset.labels[dataset.test][:, columns]
        answered = truth.sum(axis=1) == 1
        true = truth[answered].argmax(axis=1)
        given = scores[answered][:, columns].argmax(axis=1)
        counts = np.zeros((len(columns), len(columns)), int)
        np.add.at(counts, (true, given), 1)
        matrices.append(Confusion([dataset.keywords[column] for column in columns], counts.tolist()))
    return matrices


def accuracy(matrices: Sequence[Confusion]) -> dict[str, float]:
    """The measure `accuracy`: the share of right choices in all the groups together. Absent if there is no choice."""
    choices = sum(np.sum(matrix.counts) for matrix in matrices)
    right = sum(np.trace(matrix.counts) for matrix in matrices)
    return {"accuracy": float(right / choices)} if choices else {}
