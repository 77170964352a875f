"""What a strategy may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from annotator.arrays import Floats, Indices, indices
from annotator.models.language import CLMFL


@dataclass(frozen=True)
class Pool:
    """Photos are rows of `model.features`. No keyword of a candidate or a target is in here."""

    model: CLMFL
    """Fitted on the labels so far: see its `photos`, `labels`, `features`, `scores` and `confidence`."""
    candidates: Indices
    """The unlabelled photos to choose from."""
    targets: Indices
    """The photos whose keywords we want right: the paper's test images."""
    pending: Indices = field(default_factory=indices)
    """Picked already, and still waiting for a label."""
    guess: Callable[[Indices], Floats] | None = None
    """Gives `probabilities`, where they are not CLMFL's."""

    def probabilities(self, photos: Indices) -> Floats:
        """What the model that makes the guesses says of some photos, (n_photos, n_keywords)."""
        return np.clip((self.guess or self.model.scores)(photos), 0, 1)


Strategy = Callable[[Pool, int, np.random.Generator], Indices]
