"""Let the answers about photos taken just before and after have a say, for the keywords that follow time."""

import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from annotator.arrays import Bools, Floats, Indices

_REACHES = 60 * 6.0 ** np.arange(6)
"""From a minute to five days: the gap in seconds over which a neighbour's weight falls to 1/e."""
_STRENGTHS = np.array([0.1, 0.5, 3, 20, 200])
"""The weight of a neighbour with no gap, where the photo's own probability has 1."""
_BOOSTS = (1.0, 1.25, 1.5, 2.0)
"""Factors on what the vote adds to the log odds. A mean is too timid where neighbours nearly always agree."""
_EACH_SIDE = 2
_LEAST_GAIN = 5.0
"""In log likelihood: the answers must become about 150 times likelier."""
_FEWEST_EXAMPLES = 3
_FLOOR = 1e-3
_TINY = 1e-6


class Trials(NamedTuple):
    """Answers about one keyword, each with a probability that has not seen it. The arrays are (n_answers,)."""

    photos: Indices
    answers: Bools
    chances: Floats


class Timeline:
    """One keyword's answers about dated photos, in the order of time. `taken` has every photo's seconds, or NaN."""

    def __init__(self, taken: Floats, photos: Indices, answers: Bools) -> None:
        self._taken = taken
        dated = np.flatnonzero(np.isfinite(taken[photos]))
        self._keys, order = np.unique(self._keys_of(photos[dated]), return_index=True)
        self.answers = answers[dated[order]]

    def of_keyword(self, column: int) -> "Timeline":
        """One keyword's timeline, out of one whose answers are labels (n_photos, n_keywords)."""
        single = copy.copy(self)
        single.answers = self.answers[:, column]
        return single

    def around(self, photos: Indices) -> tuple[Floats, Indices]:
        """The gaps to each photo's neighbours and their places in `answers`, both (2 * _EACH_SIDE, n_photos).

        A photo is never its own neighbour. Where it lacks one, or a date, the gap is infinite.
        """
        keys = self._keys_of(photos)
        before = np.searchsorted(self._keys, keys, "left") - 1
        after = np.searchsorted(self._keys, keys, "right")
        steps = np.arange(_EACH_SIDE)[:, None]
        wanted = np.vstack([before - steps, after + steps])
        places = wanted.clip(0, len(self._keys) - 1)
        exists = (places == wanted) & np.isfinite(keys)
        return np.where(exists, np.abs(self._keys[places].real - keys.real), np.inf), places

    def _keys_of(self, photos: Indices) -> NDArray[np.complex128]:
        """Complex numbers sort by their real part first, so that the row decides among photos with the same date."""
        return np.asarray(self._taken[photos] + 1j * photos)


@dataclass(frozen=True)
class Neighbours:
    """How the neighbours in time vote on one keyword."""

    timeline: Timeline
    reach: float
    strength: float
    boost: float

    def informed(self, photos: Indices, chances: Floats) -> Floats:
        """The photos' probabilities (n_photos,), drawn towards their neighbours' answers."""
        gaps, places = self.timeline.around(photos)
        voted = _vote(chances, self.timeline.answers[places], np.exp(-gaps / self.reach), self.strength)
        own_odds, voted_odds = logit(np.clip([chances, voted], _TINY, 1 - _TINY))
        return np.where(voted == chances, chances, expit(own_odds + self.boost * (voted_odds - own_odds)))


class Surroundings(NamedTuple):
    """The neighbours of some photos. They are the same for all keywords that only labels answer."""

    closeness: Floats
    """(n_reaches, n_neighbours, n_photos)"""
    places: Indices


def surroundings_of(timeline: Timeline, photos: Indices) -> Surroundings:
    gaps, places = timeline.around(photos)
    return Surroundings(np.exp(-gaps / _REACHES[:, None, None]).astype(np.float32), places)


def validated(
    timeline: Timeline, trials: Trials, rng: np.random.Generator, surroundings: Surroundings | None = None
) -> Neighbours | None:
    """The vote that predicts the trials best, if it clearly beats both no vote and a vote of shuffled answers.

    The second is needed because a sweep's answers are mostly yes, so that any neighbour seems to know.
    """
    if not timeline.answers.size:
        return None
    closeness, places = surroundings or surroundings_of(timeline, trials.photos)

    def fits(answers: Bools) -> Floats:
        """The log likelihood under each vote, (n_strengths, n_reaches)."""
        strengths = _STRENGTHS[:, None, None].astype(np.float32)
        return _log_likelihood(_vote(trials.chances, answers[places], closeness, strengths), trials.answers)

    by_vote = fits(timeline.answers)
    needed = by_vote.max() - _LEAST_GAIN
    if _log_likelihood(trials.chances, trials.answers) > needed or timeline.answers.sum() < _FEWEST_EXAMPLES:
        return None
    if fits(rng.permutation(timeline.answers)).max() > needed:
        return None
    strength, reach = np.unravel_index(by_vote.argmax(), by_vote.shape)
    votes = [Neighbours(timeline, _REACHES[reach], _STRENGTHS[strength], boost) for boost in _BOOSTS]
    boosted = np.array([vote.informed(trials.photos, trials.chances) for vote in votes])
    return votes[_log_likelihood(boosted, trials.answers).argmax()]


def _vote(chances: Floats, answers: Bools, closeness: Floats, strength: Floats | float) -> Floats:
    """The weighted mean of each photo's probability and its neighbours' answers, (..., n_neighbours, n_photos)."""
    return (chances + strength * (closeness * answers).sum(axis=-2)) / (1 + strength * closeness.sum(axis=-2))


def _log_likelihood(chances: Floats, answers: Bools) -> Floats:
    """Summed over the last axis. The floor keeps a single surprise from deciding."""
    return np.log(np.where(answers, chances, 1 - chances) + _FLOOR).sum(axis=-1)
