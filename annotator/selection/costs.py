"""How long work takes. The seconds are assumptions; a person's own pace scales them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.models.thresholds import SURE, top

SUGGESTIONS = 9
LOOK_SECONDS = 3.0
"""For a label or a page, before anything is changed."""
TICK_SECONDS = 1.5
"""To remove a pre-ticked keyword, or add an offered one."""
TYPING_SECONDS = 3.0
TILE_SECONDS = 1.0


@dataclass(frozen=True)
class Pace:
    """A person's time for each kind of work, as a multiple of the assumed time."""

    labels: float = 1.0
    pages: float = 1.0


def label_seconds(truth: Floats | Bools, offered: Bools, ticked: Bools) -> Floats:
    """The time for each photo's label. All are (n_photos, n_keywords); `truth` may hold probabilities."""
    has = truth.astype(np.float32)
    ticks = np.where(ticked, 1 - has, has * offered).sum(axis=1)
    typed = (has * ~(offered | ticked)).sum(axis=1)
    return LOOK_SECONDS + TICK_SECONDS * ticks + TYPING_SECONDS * typed


def expected_label_seconds(chances: Floats) -> Floats:
    """The time that each photo's label is expected to take, from its probabilities (n_photos, n_keywords)."""
    return label_seconds(chances, top(chances, SUGGESTIONS), chances >= SURE)


def page_seconds(tiles: int | Indices) -> Any:
    return LOOK_SECONDS + TILE_SECONDS * tiles
