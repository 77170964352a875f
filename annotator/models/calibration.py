"""From a detector's score to a probability: one logistic regression, pooled over the keywords."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from annotator.arrays import Bools, Floats, Indices

# Where the weights start, and are drawn back to while labels are few. `python -m benchmarks.calibration` fits them.
START = np.array([-6.95, 8.13, -0.02, -0.79, 0.0, 1.08, -0.45])
START_WITH_TEXT = np.array([-0.63, 3.72, -0.77, 1.14, -0.29, 0.34, -0.13, 1.37, -0.25])
START_WITH_REGIONS = np.array([-1.99, 0.85, 0.06, 0.25, -0.19, -0.08, -0.13, 1.31, -0.01, 9.62])
PULL = 3.0
PULL_WITH_REGIONS = 30.0
"""Regions make the start good enough that a few labels more often spoil it than improve it."""
OFFSET_SPREAD = 0.5
"""How far, in log odds, a swept keyword is expected to stray from the pooled regression."""
COINCIDENCE = 0.3
"""How much certainty is held back from a keyword with few examples. Chosen on seeds 10 to 17 of everyday."""
NAME_DOUBT = 0.12
"""The same where names are read. Chosen on seeds 10 and 11 of everyday's training photos."""
_NO_CROWDING = np.array([0.0, 1.0, 0.0, 0.0])
CROWDING_PULL = 100.0
_PLAUSIBLE_SCORE = 0.03
_THINNING = 10


class Calibration(NamedTuple):
    weights: Floats
    """One for each of `Evidence.terms`."""
    offsets: Floats
    """Each keyword's own term in the log odds, (n_keywords,). It is 0 unless the keyword has partial answers."""
    crowding: Floats
    """One for each of `_crowding_terms`."""


class Evidence(NamedTuple):
    """What is known about some photos and every keyword. The arrays broadcast to (n_photos, n_keywords)."""

    scores: Floats
    rivalry: Floats
    examples: Floats
    """How many other photos are known to have the keyword."""
    labelled: int
    text: Floats | None
    misreading: Floats | None = None
    """How far the names are expected to fall short. It comes with regions."""

    def terms(self) -> list[Floats | float]:
        """The regression's inputs, in the order of the weights."""
        root = np.sqrt(np.maximum(self.scores, 0)) + np.minimum(self.scores, 0)
        commonness = np.log(self.examples + 0.5)
        size = float(np.log1p(self.labelled))
        terms: list[Floats | float] = [1.0, root, commonness, commonness * root, size, size * root, self.rivalry]
        if self.text is not None:
            terms += [self.text, commonness * self.text]
        return terms if self.misreading is None else [*terms, self.misreading]

    def start(self) -> tuple[Floats, float]:
        """The weights that go with these terms before any label, and how strongly they are drawn back to."""
        if self.misreading is not None:
            return START_WITH_REGIONS, PULL_WITH_REGIONS
        return START if self.text is None else START_WITH_TEXT, PULL

    def of_pairs(self, kept: Bools) -> "Evidence":
        """The evidence for some pairs alone, each array (n_pairs,)."""
        text = None if self.text is None else self.text[kept]
        misreading = None if self.misreading is None else self.misreading[kept]
        return Evidence(self.scores[kept], self.rivalry[kept], self.examples[kept], self.labelled, text, misreading)

    def odds(self, weights: Floats, offsets: Floats) -> Floats:
        """The log odds of the pooled regression."""
        return sum((weight * term for weight, term in zip(weights.tolist(), self.terms(), strict=True)), offsets)

    def probabilities(self, calibration: Calibration) -> Floats:
        terms = _crowding_terms(self.odds(calibration.weights, calibration.offsets), self.is_known)
        odds = sum(weight * term for weight, term in zip(calibration.crowding.tolist(), terms, strict=True))
        chances = expit(odds)
        if self.text is not None:
            # Picked photos are clear examples, on which names do better than on the rest. No guess changes sides.
            return chances - NAME_DOUBT / np.sqrt(self.examples + 2) * np.maximum(2 * chances - 1, 0)
        # A keyword may be incidental to its few examples, as a chair is to a room. Their look-alikes score higher than
        # any held-out label does, so the regression never sees them fail, and there is no name to check them against.
        held_back = COINCIDENCE / (self.examples + 2)
        return chances * (1 - held_back * chances) * (self.examples > 0)

    @property
    def is_known(self) -> Bools:
        """Where there is anything to go on: an example, or the keyword's name."""
        return (self.examples > 0) | (self.text is not None)


def rivalry(scores: Floats) -> Floats:
    """How strongly a photo's other keywords score. A label has only so many, so they compete."""
    strength = np.maximum(scores, 0) ** 2
    return np.log(strength.sum(axis=1, keepdims=True) - strength + 0.3)


class _Trials(NamedTuple):
    """Answered pairs, each with evidence that has not seen its answer. The arrays have a row for each."""

    terms: Floats
    outcomes: Bools
    counts: Floats
    """How many pairs each stands for."""
    keywords: Indices


def calibrate(held_out: Evidence, labels: Bools, swept: Mapping[int, tuple[Evidence, Bools]]) -> Calibration:
    """What turns held-out evidence into probabilities.

    It is fitted on `labels` (n_photos, n_keywords) and, by keyword, on the partial answers (n_answers,) in `swept`.
    A keyword's only example is left out: keywords come into being by being used, so it would always be a hit.
    """
    sampled, counts = _sampled_pairs(held_out, labels)
    parts = [_Trials(_table(held_out, sampled), labels[sampled], counts, np.nonzero(sampled)[1])]
    for keyword, (evidence, answers) in swept.items():
        kept = (evidence.examples > 0) | (~answers & (evidence.text is not None))
        parts.append(_Trials(_table(evidence, kept), answers[kept], np.ones(kept.sum()), np.full(kept.sum(), keyword)))
    trials = _Trials(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
    weights = logistic(trials.terms, trials.outcomes, trials.counts, *held_out.start())
    offsets = np.zeros(labels.shape[1], np.float32)
    if swept:
        offsets[list(swept)] = _offsets(trials, trials.terms @ weights, len(offsets))[list(swept)]
    terms = np.broadcast_arrays(*_crowding_terms(held_out.odds(weights, offsets), held_out.is_known))
    table = np.column_stack([term[sampled] for term in terms])
    return Calibration(weights, offsets, logistic(table, labels[sampled], counts, _NO_CROWDING, CROWDING_PULL))


def _crowding_terms(odds: Floats, is_known: Bools) -> list[Floats | float]:
    """The inputs of a second regression, on log odds (n_photos, n_keywords) and the doubt in each photo's others.

    The model is surer of a plain photo than of a crowded one. Work goes to the crowded ones first, so without this
    their errors would be expected of the plain ones that are left.
    """
    errors = expit(-np.abs(odds)) * is_known
    doubt = np.log(errors.sum(axis=1, keepdims=True) - errors + 0.2)
    return [1.0, odds, doubt, doubt * odds]


def _sampled_pairs(held_out: Evidence, labels: Bools) -> tuple[Bools, Floats]:
    """Which pairs of the labels to fit on, and for how many pairs each of those stands."""
    usable = held_out.examples > 0
    plausible = labels | (held_out.scores > _PLAUSIBLE_SCORE)
    # In a large table nearly all pairs are plain misses, so one in ten stands for them.
    step = _THINNING if usable.sum() > 50_000 else 1
    photo_count, keyword_count = labels.shape
    is_sampled = np.add.outer(np.arange(photo_count), np.arange(keyword_count)) % step == 0
    kept = usable & (plausible | is_sampled)
    return kept, np.where(plausible, 1.0, step)[kept]


def _table(evidence: Evidence, kept: Bools) -> Floats:
    """The regression's inputs for some pairs, (n_pairs, n_terms)."""
    return np.column_stack(np.broadcast_arrays(*evidence.of_pairs(kept).terms()))


def _offsets(trials: _Trials, odds: Floats, keywords: int) -> Floats:
    """Each keyword's most probable offset from these log odds, by Newton steps of at most 1."""
    offsets = np.zeros(keywords)
    pull = OFFSET_SPREAD**-2
    for _ in range(5):
        chances = expit(odds + offsets[trials.keywords])
        slope = np.bincount(trials.keywords, trials.counts * (chances - trials.outcomes), keywords)
        curvature = np.bincount(trials.keywords, trials.counts * chances * (1 - chances), keywords)
        offsets -= np.clip((slope + pull * offsets) / (curvature + pull), -1, 1)
    return offsets


def logistic(terms: Floats, outcomes: Bools, counts: Floats, start: Floats, pull: float = PULL) -> Floats:
    """Newton's method with a Gaussian prior around `start`, which scikit-learn's regression cannot express."""

    def loss(weights: Floats) -> float:
        odds = terms @ weights
        return float(counts @ (np.logaddexp(0, odds) - outcomes * odds) + pull / 2 * np.sum((weights - start) ** 2))

    weights = start
    least = loss(start)
    for _ in range(50):
        chances = expit(terms @ weights)
        slope = terms.T @ (counts * (chances - outcomes)) + pull * (weights - start)
        curvature = (terms.T * (counts * chances * (1 - chances))) @ terms + pull * np.eye(len(start))
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-6:
            break
        while (lower := loss(weights - step)) > least:
            step /= 2
        weights = weights - step
        least = lower
    return weights
