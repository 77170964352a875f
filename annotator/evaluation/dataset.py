"""Photos with a known answer each, split for training and testing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Bools, Indices, fixed_rng
from annotator.errors import AnnotatorError
from annotator.features.vectors import Features


@dataclass(frozen=True)
class Dataset:
    """`labels` is (n_photos, n_keywords); `train` and `test` are rows of it and of `features`."""

    features: Features
    labels: Bools
    keywords: Sequence[str]
    train: Indices
    test: Indices
    paths: Sequence[str] = ()
    """Of the photos, from the data set's folder, where it has any."""
    groups: Sequence[Sequence[int]] = ()
    """The columns of each one-of group, as `Model.set_groups` takes them."""

    def __post_init__(self) -> None:
        for name, kind in (("labels", bool), ("train", np.intp), ("test", np.intp)):  # a caller may give lists
            object.__setattr__(self, name, np.asarray(getattr(self, name), kind))
        if self.labels.shape != (len(self.features), len(self.keywords)):
            raise AnnotatorError(f"Labels need one row a photo and one column a keyword: got {self.labels.shape}.")

    def scored(self, min_count: int = 1) -> Bools:
        """The keywords that occur in the test photos, and `min_count` times in the whole training split."""
        chosen = self.labels[self.test].any(axis=0) & (self.labels[self.train].sum(axis=0) >= min_count)
        if not chosen.any():
            raise AnnotatorError(
                f"No keyword occurs both in the test photos and at least {min_count} times in the training photos, "
                "so there is nothing to score."
            )
        return chosen

    def some_training(self, count: int, rng: np.random.Generator) -> Indices:
        """`count` random training photos. With one seed, a larger count has all the photos of a smaller one."""
        if count > len(self.train):
            raise AnnotatorError(f"Cannot train on {count:,} labels: there are {len(self.train):,} training photos.")
        return rng.permutation(self.train)[:count]


def held_out_quarter(count: int) -> Bools:
    """The split of a data set that names none: always the same random quarter."""
    return fixed_rng().permutation(count) < round(count / 4)
