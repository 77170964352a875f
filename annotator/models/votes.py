"""Find the keywords that follow time, each with the vote of the neighbours that suits it."""

from collections.abc import Mapping

import numpy as np

from annotator.arrays import Bools, Floats, Indices, fixed_rng, indices
from annotator.models.corrections import Answers
from annotator.models.neighbours import Neighbours, Timeline, Trials, surroundings_of, validated


class Votes:
    """The answers about a collection's dated photos, for every keyword."""

    def __init__(self, taken: Floats, photos: Indices, labels: Bools, answers: Answers) -> None:
        self._taken = taken
        self._photos = photos
        self._labels = labels
        self._answers = answers
        self._labelled = Timeline(taken, photos, labels)

    def validated(self, rows: Indices, chances: Floats, swept: Mapping[int, Trials]) -> dict[int, Neighbours]:
        """The votes that predict held-out answers better than the `chances` (n_rows, n_keywords) of some labels do."""
        photos = self._photos[rows]
        labels = self._labels[rows]
        shared = surroundings_of(self._labelled, photos) if len(self._labelled.answers) else None
        found = {}
        for column in range(labels.shape[1]):
            trials = Trials(photos, labels[:, column], chances[:, column])
            if column in swept:
                trials = Trials(*(np.concatenate(pair) for pair in zip(trials, swept[column], strict=True)))
            if neighbours := validated(
                self._timeline(column), trials, fixed_rng(), None if column in swept else shared
            ):
                found[column] = neighbours
        return found

    def restored(self, table: Floats) -> dict[int, Neighbours]:
        """The votes that `as_table` was given."""
        return {int(column): Neighbours(self._timeline(int(column)), *constants) for column, *constants in table}

    def _timeline(self, column: int) -> Timeline:
        if column not in self._answers:
            return self._labelled.of_keyword(column)
        partial = self._answers[column]
        answers = np.append(self._labels[:, column], np.fromiter(partial.values(), bool))
        return Timeline(self._taken, np.append(self._photos, indices(partial)), answers)


def as_table(votes: Mapping[int, Neighbours]) -> Floats:
    """A row for each vote: its keyword's column, and its constants."""
    return np.array([(column, vote.reach, vote.strength, vote.boost) for column, vote in votes.items()], float)
