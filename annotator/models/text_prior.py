"""What keywords' names alone say about a photo."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import logit, logsumexp

from annotator.arrays import Arrays, Bools, Floats, Indices
from annotator.features.vectors import TextFeatures
from annotator.keywords import in_words
from annotator.models.window_scores import WindowScores

SHARPNESS = 50.0
BALANCE = 0.7
BALANCE_WITH_REGIONS = 0.35
_SUREST = 0.999
SOMETHING_ELSE = 0.11
"""The cosine of an unnamed rival, so that the best of a short list does not win by default."""


def prompt(keyword: str) -> str:
    """The text that the encoder reads for a keyword."""
    return f"a photo of {in_words(keyword)}"


def window_fits(log_shares: Floats) -> Floats:
    """The log odds of each keyword's share of its best window, (n_photos, n_keywords)."""
    return logit(_SUREST * np.exp(log_shares))


def whole_fits(cosines: Floats) -> Floats:
    """Each keyword's log share of the whole photo, from their cosines, (n_photos, n_keywords)."""
    odds = SHARPNESS * (cosines - SOMETHING_ELSE)
    return odds - np.logaddexp(logsumexp(odds, axis=1, keepdims=True), 0)


def balanced(fits: Floats, is_read: Bools, handicap: Floats, unread: float) -> Floats:
    """The prior from the fits (n_photos, n_keywords). A keyword that was not read has `unread` everywhere."""
    return np.where(is_read, fits - handicap, unread) + 3


class TextPrior:
    """The keywords compete for each photo. Those that win everywhere in the collection are then held back."""

    def __init__(self, features: TextFeatures, keywords: Sequence[str], stored: Arrays | None = None) -> None:
        """`stored` is the `state` of an earlier prior. It spares the work on the windows, if it has the same texts."""
        self._features = features
        self._texts = features.embed([prompt(keyword) for keyword in keywords])
        self.is_restored = bool(stored and np.array_equal(stored["texts"], self._texts))
        work_out = partial(WindowScores, stored=stored if self.is_restored else None)
        self._windows = features.cached(self._texts, work_out) if features.has_regions else None
        self.has_regions = features.has_regions
        if self._windows:
            popularity = self._windows.popularity
            balance = BALANCE_WITH_REGIONS
        else:
            popularity = np.exp(self._fits(features.sample())).mean(axis=0)
            balance = BALANCE
        self._handicap = balance * np.log(popularity / popularity.mean())
        self.is_read = np.any(self._texts, axis=1)
        """Whether the encoder has read each keyword. One that it has not is as likely as a typical one, everywhere."""
        typical = (popularity * np.exp(-self._handicap))[self.is_read]
        self._unread = float(np.log(typical.mean())) if typical.size else 0.0

    def __call__(self, photos: Indices) -> Floats:
        """(n_photos, n_keywords); about 0 where a keyword is as likely as not."""
        return balanced(self._fits(photos), self.is_read, self._handicap, self._unread)

    def of_keyword(self, photos: Indices, column: int) -> Floats:
        """One column of the same, (n_photos,)."""
        if not self._windows:
            return self(photos)[:, column]
        fits = window_fits(self._windows.of_text(photos, column))
        return balanced(fits, self.is_read[column], self._handicap[column], self._unread)

    def arrays(self) -> dict[str, Floats]:
        """The names as this collection has balanced them, as fields of `FrozenDetectors`."""
        own = {"texts": self._texts, "handicap": self._handicap, "unread": np.array([self._unread])}
        return own | (self._windows.arrays() if self._windows else {})

    def state(self) -> Arrays:
        return {"texts": self._texts} | (self._windows.state() if self._windows else {})

    def _fits(self, photos: Indices) -> Floats:
        """The log odds of each keyword's share of its best window, or without regions the log share of the photo."""
        if self._windows:
            return window_fits(self._windows(photos))
        return whole_fits(self._features.text_cosines(photos, self._texts))

    def likeness(self, photos: Indices, columns: Sequence[int]) -> Floats:
        """The plain cosines of a few keywords, which are quick for a whole collection."""
        return self._features.text_cosines(slice(None), self._texts[columns])[photos]
