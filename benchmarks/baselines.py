"""Check the baselines against scikit-activeml's, on the same vectors and probabilities.

Theirs know one class a photo, so each photo's class is its commonest keyword, and the classes are a one-of group.
"""

import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from annotator import STRATEGIES, Dataset, Pool, load_dataset
from annotator.arrays import Indices
from annotator.models.classifier import Classifier
from annotator.models.language import CLMFL
from annotator.selection.geometry import clusters
from benchmarks.places import PEER_PYTHON, PEERS

LABELLED = 20
BATCH = 20
SEEDS = 3
MOST_PHOTOS = 1000
"""Their BADGE holds every whole gradient in memory."""


class Replay:
    """Stands in for a generator: it draws the given rows, and notes the chances that it was asked to draw by."""

    def __init__(self, rows: list[int]) -> None:
        self._rows = iter(rows)
        self.chances: list[Any] = []

    def permutation(self, photos: Indices) -> Indices:
        return photos

    def choice(self, count: int, p: Any) -> int:
        self.chances.append(p)
        return next(self._rows)


def pool_of(data: Dataset, photos: Indices) -> Pool:
    labelled = photos[:LABELLED]
    commonest = (data.labels[labelled] * data.labels[data.train].sum(axis=0)).argmax(axis=1)
    classes = commonest[:, None] == np.unique(commonest)
    selector = CLMFL(data.features).fit(labelled, classes)
    model = Classifier(data.features, LogisticRegression(C=10)).fit(labelled, classes)
    for each in (selector, model):
        each.set_groups([range(classes.shape[1])])
    return Pool(selector, photos[LABELLED:], photos, guess=model.scores)


def theirs(pool: Pool, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "pool.npz")
        probabilities = pool.probabilities(pool.targets).astype(float)
        np.savez(
            file,
            vectors=pool.model.features.vectors[pool.targets].astype(float),
            probabilities=probabilities / probabilities.sum(axis=1, keepdims=True),
            labelled=LABELLED,
            cluster_seed=np.random.default_rng(seed).integers(2**31),
        )
        return json.loads(subprocess.check_output([PEER_PYTHON, PEERS / "baselines.py", file, str(BATCH)]))


def agreement(data: Dataset, seed: int) -> dict[str, float]:
    photos = np.random.default_rng(seed).permutation(data.train)[:MOST_PHOTOS]
    pool = pool_of(data, photos)
    peer = theirs(pool, seed)
    batches = peer["batches"]
    ours = {name: STRATEGIES[name](pool, BATCH, np.random.default_rng(seed)) for name in batches if name != "badge"}
    row = {f"{name}: same picks": float(np.isin(picks, photos[batches[name]]).sum()) for name, picks in ours.items()}

    # Clusters of one size tie, and so do the two photos of a pair. Either side may break those ties its own way.
    vectors = data.features.vectors[photos].astype(float)
    cluster_of = clusters(vectors, LABELLED + BATCH, np.random.default_rng(seed))
    sizes = np.bincount(cluster_of)[cluster_of]
    our_sizes = sizes[np.isin(photos, ours["typiclust"])]
    untied = np.flatnonzero(np.isin(photos, ours["typiclust"]) & (sizes > max(2, our_sizes.min())))
    row["typiclust: picks with no tie"] = len(untied)
    row["typiclust: same among those"] = float(np.isin(untied, batches["typiclust"]).sum())
    return row | badge_agreement(pool, [drawn - LABELLED for drawn in batches["badge"]], peer["badge_chances"])


def badge_agreement(pool: Pool, drawn: list[int], chances: list[list[float]]) -> dict[str, float]:
    """BADGE draws at random, so ours is led along their draws, and the chances of each draw are compared.

    Theirs caps each distance at the gradient's own length, as if the origin were a centre, which the paper's
    Algorithm 2 does not. To show that this is the whole difference, ours is also made to draw a gradient of zero.
    """
    their_chances = np.nan_to_num(chances[1:])
    plain: Any = Replay(drawn[1:])
    first = STRATEGIES["badge"](pool, BATCH, plain)[0]
    probabilities = pool.probabilities(pool.candidates)
    with_certain = np.vstack([probabilities, np.eye(probabilities.shape[1])[0]])
    widened = replace(pool, candidates=np.append(pool.candidates, pool.model.photos[0]), guess=lambda _: with_certain)
    capped: Any = Replay([len(pool.candidates), *drawn[1:]])
    STRATEGIES["badge"](widened, BATCH + 1, capped)
    return {
        "badge: same first pick": float(first == pool.candidates[drawn[0]]),
        "badge: largest gap in a chance": float(np.abs(their_chances - plain.chances).max()),
        "badge: with the origin a centre": float(np.abs(their_chances - np.array(capped.chances)[1:, :-1]).max()),
    }


def main(folder: Path) -> None:
    data = load_dataset(folder)
    table = pd.DataFrame([agreement(data, seed) for seed in range(SEEDS)]).T
    print(f"Batches of {BATCH} after {LABELLED} labels, a column a seed\n{table.to_string(float_format='%.3g')}")
