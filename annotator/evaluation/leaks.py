"""Test photos that a model has as good as seen in training."""

import numpy as np

from annotator.arrays import fixed_rng
from annotator.evaluation.dataset import Dataset
from annotator.features.duplicates import near_duplicates

_NAMED = 5


def leaks(dataset: Dataset) -> dict[int, int]:
    """For each test photo that has near-duplicates among the training photos, one of them. It goes by vectors alone."""
    no_layouts = np.full((len(dataset.features), 1), np.nan, np.float32)
    stack_of = near_duplicates(dataset.features, no_layouts, fixed_rng())
    trained = {stack_of[photo]: photo for photo in dataset.train.tolist()}
    return {photo: trained[stack_of[photo]] for photo in dataset.test.tolist() if stack_of[photo] in trained}


def leak_warning(dataset: Dataset) -> str:
    """A sentence on the leaks that names the first few; empty if there is none, or no photos to name."""
    pairs = list(leaks(dataset).items()) if dataset.paths else []
    if not pairs:
        return ""
    named = "; ".join(f"{dataset.paths[test]} and {dataset.paths[train]}" for test, train in pairs[:_NAMED])
    return (
        f"Test photos with a near-duplicate among the training photos, which flatters the scores: "
        f"{len(pairs):,} of {len(dataset.test):,}, such as {named}."
    )
