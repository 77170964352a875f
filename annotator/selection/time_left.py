"""Roughly how long it takes to remove a share of the expected errors."""

import numpy as np

from annotator.arrays import Floats
from annotator.selection.costs import Pace, expected_label_seconds, page_seconds
from annotator.selection.doubts import expected_errors
from annotator.selection.next_step import MOST_TILES, Situation


def seconds_to_remove(share: float, situation: Situation, pace: Pace) -> float:
    """By labels alone or by pages alone, whichever is quicker, taking the worst doubts first.

    It counts neither what the model learns on the way nor the keywords that nobody has named yet.
    """
    errors = expected_errors(situation.chances)
    wanted = share * errors.sum(dtype=float)
    pairs = errors[errors > 0]
    tile_seconds = np.full(len(pairs), pace.pages * page_seconds(MOST_TILES) / MOST_TILES)
    label_seconds = pace.labels * expected_label_seconds(situation.chances[situation.is_offerable])
    by_pages = _greedy_seconds(wanted, pairs, tile_seconds)
    by_labels = _greedy_seconds(wanted, errors[situation.is_offerable].sum(axis=1), label_seconds)
    return situation.scale * min(by_pages, by_labels)


def _greedy_seconds(wanted: float, errors: Floats, seconds: Floats) -> float:
    """The time for the best tasks (n_tasks,) that remove `wanted` errors; infinite if all together do not."""
    order = np.argsort(-errors / seconds)
    is_enough = errors[order].cumsum(dtype=float) >= wanted
    return float(seconds[order].cumsum(dtype=float)[is_enough].min(initial=np.inf))
