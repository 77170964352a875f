"""Count the keys that labelling takes on the Label page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.models.base import Model
from annotator.models.thresholds import confident, top
from annotator.selection.costs import SUGGESTIONS

TRUSTED_SHARE = 0.7
RECENT_LABELS = 20
MIN_GUESSES = 5
_COMPLETIONS = 8


def are_trusted(outcomes: Iterable[tuple[int, int]]) -> bool:
    """Whether confident suggestions have lately been right often enough to come ticked.

    `outcomes` has, newest first, for each label with such suggestions: how many, and how many of them were right.
    """
    recent = list(islice(outcomes, RECENT_LABELS))
    guesses = sum(count for count, _ in recent)
    return guesses >= MIN_GUESSES and sum(right for _, right in recent) >= TRUSTED_SHARE * guesses


def typing_costs(keywords: Sequence[str], counts: Indices) -> Floats:
    """For each keyword the fewest keys: all its letters, or some and Tab down the commonest completions; then Enter."""
    costs = np.zeros(len(keywords))
    above = Counter[str]()
    for column in np.argsort(-counts, kind="stable"):
        name = keywords[column].lower()
        starts = [name[:length] for length in range(1, len(name))]
        above.update([*starts, name])
        completed = [len(start) + above[start] for start in starts if above[start] <= _COMPLETIONS]
        costs[column] = 1 + min([len(name), *completed])
    return costs


def keystrokes(model: Model, scores: Floats, truth: Bools, costs: Floats) -> dict[str, float]:
    """Per photo, the saving Enter included: with the suggestions as first shown, and with completion alone."""
    shown = top(np.where(model.known_keywords(), scores, -np.inf), SUGGESTIONS)
    ticked = shown & confident(model, scores)
    if (ticked & truth).sum() < TRUSTED_SHARE * ticked.sum():
        ticked[:] = False  # the page ticks nothing in advance while too many ticks would be wrong
    toggles = (shown & (ticked != truth)).sum(axis=1)
    return {
        "keystrokes": float(np.mean(1 + toggles + (truth & ~shown) @ costs)),
        "keystrokes_typing": float(np.mean(1 + truth @ costs)),
    }
