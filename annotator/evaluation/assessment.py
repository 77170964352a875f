"""Train on a data set's training split, and take every measure on its test split."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from sklearn.metrics import auc, roc_curve

from annotator.arrays import Bools, Floats, Indices
from annotator.evaluation import information
from annotator.evaluation.dataset import Dataset
from annotator.evaluation.one_of import Confusion, accuracy, confusions
from annotator.evaluation.retrieval import mean_average_precision, pair_f1, pair_quality, per_keyword, quality
from annotator.models.base import Model
from annotator.models.thresholds import rule


@dataclass(frozen=True)
class Assessment:
    """A model's answers on the test split, beside the truth. The matrices have a column for each scored keyword."""

    keywords: list[str]
    training: Bools
    truth: Bools
    scores: Floats
    predicted: Bools
    confusions: Sequence[Confusion] = ()

    def measures(self) -> dict[str, float]:
        truth = self.truth
        predicted = self.predicted
        pairs = pair_quality(truth, predicted)
        signed = information.signed_information(truth, predicted)
        score = information.normalised_score(truth, predicted)
        prior = information.prior_score(truth, self.training)
        curves = [self.roc(column) for column in range(len(self.keywords))]
        areas = [auc(*curve) for curve in curves if curve]
        return {
            "keywords": len(self.keywords),
            **quality(truth, predicted)._asdict(),
            "map": mean_average_precision(truth, self.scores),
            "pair_f1": pair_f1(truth, predicted),
            "pair_precision": pairs.precision,
            "pair_recall": pairs.recall,
            "ns": score,
            "prior_ns": prior,
            "delta_ns": score - prior,
            "dtmi": float(signed.sum()),
            "dtmi0": float(signed.clip(0).sum()),
            "entropy": information.annotation_entropy(truth),
            "auc": float(np.mean(areas)) if areas else 0.5,
            "length": float(predicted.sum(axis=1).mean()),
            **accuracy(self.confusions),
        }

    def by_keyword(self) -> list[dict[str, Any]]:
        precision, recall = per_keyword(self.truth, self.predicted)
        return [
            {
                "keyword": keyword,
                "train": int(self.training[:, column].sum()),
                "test": int(self.truth[:, column].sum()),
                "precision": float(precision[column]),
                "recall": float(recall[column]),
                "auc": self._area(column),
            }
            for column, keyword in enumerate(self.keywords)
        ]

    def _area(self, column: int) -> float | None:
        """The area under one keyword's ROC curve, if it has one."""
        curve = self.roc(column)
        return float(auc(*curve)) if curve else None

    def roc(self, column: int) -> tuple[list[float], list[float]] | None:
        """False and true positive rates; None for a keyword that every test photo has."""
        if self.truth[:, column].all():
            return None
        false_rate, true_rate, _ = roc_curve(self.truth[:, column], self.scores[:, column])
        return false_rate.tolist(), true_rate.tolist()


def assess(
    dataset: Dataset,
    model: Model,
    thresholds: str | None = None,
    length: int | None = None,
    min_count: int = 1,
    photos: Indices | None = None,
) -> Assessment:
    """Fit the model and test it. Every keyword is modelled; those with `min_count` training photos are scored.

    It learns from `photos`, by default the whole training split. The keywords that are scored do not depend on them.
    """
    photos = dataset.train if photos is None else photos
    scored = dataset.scored(min_count)
    training = dataset.labels[photos]
    model.set_groups(dataset.groups)
    scores = model.fit(photos, training, dataset.keywords).scores(dataset.test)
    predicted = rule(model, thresholds, length, scored)(scores)
    keywords = list(compress(dataset.keywords, scored))
    truth = dataset.labels[dataset.test]
    matrices = confusions(dataset, scores)
    return Assessment(
        keywords, training[:, scored], truth[:, scored], scores[:, scored], predicted[:, scored], matrices
    )
