"""The source `names`: how well a keyword's name fits the best window of a photo. Small things fill a window."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from annotator.arrays import Bools, Floats, Indices, side_by_side
from annotator.features.vectors import WINDOWS_BLOCK, TextFeatures
from annotator.keywords import in_words

SHARPNESS = 50.0
BACKGROUND_LEAD = 0.08
"""What is added to the cosine of the background, which stands for everything that is not a keyword."""
WHOLE_WEIGHT = 0.2
"""How much the whole photo counts beside its best window."""
ADAPTATION = 0.25
"""How far a name's vector moves toward the windows that it wins in this collection."""
CLEAREST = 0.98
LEVELLING = 0.4
"""A keyword's scores are raised by this part of what its clearest photos fall short: `sky` loses to all before it."""
SLOPE = 1.4
INTERCEPT = 0.6
"""From a log share to log odds."""
SUREST = 0.99
UNREAD = -4.0
"""The log odds of a keyword whose name the encoder could not read without a download."""
_MOST_KEPT = 16_000_000
_MOST_SEARCHED = 2000
_MOST_CELLS = 2_000_000
_WINDOWS = 30
_FEWEST_AT_ONCE = 12
_LEAST_VOTE = 1e-6


@dataclass(frozen=True)
class NameVectors:
    """The keywords' vectors as a collection has moved them. They compete for each window, with the background last."""

    directions: Floats
    """(n_keywords + 1, width)"""
    leads: Floats
    """What is added to each one's cosine, (n_keywords + 1,)."""
    intercepts: Floats
    """(n_keywords,)"""

    @property
    def is_read(self) -> Bools:
        return np.count_nonzero(self.directions[:-1], axis=1) > 0

    @property
    def block_size(self) -> int:
        """How many photos to score at once."""
        return int(np.clip(_MOST_CELLS // (_WINDOWS * len(self.leads)), _FEWEST_AT_ONCE, WINDOWS_BLOCK))

    def scores(self, windows: Floats) -> Floats:
        """Log odds, as coarse as those that are kept. (n_photos, n_windows, width) -> (n_photos, n_keywords)."""
        log_odds = np.where(
            self.is_read, SLOPE * _log_odds(_pooled(self.log_shares(windows))) + self.intercepts, UNREAD
        )
        return log_odds.astype(np.float16).astype(np.float32)

    def log_shares(self, windows: Floats) -> Floats:
        """Each keyword's share of each window, (n_photos, n_windows, n_keywords). Cosines cannot overflow this."""
        odds = np.tensordot(SHARPNESS * windows, self.directions, axes=(2, 1))
        odds += SHARPNESS * self.leads
        odds -= np.log(np.exp(odds).sum(axis=2, keepdims=True))
        return odds[:, :, :-1]


class NameScores:
    """The scores of a collection's photos. Windows are read from disk, so up to 32 MB of scores are kept."""

    def __init__(self, features: TextFeatures, names: NameVectors) -> None:
        self.names = names
        self._features = features
        keywords = len(names.intercepts)
        self._photo_in = np.full(max(1, min(len(features), _MOST_KEPT // keywords)), -1)
        self._kept = np.empty((len(self._photo_in), keywords), np.float16)
        self._lock = threading.Lock()

    def __call__(self, photos: Indices) -> Floats:
        """(n_photos, n_keywords)"""
        slots = photos % len(self._kept)
        with self._lock:
            scores = self._kept[slots]
            lacking = np.flatnonzero(self._photo_in[slots] != photos)
        if len(lacking):
            scores[lacking] = np.concatenate(list(side_by_side(self._work_out, photos[lacking], self.names.block_size)))
        with self._lock:
            self._kept[slots[lacking]] = scores[lacking]
            self._photo_in[slots[lacking]] = photos[lacking]
        return scores.astype(np.float32)

    def _work_out(self, photos: Indices) -> Floats:
        return self.names.scores(self._features.window_vectors(photos)).astype(np.float16)

    def of_whole_photos(self, columns: Sequence[int]) -> Floats:
        """The plain cosines of a few keywords, which are quick for a whole collection, (n_photos, n_columns)."""
        return self._features.text_cosines(self.names.directions[columns] - self._features.background)


def prompt(keyword: str) -> str:
    """The text that the encoder reads for a keyword. Any English around it would spoil other languages."""
    return in_words(keyword)


def name_vectors(features: TextFeatures, keywords: Sequence[str]) -> NameVectors | None:
    """The vectors of these keywords, if any can be read."""
    texts = features.embed([prompt(keyword) for keyword in keywords])
    return features.cached(texts, lambda: _adapted(features, texts)) if texts.any() else None


def with_further_names(
    features: TextFeatures, keywords: Sequence[str], known: NameVectors, columns: Indices
) -> NameVectors:
    """The vectors of these keywords, of which those in `columns` are `known`. The others are not adapted."""
    names = _plain(features, features.embed([prompt(keyword) for keyword in keywords]))
    names.directions[columns] = known.directions[:-1]
    names.leads[columns] = known.leads[:-1]
    names.intercepts[:] = np.median(known.intercepts)
    names.intercepts[columns] = known.intercepts
    return names


def name_scores(features: TextFeatures, names: NameVectors) -> NameScores:
    """The scores by these vectors, with those that earlier models have worked out."""
    return features.cached(names.directions, lambda: NameScores(features, names))


def query_scores(features: TextFeatures, photos: Indices, query: Floats) -> Floats:
    """How well one text's vector fits each photo, on the scale of cosines, (n_photos,).

    Windows are read for the photos that fit best as a whole. The others are given the mean gain of those.
    """
    if not features.has_regions:
        return features.text_cosines(query[None])[photos, 0]
    against_background = (query - features.background)[None]
    wholes = features.text_cosines(against_background)[photos, 0]
    searched = np.argsort(-wholes)[:_MOST_SEARCHED]
    pooled = _pooled(features.window_cosines(photos[searched], against_background))[:, 0]
    scores = wholes + (pooled - wholes[searched]).sum() / max(len(searched), 1)
    scores[searched] = pooled
    return scores


def _plain(features: TextFeatures, texts: Floats) -> NameVectors:
    leads = np.append(np.where(texts.any(axis=1), 0, -0.5), BACKGROUND_LEAD).astype(np.float32)
    directions = np.vstack([texts, features.background]).astype(np.float32)
    return NameVectors(directions, leads, np.zeros(len(texts), np.float32))


def _adapted(features: TextFeatures, texts: Floats) -> NameVectors:
    """The names, moved toward what sets their windows apart in a sample of the photos. No answer is used.

    A name describes a thing less well than the collection's own clearest examples of it do.
    """
    plain = _plain(features, texts)
    leads = plain.leads
    sample = features.sample()

    def votes_of(photos: Indices) -> tuple[Indices, Floats, Floats, Floats, Floats]:
        """The keywords that win a window, with their sums of windows and of votes; the mean windows; the fits."""
        windows = features.window_vectors(photos)
        log_shares = plain.log_shares(windows)
        best = log_shares.max(axis=1)
        places, keywords = np.nonzero(best > np.log(_LEAST_VOTE) / 2)
        won = places * windows.shape[1] + log_shares[places, :, keywords].argmax(axis=1)
        winners, rows = np.unique(keywords, return_inverse=True)
        flat = windows.reshape(-1, windows.shape[2])
        votes = csr_array((np.exp(2 * best[places, keywords]), (rows, won)), shape=(len(winners), len(flat)))
        return winners, votes @ flat, votes.sum(axis=1), windows.mean(axis=1).sum(axis=0), _pooled(log_shares)

    sums = np.zeros_like(plain.directions)
    wins = np.zeros_like(leads)
    centre = np.zeros_like(sums[0])
    fits = []
    for winners, own_sums, own_wins, means, own_fits in side_by_side(votes_of, sample, plain.block_size):
        sums[winners] += own_sums
        wins[winners] += own_wins
        centre += means / len(sample)
        fits.append(own_fits)
    moves = ADAPTATION * (sums - np.outer(wins, centre)) / (wins + 1)[:, None]  # one that wins nothing stays put
    moves[:-1] *= plain.is_read[:, None]
    shortfalls = -np.quantile(np.vstack(fits), CLEAREST, axis=0)
    intercepts = (INTERCEPT + SLOPE * LEVELLING * shortfalls).astype(np.float32)
    return replace(plain, directions=plain.directions + moves, leads=leads - moves @ centre, intercepts=intercepts)


def _log_odds(log_shares: Floats) -> Floats:
    return log_shares - np.log1p(-SUREST * np.exp(log_shares))


def _pooled(fits: Floats) -> Floats:
    """The best window's fit, with some of the whole photo's. (n_photos, n_windows, n_texts) -> (n_photos, n_texts)."""
    return (fits.max(axis=1) + WHOLE_WEIGHT * fits[:, 0]) / (1 + WHOLE_WEIGHT)
