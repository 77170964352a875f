"""scikit-activeml's batch for each baseline. Reads a pool from an .npz file, and prints JSON."""

import json
import sys
from typing import Any, Self

import numpy as np
from skactiveml import pool
from skactiveml.base import SkactivemlClassifier

file, count = sys.argv[1:]
with np.load(file) as arrays:
    given = dict(arrays)
vectors = given["vectors"]
labels = np.where(np.arange(len(vectors)) < given["labelled"], 0.0, np.nan)
chances = dict(zip(map(bytes, vectors), given["probabilities"], strict=True))


class Given(SkactivemlClassifier):
    """Answers with the probabilities that our side saw."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self

    def predict_proba(self, X: Any) -> Any:
        return np.array([chances[bytes(vector)] for vector in X])


def batch(strategy: Any, **options: Any) -> list[int]:
    return [int(row) for row in strategy.query(vectors, labels, batch_size=int(count), **options)]


asking = {"clf": Given(), "fit_clf": False}
same_clusters = {"n_init": 1, "random_state": int(given["cluster_seed"])}
batches = {
    "margin": batch(pool.UncertaintySampling("margin_sampling", random_state=0), **asking),
    "entropy": batch(pool.UncertaintySampling("entropy", random_state=0), **asking),
    "coreset": batch(pool.CoreSet(random_state=0)),
    "typiclust": batch(pool.TypiClust(k=20, cluster_algo_dict=same_clusters, random_state=0)),
}
drawn, utilities = pool.Badge(random_state=0).query(
    vectors, labels, batch_size=int(count), return_utilities=True, **asking
)
batches["badge"] = [int(row) for row in drawn]
print(json.dumps({"batches": batches, "badge_chances": utilities[:, given["labelled"] :].tolist()}))
