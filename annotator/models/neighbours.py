"""The source `time`: the answers about photos taken just before and after, for the keywords that follow time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from annotator.arrays import Bools, Floats, Indices, fixed_rng, steady_sample
from annotator.models.answers import UNKNOWN, YES, Answers

REACHES = 60 * 6.0 ** np.arange(6)
"""From a minute to five days: the gap in seconds over which a neighbour's weight falls to 1/e."""
STRENGTHS = np.array([0.1, 0.5, 3, 20, 200])
"""The weight of a neighbour with no gap, where the photo's own probability has 1."""
EACH_SIDE = 2
LEAST_GAIN = 5.0
"""In log likelihood: the answers must become about 150 times likelier."""
_FEWEST_EXAMPLES = 3
_FLOOR = 1e-3
_MOST_PAIRS = 30_000_000


class Vote(NamedTuple):
    """How the neighbours vote on one keyword."""

    keyword: int
    reach: float
    strength: float


class DatedAnswers:
    """The answers about dated photos, in the order of time. `taken` has every photo's seconds, or NaN."""

    def __init__(self, taken: Floats, answers: Answers, keywords: Sequence[int] | None = None) -> None:
        """If `keywords` are given, only those can be asked about."""
        self._taken = taken
        dated = answers.photos[np.isfinite(taken[answers.photos])]
        dated = steady_sample(_MOST_PAIRS // max(answers.keyword_count, 1), dated)
        self._keywords = np.arange(answers.keyword_count)
        if keywords is not None:
            answers, self._keywords = answers.about(keywords)
        photos = dated[np.argsort(self._keys_of(dated))]
        self._keys = self._keys_of(photos)
        self._states = np.asfortranarray(answers.states(photos))

    def score(self, vote: Vote, photos: Indices, chances: Floats) -> Floats:
        """What a vote adds to the log odds of the photos' own `chances` of its keyword, (n_photos,)."""
        gaps, places, answers = self._around(photos, vote.keyword)
        voted = _vote(chances, answers[places], np.exp(-gaps / vote.reach), vote.strength)
        return logit(voted.clip(_FLOOR, 1 - _FLOOR)) - logit(chances.clip(_FLOOR, 1 - _FLOOR))

    def votes(self, photos: Indices, chances: Floats, is_yes: Bools, is_known: Bools) -> list[Vote]:
        """The votes that predict some answers clearly better than their held-out `chances` (n_photos, n_keywords)."""
        votes = []
        for keyword in self._keywords[(self._states >= YES).sum(axis=0) >= _FEWEST_EXAMPLES].tolist():
            known = is_known[:, keyword]
            if vote := self._best_vote(keyword, photos[known], chances[known, keyword], is_yes[known, keyword]):
                votes.append(vote)
        return votes

    def _best_vote(self, keyword: int, photos: Indices, chances: Floats, is_yes: Bools) -> Vote | None:
        """It must also beat a vote of shuffled answers: a sweep's are mostly yes, so any neighbour seems to know."""
        gaps, places, answers = self._around(photos, keyword)
        closeness = np.exp(-gaps / REACHES[:, None, None]).astype(np.float32)

        def fits(answers: Bools) -> Floats:
            """The log likelihood under each vote, (n_strengths, n_reaches)."""
            strengths = STRENGTHS[:, None, None].astype(np.float32)
            return _log_likelihood(_vote(chances, answers[places], closeness, strengths), is_yes)

        by_vote = fits(answers)
        needed = by_vote.max() - LEAST_GAIN
        if _log_likelihood(chances, is_yes) > needed or fits(fixed_rng().permutation(answers)).max() > needed:
            return None
        strength, reach = np.unravel_index(by_vote.argmax(), by_vote.shape)
        return Vote(keyword, REACHES[reach], STRENGTHS[strength])

    def _around(self, photos: Indices, keyword: int) -> tuple[Floats, Indices, Bools]:
        """The gaps to each photo's neighbours and their places, both (2 * EACH_SIDE, n_photos), among these answers.

        A photo is never its own neighbour. Where it lacks one, or a date, the gap is infinite.
        """
        states = self._states[:, np.searchsorted(self._keywords, keyword)]
        is_known = states != UNKNOWN
        known = self._keys[is_known]
        keys = self._keys_of(photos)
        steps = np.arange(EACH_SIDE)[:, None]
        before = np.searchsorted(known, keys, "left") - 1 - steps
        after = np.searchsorted(known, keys, "right") + steps
        wanted = np.vstack([before, after])
        places = wanted.clip(0, len(known) - 1)
        exists = (places == wanted) & np.isfinite(keys)
        gaps = np.where(exists, np.abs(known[places].real - keys.real), np.inf)
        return gaps, places, states[is_known] >= YES

    def _keys_of(self, photos: Indices) -> NDArray[np.complex128]:
        """Complex numbers sort by their real part first, so that the row decides among photos with the same date."""
        return np.asarray(self._taken[photos] + 1j * photos)


def _vote(chances: Floats, answers: Bools, closeness: Floats, strength: Floats | float) -> Floats:
    """The weighted mean of each photo's probability and its neighbours' answers, (..., n_neighbours, n_photos)."""
    return (chances + strength * (closeness * answers).sum(axis=-2)) / (1 + strength * closeness.sum(axis=-2))


def _log_likelihood(chances: Floats, answers: Bools) -> Floats:
    """Summed over the last axis. The floor keeps a single surprise from deciding."""
    return np.log(np.where(answers, chances, 1 - chances) + _FLOOR).sum(axis=-1)
