"""What the model suggests while labelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.evaluation.keystrokes import are_trusted
from annotator.models.coherence import given_ticks
from annotator.models.thresholds import confident
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Ledger
from annotator.selection.costs import SUGGESTIONS
from annotator.workflow.learning.learner import Learner

_NUMBER_KEYS = 9
_FEWEST_RANKED = 4


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    confident: bool
    probability: float | None


def keyed_members(ledger: Ledger) -> list[str]:
    """The members of groups that have a number key of their own, in the order of the keys."""
    return [member for group in ledger.groups for member in group.members][:_NUMBER_KEYS]


@dataclass(frozen=True)
class Scored:
    """A model's scores for some photos. They can be ranked under a later ledger, while the model learns that."""

    keywords: list[str]
    is_honest: Bools
    """Which keywords' scores are probabilities."""
    places: dict[int, int]
    """Each photo's row in the arrays below, which are (n_photos, n_keywords)."""
    scores: Floats
    is_confident: Bools
    is_stand_in: bool = False
    """Whether they are not from the project's model, so that none is ticked in advance."""
    _rankings: dict[int, Indices] = field(default_factory=dict, init=False, repr=False)

    def suggestions(self, ledger: Ledger, photo: int, more: int = 0) -> list[Suggestion]:
        """A photo's likeliest keywords, best first. The `keyed_members` come first, however likely they are."""
        scores = self.scores[self.places[photo]]
        is_confident = self.is_confident[self.places[photo]]
        denied = {keyword for keyword, is_yes in ledger.partial.get(photo, {}).items() if not is_yes}
        keyed = [keyword for keyword in keyed_members(ledger) if keyword in self.keywords]

        def columns() -> Iterator[int]:
            yield from map(self.keywords.index, keyed)
            for column in self._ranking(photo):
                keyword = self.keywords[column]
                if keyword in ledger.counts and keyword not in keyed and keyword not in denied:
                    yield column

        def suggestion(column: int) -> Suggestion:
            keyword = self.keywords[column]
            probability = float(scores[column]) if self.is_honest[column] else None
            return Suggestion(keyword, bool(is_confident[column]) and keyword not in denied, probability)

        length = max(SUGGESTIONS, len(keyed) + _FEWEST_RANKED) + more
        return list(map(suggestion, islice(columns(), length)))

    def _ranking(self, photo: int) -> Indices:
        """A photo's columns from the best down. A tab asks for them several times a second."""
        if photo not in self._rankings:
            self._rankings[photo] = np.argsort(-self.scores[self.places[photo]], kind="stable")
        return self._rankings[photo]


def scored(learner: Learner, ledger: Ledger, photos: Sequence[int], ticked: Sequence[str] = ()) -> Scored:
    """The scores of those of the photos that are indexed, given that they have the keywords `ticked`."""
    rows = learner.collection.rows(dict.fromkeys(photos))
    places = {photo: at for at, photo in enumerate(learner.collection.photos(rows))}
    with learner.following(ledger) as model:
        scores = model.fair_scores(rows)
        is_confident = confident(model, scores)
        for at, row in enumerate(rows):
            scores[at] = given_ticks(model, row, scores[at], learner.columns(ticked))
        return Scored(learner.keywords, model.known_keywords() & model.calibrated, places, scores, is_confident)


def suggestions(
    learner: Learner, ledger: Ledger, photos: Sequence[int], ticked: Sequence[str] = ()
) -> list[list[Suggestion]]:
    """The suggestions for each indexed photo. Ticked keywords keep their places, so they lengthen the lists."""
    scores = scored(learner, ledger, photos, ticked)
    return [scores.suggestions(ledger, photo, len(ticked)) for photo in photos if photo in scores.places]


def guesses_are_trusted(ledger: Ledger) -> bool:
    """Whether the confident suggestions, ticked or not, have lately been right often enough to tick in advance."""
    labels = ledger.entries.having("guessed").where("kind", EntryKind.COMPLETE)
    guessing = (entry for entry in reversed(labels) if entry.guessed)
    return are_trusted((len(entry.guessed), len(entry.guessed & ledger.keywords_of(entry.photo))) for entry in guessing)
