"""The detectors as fitted to one collection, and how a fit takes in a few more answers without being done again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import xxhash
from numpy.typing import NDArray
from scipy.special import expit

from annotator.arrays import Arrays, Floats, Indices, indices, side_by_side
from annotator.features.vectors import Features
from annotator.models.answers import UNKNOWN, YES, Answers, States
from annotator.models.fitted import Appearance, FittedDetectors
from annotator.models.names import name_scores, with_further_names
from annotator.models.neighbours import Vote
from annotator.models.ridge import Runs, add_photos, kernel_of

_MANY_PHOTOS = 50
_FEWEST_AT_ONCE = 150


@dataclass(frozen=True)
class Support:
    """The photos that the ridge rests on. The tables are (n_photos, n_keywords)."""

    photos: Indices
    states: States
    held_out: Floats
    """The residual of each answered pair, without its own answer."""

    def places_of(self, photos: Indices) -> tuple[Indices, Indices]:
        """The places of those of the photos that are in the support: among the photos, and in the tables."""
        inside = np.flatnonzero(np.isin(photos, self.photos))
        order = np.argsort(self.photos)
        return inside, order[np.searchsorted(self.photos, photos[inside], sorter=order)]


@dataclass(frozen=True)
class Fit:
    """The fitted detectors, and what only holds for the photos of their collection."""

    detectors: FittedDetectors
    support: Support
    votes: list[Vote]
    recent: tuple[Appearance, Support] | None = None
    """The part of the ridge for the photos that were answered after its `Base`."""
    is_rough: bool = False
    """Whether a whole fit would be clearly better: there are new keywords, altered answers or many new ones."""
    is_misled: bool = False
    """Whether it still rests on answers that have been altered or taken back."""

    @property
    def parts(self) -> list[tuple[Appearance, Support]]:
        whole = (self.detectors.appearance, self.support)
        return [whole, self.recent] if self.recent else [whole]

    def residuals(self, features: Features, photos: Indices) -> Floats:
        """What the ridge says of some photos, (n_photos, n_keywords). A pair's own answer has no say."""
        shape = (len(photos), self.support.states.shape[1])
        is_held_out = np.zeros(shape, bool)
        held_out = np.zeros(shape, np.float32)
        for _, support in reversed(self.parts):  # a pair that both have is held out by the whole fit
            inside, places = support.places_of(photos)
            is_answered = support.states[places] != UNKNOWN
            is_held_out[inside] |= is_answered
            held_out[inside] = np.where(is_answered, support.held_out[places], held_out[inside])
        needed = np.flatnonzero(~is_held_out.all(axis=1))

        def predict(rows: Indices) -> None:
            vectors = features.rows(photos[rows])
            predicted = sum(ridge.residuals(vectors) for ridge, _ in self.parts)
            held_out[rows] = np.where(is_held_out[rows], held_out[rows], predicted)

        list(side_by_side(predict, needed, max(_FEWEST_AT_ONCE, -(-len(needed) // 2))))
        return held_out


@dataclass(frozen=True)
class Base:
    """A whole fit, with what it takes to add answers to it.

    Only the ridge learns those. The names, the calibrator and the votes wait for the next whole fit.
    """

    fit: Fit
    runs: Runs
    scales: Floats
    """Each encoder's share of the kernel, for each column of the vectors."""
    names: list[str]
    answered: Indices
    marks: NDArray[np.uint64]
    """The photos that had answers, and a number that stands for those of each."""

    def changed(self, answers: Answers, names: Sequence[str]) -> Indices:
        """The photos whose answers are other than at the fit. A new keyword changes none by itself."""
        _, now, then = np.intersect1d(answers.photos, self.answered, assume_unique=True, return_indices=True)
        same = self.answered[then][marks_of(answers, names)[now] == self.marks[then]]
        return np.setdiff1d(np.union1d(answers.photos, self.answered), same, assume_unique=True)

    def followed(self, features: Features, answers: Answers, names: Sequence[str]) -> Fit:
        """The fit with the answers since. `names` must hold all of its own, with the same groups.

        An answer that the fit has and that was taken back goes on teaching.
        """
        fit, lengths = self._with_columns(features, names)
        appearance = fit.detectors.appearance
        photos = self.changed(answers, names)
        states = answers.states(photos)
        inside, places = fit.support.places_of(photos)
        is_new = states != UNKNOWN
        is_new[inside] &= states[inside] != fit.support.states[places]

        vectors = features.rows(photos)
        to_support = kernel_of(vectors @ appearance.support.T)
        predicted = to_support @ appearance.weights
        errors = (states >= YES) - appearance.means - predicted
        if features.text and fit.detectors.names:
            errors -= appearance.trust * expit(name_scores(features.text, fit.detectors.names)(photos))
        scaled = vectors * self.scales
        weights = appearance.weights.copy(order="F")
        runs = Runs(self.runs.factor, lengths)
        to_run = to_support[:, : len(runs.factor)]
        own_weights = add_photos(runs, weights, to_run, kernel_of(vectors @ scaled.T), errors, is_new)

        earlier = fit.support.states[places]
        is_misled = bool(((earlier != UNKNOWN) & (states[inside] != earlier)).any())
        return replace(
            fit,
            detectors=replace(fit.detectors, appearance=replace(appearance, weights=weights)),
            recent=(replace(appearance, support=scaled, weights=own_weights), Support(photos, states, predicted)),
            is_rough=is_misled or len(photos) >= _MANY_PHOTOS or len(names) > len(self.names),
            is_misled=is_misled,
        )

    def arrays(self) -> Arrays:
        fit = self.fit
        own = {name: np.asarray(getattr(self, name)) for name in ("scales", "answered", "marks")}
        lists = {"names": np.array(self.names, str), "votes": np.array(fit.votes)}
        return fit.detectors.arrays() | vars(fit.support) | self.runs._asdict() | own | lists

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        """The base with these `arrays`."""
        votes = [Vote(int(keyword), reach, strength) for keyword, reach, strength in arrays["votes"]]
        fit = Fit(FittedDetectors.of(arrays), Support(arrays["photos"], arrays["states"], arrays["held_out"]), votes)
        runs = Runs(arrays["factor"], arrays["lengths"])
        return cls(fit, runs, arrays["scales"], arrays["names"].tolist(), arrays["answered"], arrays["marks"])

    def _with_columns(self, features: Features, names: Sequence[str]) -> tuple[Fit, Indices]:
        """The fit and the lengths of its runs for these keywords. A new one starts as one that nobody has answered."""
        if list(names) == self.names:
            return self.fit, self.runs.lengths
        column_of = {name: column for column, name in enumerate(names)}
        columns = indices(column_of[name] for name in self.names)

        def widened(table: NDArray[Any], filling: float = 0) -> NDArray[Any]:
            wide = np.full((*table.shape[:-1], len(names)), filling, table.dtype)
            wide[..., columns] = table
            return wide

        old = self.fit.detectors
        support = self.fit.support
        offsets = old.calibrator.offsets
        detectors = FittedDetectors(
            old.centre,
            with_further_names(features.text, names, old.names, columns) if features.text and old.names else None,
            replace(old.appearance, weights=widened(old.appearance.weights), means=widened(old.appearance.means)),
            replace(old.calibrator, offsets=widened(offsets, offsets.min())),
        )
        votes = [vote._replace(keyword=int(columns[vote.keyword])) for vote in self.fit.votes]
        fit = Fit(detectors, Support(support.photos, widened(support.states), widened(support.held_out)), votes)
        return fit, widened(self.runs.lengths)


def marks_of(answers: Answers, names: Sequence[str]) -> NDArray[np.uint64]:
    """A number for each photo's answers, whichever columns they are in: sums of 64-bit hashes do not meet by chance."""
    of_given, of_silence = (
        np.array([xxhash.xxh3_64_intdigest(name.encode(), seed) for name in names], np.uint64) for seed in (0, 1)
    )
    silences = answers.silences.astype(np.uint64) @ of_silence
    marks: NDArray[np.uint64] = answers.given.astype(np.uint64) @ of_given + silences[answers.silence]
    return marks
