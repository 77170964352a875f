"""Other fair readings of what Jin, Chai & Si leave open: does any give CLM, or their strategy, the published lead?

python -m benchmarks.readings DATASET
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from annotator import STRATEGIES, Dataset, Pool, Protocol, load_dataset, simulate
from annotator.arrays import Floats, Indices
from annotator.evaluation.assessment import assess
from annotator.features.vectors import BlobFeatures
from annotator.models.language import CLM, RLM, posterior


class FromThePrior(CLM):
    """EM starts from the words' overall frequencies, not from a first pass."""

    def _scores(self, photos: Indices) -> Floats:
        labels = self.labels.astype(np.float32)
        overall = labels.sum(axis=0) / labels.sum()
        image_term = self.features.log_likelihood(photos, self.photos)
        words = overall[None]
        for _ in range(self.steps):
            words = self.prior_strength * overall + posterior(image_term + np.log(words + 1e-6) @ labels.T) @ labels
            words /= words.sum(axis=1, keepdims=True)
        return words


def _least(pool: Pool, count: int, confidence: Floats, per_region: bool = False) -> Indices:
    features = pool.model.features
    likeness = logsumexp(features.log_likelihood(pool.candidates, pool.targets), axis=1)
    if per_region and isinstance(features, BlobFeatures):
        likeness /= np.maximum(features.counts[pool.candidates].sum(axis=1), 1)
    return pool.candidates[np.lexsort((-likeness, confidence))[:count]]


def after_em(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """Confidence from the final probabilities."""
    scores = pool.model.scores(pool.candidates)
    return _least(pool, count, (scores * (scores > 0.5)).sum(axis=1) / np.maximum((scores > 0.5).sum(axis=1), 1))


def likeness_per_region(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    """A product over regions favours photos with few of them; this takes the geometric mean."""
    return _least(pool, count, pool.model.confidence(pool.candidates), per_region=True)


def mean_of_all_words(pool: Pool, count: int, rng: np.random.Generator) -> Indices:
    return _least(pool, count, pool.model.scores(pool.candidates).mean(axis=1))


def models(data: Dataset) -> None:
    frequent = data.labels[data.train].sum(axis=0) >= 21
    narrow = replace(data, labels=data.labels[:, frequent], keywords=np.array(data.keywords)[frequent].tolist())
    readings = {
        "rlm": (data, RLM(data.features)),
        **{f"clm, {steps} steps": (data, CLM(data.features, steps=steps)) for steps in (1, 2, 20)},
        **{f"clm from the prior, {steps} steps": (data, FromThePrior(data.features, steps=steps)) for steps in (2, 20)},
        "rlm, frequent words only": (narrow, RLM(data.features)),
        "clm, frequent words only": (narrow, CLM(data.features)),
    }
    rows = {name: assess(*reading, min_count=21).measures() for name, reading in readings.items()}
    print(pd.DataFrame(rows).T[["precision", "recall", "ret_query"]].round(3))


def main(folder: str) -> None:
    data = load_dataset(folder, ["blobs"])
    models(data)
    strategies = {each.__name__: each for each in (after_em, likeness_per_region, mean_of_all_words)} | STRATEGIES
    rows = pd.DataFrame(
        simulate(data, strategies, Protocol(initial=1000, rounds=4, seeds=10, targets="test", min_count=21))
    )
    by_round = rows.pivot(index=["strategy", "seed"], columns="round", values="ret_query")
    print("#Ret_Query gained", (by_round[4] - by_round[0]).groupby("strategy").agg(["mean", "sem"]).round(1), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
