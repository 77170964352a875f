"""Which work mends most for its time: a round that teaches, a round of doubts, or a page of one keyword."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from annotator.arrays import Bools, Floats, Indices, at_most, fixed_rng
from annotator.features.vectors import Features
from annotator.models.guesses import Guesses
from annotator.models.one_of import Columns
from annotator.models.probabilities import Probabilities, Survey
from annotator.selection.costs import TILE_SECONDS, Pace, expected_label_seconds, page_seconds

MOST_TILES = 24
LEARNING = 0.07
EARLY_LABELS = 300
"""The errors fall as labels ** -LEARNING in the end, and twice as fast at this many labels."""
DOUBTS_TEACH = 0.5
"""What a photo that was picked for its errors teaches, as a share of what one picked to teach does."""
RARE_SHARE = 0.5
"""How much the mean of the keywords' own F1 counts, beside the F1 of all pairs."""
_COVER_SAMPLE = 500
_NEIGHBOURHOOD = 0.02


class Remedy(StrEnum):
    TEACH = "teach"
    """A round from the project's strategy."""
    DOUBTS = "doubts"
    """A round of the photos with the most to mend."""
    PAGE = "page"
    """One keyword's most doubtful photos."""


@dataclass(frozen=True)
class Option:
    """A round or a page, with what it is expected to bring and to take."""

    work: Remedy
    worth: float
    seconds: float
    keyword: int | None = None
    """A page's column."""

    @property
    def rate(self) -> float:
        return self.worth / self.seconds


class Mending:
    """What answering the open pairs of a survey is worth. An error counts for more in a rare keyword."""

    def __init__(self, survey: Survey, guesses: Guesses, pace: Pace) -> None:
        self._guesses = guesses
        self._survey = survey
        self._pace = pace
        self._groups = survey.model.groups
        sample = survey.sample
        totals = survey.model.answers.yeses.sum(axis=0) + survey.scale * (sample.values * sample.is_open).sum(axis=0)
        rarity = totals.mean() / (totals + 1) if len(totals) else totals
        self._weights = (1 - RARE_SHARE + RARE_SHARE * rarity).astype(np.float32)

    def options(self, offerable: Indices, askable: Indices, round_size: int) -> list[Option]:
        """The best page among the photos that are `askable`, and both rounds if any photo is `offerable`."""
        sample = self._survey.sample
        worths = self.worths(sample)
        options = self._rounds(worths, np.isin(sample.photos, offerable), round_size)
        tiles = _by_page(worths, sample, self._groups)[np.isin(sample.photos, askable)]
        if tiles.any():
            best = -np.sort(np.partition(-tiles, min(MOST_TILES, len(tiles)) - 1, axis=0)[:MOST_TILES], axis=0)
            sizes = _page_sizes(best)
            totals = best.cumsum(axis=0)[sizes - 1, np.arange(len(sizes))]
            seconds = self._pace.pages * page_seconds(sizes)
            keyword = int(np.argmax(totals / seconds))
            options.append(Option(Remedy.PAGE, float(totals[keyword]), float(seconds[keyword]), keyword))
        return options

    def page(self, pairs: Probabilities, keyword: int) -> Indices:
        """Those of some photos that make a keyword's page. It ends where more tiles would not be worth their time."""
        tiles = _by_page(self.worths(pairs), pairs, self._groups)[:, keyword]
        order = np.argsort(-tiles, kind="stable")[:MOST_TILES]
        return pairs.photos[order[: _page_sizes(tiles[order, None])[0]]]

    def doubts(self, offerable: Indices, count: int) -> Indices:
        """The photos whose labels are worth most for their time."""
        sample = self._survey.sample
        rates = self.worths(sample).sum(axis=1) / expected_label_seconds(sample.values)
        ranked = sample.photos[np.argsort(-rates, kind="stable")]
        return ranked[np.isin(ranked, offerable)][:count]

    def worths(self, pairs: Probabilities) -> Floats:
        """What answering each pair is worth: its weighed chance of being an error, (n_photos, n_keywords)."""
        return self._guesses.errors(pairs) * self._weights

    def seconds_to_mend(self, share: float) -> float:
        """Roughly the time that removes this share of the errors: by labels or by pages, worst first.

        It does not count what the model learns on the way.
        """
        sample = self._survey.sample
        errors = self._guesses.errors(sample)
        wanted = share * errors.sum(dtype=float)
        tiles = _by_page(errors, sample, self._groups)
        tiles = tiles[tiles > 0]
        tile_seconds = np.full(len(tiles), self._pace.pages * page_seconds(MOST_TILES) / MOST_TILES)
        label_seconds = self._pace.labels * expected_label_seconds(sample.values)
        by_pages = _greedy_seconds(wanted, tiles, tile_seconds)
        return self._survey.scale * min(by_pages, _greedy_seconds(wanted, errors.sum(axis=1), label_seconds))

    def _rounds(self, worths: Floats, is_offerable: Bools, round_size: int) -> list[Option]:
        if not is_offerable.any():
            return []
        survey = self._survey
        size = min(round_size, int(is_offerable.sum()))
        by_photo = worths[is_offerable].sum(axis=1)
        seconds = self._pace.labels * expected_label_seconds(survey.sample.values[is_offerable])
        labels = len(survey.model.photos) + round_size
        taught = size * LEARNING * (1 + EARLY_LABELS / labels) * survey.scale * float(worths.sum()) / labels
        doubtful = np.argsort(-by_photo / seconds)[:size]
        return [
            Option(Remedy.TEACH, size * float(by_photo.mean()) + taught, size * float(seconds.mean())),
            Option(
                Remedy.DOUBTS, float(by_photo[doubtful].sum()) + DOUBTS_TEACH * taught, float(seconds[doubtful].sum())
            ),
        ]


def asked_on_pages(pairs: Probabilities, groups: Sequence[Columns]) -> Bools:
    """On which keywords' pages each photo has a tile, (n_photos, n_keywords). A group has one, on its likeliest's."""
    return _by_page(pairs.is_open.astype(np.float32), pairs, groups) > 0


def uncovered_share(features: Features, unlabelled: Indices, labelled: Indices) -> float:
    """The share of unlabelled photos that are far less like any labelled photo than like their own neighbours."""
    sample = at_most(_COVER_SAMPLE, unlabelled, fixed_rng())
    if len(sample) * _NEIGHBOURHOOD < 2 or not len(labelled):
        return 0.0
    neighbours = np.quantile(features.cosines(sample, sample), 1 - _NEIGHBOURHOOD, axis=1)
    nearest_label = features.cosines(sample, at_most(4 * _COVER_SAMPLE, labelled, fixed_rng())).max(axis=1)
    return float(np.mean(nearest_label < neighbours / 2))


def _by_page(worths: Floats, pairs: Probabilities, groups: Sequence[Columns]) -> Floats:
    """The worth of each photo's tile on each keyword's page. One tile answers a whole group."""
    tiles = worths.copy()
    for columns in groups:
        likeliest = np.where(pairs.is_open[:, columns], pairs.values[:, columns], -1).argmax(axis=1)
        tiles[:, columns] = worths[:, columns].sum(axis=1, keepdims=True) * np.eye(len(columns))[likeliest]
    return tiles


def _page_sizes(tiles: Floats) -> Indices:
    """From each keyword's best tiles (n_tiles, n_keywords), how many are worth half its best rate or more."""
    rates = tiles.cumsum(axis=0) / page_seconds(np.arange(1, len(tiles) + 1))[:, None]
    return np.count_nonzero(tiles / TILE_SECONDS >= rates.max(axis=0) / 2, axis=0)


def _greedy_seconds(wanted: float, errors: Floats, seconds: Floats) -> float:
    """The time for the best tasks (n_tasks,) that remove `wanted` errors; infinite if all together do not."""
    order = np.argsort(-errors / seconds)
    is_enough = errors[order].cumsum(dtype=float) >= wanted
    return float(seconds[order].cumsum(dtype=float)[is_enough].min(initial=np.inf))
