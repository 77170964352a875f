"""Rules that turn a model's scores into keywords. The learned ones are Viitaniemi & Laaksonen (2005), section 4."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from annotator.arrays import Bools, Floats, at_most, fixed_rng
from annotator.errors import member
from annotator.models.base import Model
from annotator.models.one_of import at_most_one

RARITY = 0.3
CUT_SHARE = 1.8
"""A keyword is cut at CUT_SHARE * prevalence ** RARITY of its best F1. Theory says a half, but a mean over keywords
gains from more guesses at the rare ones."""
LOWEST_CUT = 0.01
HIGHEST_CUT = 0.5
SURE = 0.6
_MOST_SAMPLED_PAIRS = 6_000_000
_FEWEST_SAMPLED = 300

Rule = Callable[[Floats], Bools]
Objective = Callable[[Floats, Floats, Bools], Floats]
"""From the hits among the first `rank` photos (both (n_photos, n_keywords)) and the labels, the merit of each cut."""


def entropy(probability: Floats) -> Floats:
    """The entropy of a yes-or-no variable, in bits."""
    return (entr(probability) + entr(1 - probability)) / np.log(2)


def _f1(hits: Floats, rank: Floats, labels: Bools) -> Floats:
    """The F1 measure."""
    return 2 * hits / (rank + hits[-1])


def _normalised_score(hits: Floats, rank: Floats, labels: Bools) -> Floats:
    """The normalised score. Eq. 14, with the expectation over the photos that have some keywords but not all."""
    lengths = labels.sum(axis=1)
    size = labels.shape[1]
    lengths = lengths[(lengths > 0) & (lengths < size)]
    return hits * (1 / lengths).sum() - (rank - hits) * (1 / (size - lengths)).sum()


def _mutual_information(hits: Floats, rank: Floats, labels: Bools) -> Floats:
    """The mutual information. Eq. 15-18.

    Eq. 15 is a conditional entropy, so it is minimised, though the text says maximised.
    """
    share = rank / len(labels)
    among_given = hits / rank
    among_rest = (hits[-1] - hits) / np.maximum(len(labels) - rank, 1)
    conditional = share * entropy(among_given) + (1 - share) * entropy(among_rest)
    return np.where(among_given >= among_rest, -conditional, -2.0)  # a cut of the wrong polarity never wins


OBJECTIVES: dict[str, Objective] = {"f1": _f1, "ns": _normalised_score, "dtmi": _mutual_information}


def best_cuts(scores: Floats, labels: Bools, objective: Objective) -> Floats:
    """For each keyword the score of the positive photo that is best to cut at, or infinity if it has none."""
    if not len(labels):
        return np.full(labels.shape[1], np.inf)
    order = np.lexsort((labels, -scores), axis=0)  # among equal scores the positives come last, so a cut takes all
    ranked = np.take_along_axis(scores, order, 0)
    positive = np.take_along_axis(labels, order, 0)
    merit = objective(positive.cumsum(axis=0, dtype=float), np.arange(1.0, len(labels) + 1)[:, None], labels)
    splits_a_tie = np.vstack([ranked[1:] == ranked[:-1], np.zeros_like(positive[:1])])
    best = np.where(positive & ~splits_a_tie, merit, -np.inf).argmax(axis=0)
    return np.where(labels.any(axis=0), ranked[best, np.arange(labels.shape[1])], np.inf)


def top(scores: Floats, length: int) -> Bools:
    """True at each photo's `length` best finite scores, (n_photos, n_keywords)."""
    chosen = np.zeros(scores.shape, dtype=bool)
    np.put_along_axis(chosen, np.argsort(-scores, axis=1, kind="stable")[:, :length], True, axis=1)
    return chosen & np.isfinite(scores)


def _fixed(model: Model, length: int, among: Bools) -> Rule:
    """The same number of keywords for every photo."""
    known = model.known_keywords()
    return lambda scores: top(np.where(known, scores, -np.inf), length)


def _half(model: Model, length: int, among: Bools) -> Rule:
    """The keywords that score above a half."""
    return lambda scores: scores > 0.5


def _expected(model: Model, length: int, among: Bools) -> Rule:
    """A cut for each keyword, from its best expected F1.

    With honest probabilities, that follows from the unlabelled photos too.
    """
    cuts = expected_cuts(model, among)
    return lambda scores: scores > cuts


def expected_cuts(model: Model, among: Bools) -> Floats:
    """The probability that each keyword must exceed under the rule `expected`, (n_keywords,)."""
    most = max(_FEWEST_SAMPLED, _MOST_SAMPLED_PAIRS // max(len(among), 1))
    sample = at_most(most, model.features.sample(), fixed_rng())
    chances = -np.sort(-model.fair_scores(sample).clip(0, 1), axis=0)
    best = _f1(chances.cumsum(axis=0), np.arange(1.0, len(chances) + 1)[:, None], among).max(axis=0)
    return np.clip(CUT_SHARE * chances.mean(axis=0) ** RARITY * best, LOWEST_CUT, HIGHEST_CUT)


def _learned(objective: Objective) -> Callable[[Model, int, Bools], Rule]:
    def learn(model: Model, length: int, among: Bools) -> Rule:
        # The paper cuts training scores. A photo scores its own keywords too well, so ours are out of sample.
        cuts = np.full(len(among), np.inf)
        cuts[among] = best_cuts(model.held_out_scores()[:, among], model.labels[:, among], objective)
        return lambda scores: scores >= cuts

    measure = (objective.__doc__ or "").partition(".")[0].removeprefix("The ")
    learn.__doc__ = f"A cut for each keyword, learned for the best {measure}."  # the command line's help shows it
    return learn


THRESHOLDS = {"fixed": _fixed, "half": _half, "expected": _expected} | {
    name: _learned(objective) for name, objective in OBJECTIVES.items()
}


def rule(model: Model, thresholds: str | None = None, length: int | None = None, among: Bools | None = None) -> Rule:
    """The function that turns this model's scores into keywords.

    Learned cuts suit the keywords `among`, by default all: the normalised score depends on their number.
    """
    name = thresholds or ("fixed" if length else model.thresholds)
    among = np.ones(model.labels.shape[1], dtype=bool) if among is None else among
    choose = member(THRESHOLDS, name, "threshold rule")(model, length or 5, among)
    return lambda scores: at_most_one(choose(scores), scores, model.groups)


def annotate(model: Model, photos: ArrayLike, thresholds: str | None = None, length: int | None = None) -> Bools:
    """The model's keywords for some photos, (n_photos, n_keywords). A `length` alone means the rule `fixed`."""
    return rule(model, thresholds, length)(model.scores(photos))


def confident(model: Model, scores: Floats) -> Bools:
    """The suggestions that are worth ticking in advance."""
    return scores >= SURE if model.calibrated else rule(model)(scores)
