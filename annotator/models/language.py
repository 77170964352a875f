"""The language models of Jin, Chai & Si (2004), in log space and as matrix products."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Indices, in_blocks
from annotator.features.vectors import Features
from annotator.models.base import Model

_TINY = 1e-6


def posterior(log_weights: Floats) -> Floats:
    """p(labelled photo | photo) from its logarithm up to a constant, (n_photos, n_labelled)."""
    shifted = log_weights - log_weights.max(axis=1, keepdims=True, initial=-np.inf)
    # The floor keeps weights out of the denormal range, where a matrix product is many times slower.
    weights = np.exp(np.maximum(shifted, -50, out=shifted), out=shifted)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), _TINY)


@dataclass(eq=False)
class RLM(Model):
    """The relevance language model. Eq. 1-2; word_smoothing is the paper's alpha."""

    features: Features
    word_smoothing: float = 0.1
    thresholds = "fixed"

    def __post_init__(self) -> None:
        super().__init__(self.features)

    def _scores(self, photos: Indices) -> Floats:
        labels = self.labels.astype(np.float32)
        own_words = _shares(labels)
        all_words = _shares(labels.sum(axis=0))
        word_given_photo = (1 - self.word_smoothing) * own_words + self.word_smoothing * all_words
        return posterior(self.features.log_likelihood(photos, self.photos)) @ word_given_photo


@dataclass(eq=False)
class CLM(Model):
    """The coherent language model. Eq. 3-6; prior_strength is the paper's delta. EM starts as in CLMFL."""

    features: Features
    prior_strength: float = 0.1
    steps: int = 1
    thresholds = "fixed"

    def __post_init__(self) -> None:
        super().__init__(self.features)

    def _scores(self, photos: Indices) -> Floats:
        labels = self.labels.astype(np.float32)
        image_term = self.features.log_likelihood(photos, self.photos)
        prior = self.prior_strength * _shares(labels.sum(axis=0))
        probabilities = _shares(prior + posterior(image_term) @ labels)
        for _ in range(self.steps):
            # Eq. 5, without the prior's factor, which is the same for every labelled photo; then Eq. 6.
            word_term = np.log(np.maximum(probabilities, _TINY)) @ labels.T
            probabilities = _shares(prior + posterior(image_term + word_term) @ labels)
        return probabilities


@dataclass(eq=False)
class CLMFL(Model):
    """The coherent language model with flexible length. Its prior_strength is the paper's tau.

    The paper gives EM neither a start nor a count: we make a first pass with no word term, then take `steps` steps.
    """

    features: Features
    prior_strength: float = 0.03
    steps: int = 2
    thresholds = "half"

    def __post_init__(self) -> None:
        super().__init__(self.features)

    def confidence(self, photos: Indices) -> Floats:
        """Section 3.3: the mean of the probabilities above 0.5, or 0 if there is none, (n_photos,).

        It comes from the first pass, because later steps make the model sure of nearly every photo, right or wrong.
        """

        def block(rows: Indices) -> Floats:
            probabilities = self._probabilities(rows, steps=0)
            chosen = probabilities > 0.5
            return (probabilities * chosen).sum(axis=1) / np.maximum(chosen.sum(axis=1), 1)

        return in_blocks(block, photos, max(self.labels.shape))

    def _scores(self, photos: Indices) -> Floats:
        return self._probabilities(photos, self.steps)

    def _probabilities(self, photos: Indices, steps: int) -> Floats:
        labels = self.labels.astype(np.float32)
        if not len(labels):
            return np.zeros((len(photos), labels.shape[1]), np.float32)
        image_term = self.features.log_likelihood(photos, self.photos)
        prior = self.prior_strength * labels.mean(axis=0)

        def maximise(log_weights: Floats) -> Floats:
            """Eq. 6'."""
            return (prior + posterior(log_weights) @ labels) / (self.prior_strength + 1)

        probabilities = maximise(image_term)
        for _ in range(steps):
            # Eq. 5'. The factors that are the same for every labelled photo cancel, which leaves the log odds.
            clipped = np.clip(probabilities, _TINY, 1 - _TINY)
            probabilities = maximise(image_term + (np.log(clipped) - np.log1p(-clipped)) @ labels.T)
        return probabilities
