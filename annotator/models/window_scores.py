"""How well texts fit the best part of each photo. Small things are lost in a whole photo, but fill a window."""

from collections import OrderedDict
from collections.abc import Iterator

import numpy as np

from annotator.arrays import Arrays, Floats, Indices, indices
from annotator.features.vectors import TextFeatures

# The constants were chosen by mean average precision on the training photos of everyday.
SHARPNESS = 50.0
WHOLE_WEIGHT = 0.2
"""How much the whole photo counts beside its best window."""
BACKGROUND_LEAD = 0.1
"""What is added to the cosine of the background, which stands for everything that is not among the texts."""
ADAPTATION = 0.25
"""How far a text's vector moves toward the windows that it wins in this collection."""
_SURENESS = 2
"""The power of its share that a window counts with there."""
_DOUBT = 1.0
"""A text with about this many sure windows moves half as far, so that one for a thing that is absent stays put."""
_MOST_KEPT = 32_000_000
_LEAST_LOG_SHARE = -46.0
_BLOCK = 64
_MOST_SEARCHED = 3000


class WindowScores:
    """The texts compete for each window, and a photo's score for a text is its log share of the window that suits it.

    The scores of the photos that were last asked for are kept, up to 64 MB. Threads may share them.
    """

    def __init__(self, features: TextFeatures, texts: Floats, stored: Arrays | None = None) -> None:
        """`stored` is the `state` of earlier scores for these texts."""
        self._features = features
        self._kept: OrderedDict[int, Floats] = OrderedDict()
        self._singles: dict[int, dict[int, float]] = {}
        if stored:
            self._directions = stored["directions"]
            self._leads = stored["leads"]
            self.popularity = stored["popularity"]
            self._kept.update(zip(stored["photos"].tolist(), stored["scores"], strict=True))
            return
        self._directions = np.vstack([texts, features.background]).astype(np.float32)
        is_read = texts.any(axis=1)
        self._leads = np.append(np.where(is_read, 0, -0.5), BACKGROUND_LEAD).astype(np.float32)
        self.popularity = self._adapt()
        """Each text's mean share of its best window, over the collection, (n_texts,)."""

    def __call__(self, photos: Indices) -> Floats:
        """(n_photos, n_texts), at most 0."""
        rows = {photo: row for photo in photos.tolist() if (row := self._kept.pop(photo, None)) is not None}
        self._kept.update(rows)
        for block in _blocks(indices(photo for photo in photos.tolist() if photo not in rows)):
            scores = best_window_scores(self._features.window_vectors(block), self._directions, self._leads)
            new = {photo: row.astype(np.float16) for photo, row in zip(block.tolist(), scores, strict=True)}
            rows.update(new)
            self._kept.update(new)
        while len(self._kept) * len(self.popularity) > _MOST_KEPT:
            self._kept.popitem(last=False)
        in_order = [rows[photo] for photo in photos.tolist()]
        return np.array(in_order, np.float32).reshape(len(photos), len(self.popularity))

    def of_text(self, photos: Indices, text: int) -> Floats:
        """One text's scores, (n_photos,). They are kept for good, since every fit asks for those of its sweeps."""
        known = self._singles.setdefault(text, {})
        for block in _blocks(indices(photo for photo in photos.tolist() if photo not in known)):
            known.update(zip(block.tolist(), self(block)[:, text].tolist(), strict=True))
        return np.array([known[photo] for photo in photos.tolist()], np.float32)

    def state(self) -> Arrays:
        kept = self._kept.copy()
        scores: Arrays = {"photos": indices(kept), "scores": np.array(list(kept.values()), np.float16)}
        return {"popularity": self.popularity, **scores, **self.arrays()}

    def arrays(self) -> dict[str, Floats]:
        """The texts as this collection has moved them, as fields of `FrozenDetectors`."""
        return {"directions": self._directions, "leads": self._leads}

    def _adapt(self) -> Floats:
        """Move each text toward what sets its windows apart in a sample of the photos, and return its popularity.

        No label is used. A name describes a thing less well than the collection's own clearest examples of it do.
        """
        sample = self._features.sample()
        sums = np.zeros_like(self._directions[:-1])
        weights = np.zeros(len(sums), np.float32)
        popularity = np.zeros_like(weights)
        centre = np.zeros(sums.shape[1], np.float32)
        for photos in _blocks(sample):
            windows = self._features.window_vectors(photos)
            shares = np.exp(_log_shares(windows, self._directions, self._leads))
            best = shares.max(axis=1, keepdims=True)
            votes = np.where(shares == best, shares**_SURENESS, 0)
            sums += np.tensordot(votes, windows, axes=([0, 1], [0, 1]))
            weights += votes.sum(axis=(0, 1))
            popularity += best.sum(axis=(0, 1)) / len(sample)
            centre += windows.mean(axis=1).sum(axis=0) / len(sample)
        moves = ADAPTATION * (sums - np.outer(weights, centre)) / (weights + _DOUBT)[:, None]
        self._directions[:-1] += moves
        self._leads[:-1] -= moves @ centre  # a typical window gains nothing
        return popularity


def best_window_scores(windows: Floats, directions: Floats, leads: Floats) -> Floats:
    """Each text's log share of its best window, (n_photos, n_texts), as coarse as the scores that are kept."""
    return _pooled(_log_shares(windows, directions, leads)).astype(np.float16).astype(np.float32)


def _log_shares(windows: Floats, directions: Floats, leads: Floats) -> Floats:
    """Windows (n_photos, n_windows, width) -> each text's log share of each, (n_photos, n_windows, n_texts).

    It is a softmax in place. Cosines are too small to overflow it.
    """
    odds = np.tensordot(windows, SHARPNESS * directions, axes=(2, 1))
    odds += SHARPNESS * leads
    odds -= np.log(np.exp(odds).sum(axis=2, keepdims=True))
    return np.maximum(odds, _LEAST_LOG_SHARE, out=odds)[:, :, :-1]


def query_scores(features: TextFeatures, photos: Indices, query: Floats) -> Floats:
    """How well one text's vector fits each photo, on the scale of cosines, (n_photos,).

    Windows are read for the photos that fit best as a whole. The others are given the mean gain of those.
    """
    if not features.has_regions:
        return features.text_cosines(slice(None), query[None])[photos, 0]
    against_background = (query - features.background)[None]
    wholes = features.text_cosines(slice(None), against_background)[photos, 0]
    searched = np.argsort(-wholes)[:_MOST_SEARCHED]
    pooled = _pooled(features.window_cosines(photos[searched], against_background))[:, 0]
    scores = wholes + (pooled - wholes[searched]).sum() / max(len(searched), 1)
    scores[searched] = pooled
    return scores


def _pooled(fits: Floats) -> Floats:
    """The best window's fit, with some of the whole photo's. (n_photos, n_windows, n_texts) -> (n_photos, n_texts)."""
    return (fits.max(axis=1) + WHOLE_WEIGHT * fits[:, 0]) / (1 + WHOLE_WEIGHT)


def _blocks(values: Indices) -> Iterator[Indices]:
    """A few at a time, since a photo's windows take 90 KB."""
    return (values[start : start + _BLOCK] for start in range(0, len(values), _BLOCK))
