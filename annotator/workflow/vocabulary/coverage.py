"""Which of the built-in keywords cover a collection. docs/reference/method.md tells how the constants were chosen."""

from functools import cache

import numpy as np
from scipy.special import logsumexp

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng, unit_rows
from annotator.features.common_keywords import common_keywords
from annotator.features.vectors import TextFeatures

SAMPLE_SIZE = 1000
SHARPNESS = 200.0
NOTHING_LEAD = 0.08
"""How far an unnamed rival is above the mean cosine, which differs by encoder. It wins windows that show nothing."""
SCENE_HEADINGS = {
    "Activities",
    "Activities|Sports",
    "Art|Kinds of photo",
    "Events",
    "Home|Rooms",
    "Nature|Land",
    "Nature|Sky and weather",
    "Nature|Water",
    "Places|Town",
}
SCENE_WORTH = 0.5
"""A scene colours every window of its photo, and would crowd out the things in it."""
DECAY = 0.4
"""What is left of a photo's weight after each keyword that describes it."""
SYNONYMOUS = 0.75
"""The cosine from which two keywords are near-synonyms."""
RELATED = 0.5
"""The cosine from which they are near-synonyms if one is also found in most photos of the other."""
FEWEST_PHOTOS = 2
_BLOCK = 100


class Sightings:
    """What a sample of these photos seems to show: the keywords that take half of a window's softmax or more.

    Things compete with things and scenes with scenes, so that `kitchen` does not hide `refrigerator`.
    """

    def __init__(self, features: TextFeatures, photos: Indices) -> None:
        self._features = features
        self.keyword_vectors = features.common
        self._centred_keywords = unit_rows(features.common - features.background)
        self.photos = at_most(SAMPLE_SIZE, photos, fixed_rng())
        self.scale = len(photos) / len(self.photos)
        """How many photos each sampled one stands for."""
        self._blocks = np.split(self.photos, range(_BLOCK, len(self.photos), _BLOCK))
        nothing = NOTHING_LEAD + float(features.text_cosines(features.background[None])[self.photos].mean())
        self._bars = []
        shown = []
        fits = []
        for block in self._blocks:
            cosines = features.window_cosines(block, features.common)
            bars = (_bar(cosines[..., ~_are_scenes()], nothing), _bar(cosines[..., _are_scenes()], nothing))
            self._bars.append(bars)
            shown.append(_clears(cosines, bars, _are_scenes()))
            fits.append(cosines.max(axis=1))
        self.shown: Bools = np.concatenate(shown)
        """Which photo shows which built-in keyword, (n_photos, n_keywords)."""
        self.fits: Floats = np.concatenate(fits)
        """The cosine of the best window, (n_photos, n_keywords)."""

    def shows(self, texts: Floats) -> Bools:
        """Which photos show other texts, (n_photos, n_texts). Each has the rivals of its nearest keyword."""
        are_scenes = _are_scenes()[self._likeness(texts).argmax(axis=0)]
        shown = []
        for block, bars in zip(self._blocks, self._bars, strict=True):
            shown.append(_clears(self._features.window_cosines(block, texts), bars, are_scenes))
        return np.concatenate(shown)

    def near_synonyms(self, texts: Floats, shown: Bools) -> Bools:
        """The built-in keywords that add little to one of these texts, (n_keywords,). `shown` is what `shows` gives."""
        likeness = self._likeness(texts)
        together = self.shown.T.astype(np.float32) @ shown.astype(np.float32)
        goes_along = 2 * together > self.shown.sum(axis=0)[:, None]
        are_alike: Bools = likeness >= np.where(goes_along, RELATED, SYNONYMOUS)
        return are_alike.sum(axis=1) > 0

    def _likeness(self, texts: Floats) -> Floats:
        """How alike in meaning the built-in keywords and these texts are, (n_keywords, n_texts).

        The background is taken off, since all texts share it whatever they mean.
        """
        return self._centred_keywords @ unit_rows(texts - self._features.background).T


def covering(survey: Sightings, limit: int, described: Indices | int = 0, barred: Bools | bool = False) -> list[int]:
    """Built-in keywords, best first. Each is the one that adds most for the photos that few keywords describe so far.

    `described` (n_photos,) counts the keywords that each photo has already. `barred` (n_keywords,) are never chosen.
    """
    gains = survey.shown * np.where(_are_scenes(), SCENE_WORTH, 1)
    weights = np.ones(len(gains)) * DECAY**described
    is_open = (survey.shown.sum(axis=0) >= FEWEST_PHOTOS) & np.logical_not(barred)
    chosen: list[int] = []
    while len(chosen) < limit and is_open.any():
        best = int(np.argmax(np.where(is_open, weights @ gains, -1)))
        chosen.append(best)
        weights[survey.shown[:, best]] *= DECAY
        is_open &= ~survey.near_synonyms(survey.keyword_vectors[[best]], survey.shown[:, [best]])
    return chosen


def _bar(cosines: Floats, nothing: float) -> Floats:
    """The cosine that takes half of each window, (n_photos, n_windows, n_rivals) -> (n_photos, n_windows, 1)."""
    log_total = np.logaddexp(logsumexp(SHARPNESS * cosines, axis=2, keepdims=True), SHARPNESS * nothing)
    return (log_total - np.log(2)) / SHARPNESS


def _clears(cosines: Floats, bars: tuple[Floats, Floats], are_scenes: Bools) -> Bools:
    """Whether each text reaches the bar of its kind in some window, (n_photos, n_texts)."""
    for_things, for_scenes = bars
    return np.where(are_scenes, (cosines >= for_scenes).any(axis=1), (cosines >= for_things).any(axis=1))


@cache
def _are_scenes() -> Bools:
    return np.array([keyword.heading in SCENE_HEADINGS for keyword in common_keywords()])
