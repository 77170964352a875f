"""What the model suggests while labelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.errors import AnnotatorError
from annotator.evaluation.keystrokes import are_trusted
from annotator.models.coherence import given_ticks
from annotator.models.thresholds import confident
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Ledger
from annotator.selection.costs import SUGGESTIONS
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.derived import NO_REST
from annotator.workflow.learning.learned import Learned, suggesting
from annotator.workflow.learning.snapshot import Snapshot

_NUMBER_KEYS = 9
_FEWEST_RANKED = 4


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    confident: bool
    probability: float | None


def keyed_members(ledger: Ledger) -> list[str]:
    """The members of groups that have a number key of their own, in the order of the keys.

    Where they would take every key, some are left for the keywords outside the first group.
    """
    members = [member for group in ledger.groups for member in group.members]
    if len(members) < _NUMBER_KEYS:
        return members
    others = len(ledger.counts) - len(next(iter(ledger.groups)).members)
    return members[: _NUMBER_KEYS - min(others, _FEWEST_RANKED)]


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

    def suggestions(self, ledger: Ledger, photo: int, more: int = 0) -> list[Suggestion]:
        """A photo's likeliest keywords, best first. The `keyed_members` come first, however likely they are."""
        scores = self.scores[self.places[photo]]
        is_confident = self.is_confident[self.places[photo]]
        denied = {keyword for keyword, is_yes in ledger.partial.get(photo, {}).items() if not is_yes}
        keyed = [keyword for keyword in keyed_members(ledger) if keyword in self.keywords]

        def columns() -> Iterator[int]:
            yield from map(self.keywords.index, keyed)
            for column in np.argsort(-scores, kind="stable"):
                keyword = self.keywords[column]
                if keyword in ledger.counts and keyword not in keyed and keyword not in denied:
                    yield column

        def suggestion(column: int) -> Suggestion:
            keyword = self.keywords[column]
            probability = float(scores[column]) if self.is_honest[column] else None
            return Suggestion(keyword, bool(is_confident[column]) and keyword not in denied, probability)

        length = max(SUGGESTIONS, len(keyed) + _FEWEST_RANKED) + more
        return list(map(suggestion, islice(columns(), length)))


def scored(learned: Learned, collection: Collection, photos: Sequence[int], ticked: Sequence[str] = ()) -> Scored:
    """The scores of those of the photos that are indexed, given that they have the keywords `ticked`."""
    model = learned.model
    rows = collection.rows(dict.fromkeys(photos))
    places = {photo: at for at, photo in enumerate(collection.photos(rows))}
    columns = [learned.keywords.index(keyword) for keyword in ticked if keyword in learned.keywords]
    scores = model.fair_scores(rows)
    is_confident = confident(model, scores)
    for at, row in enumerate(rows):
        scores[at] = given_ticks(model, row, scores[at], columns)
    return Scored(learned.keywords, model.known_keywords() & model.calibrated, places, scores, is_confident)


def suggestions(snapshot: Snapshot, photos: Sequence[int], ticked: Sequence[str] = ()) -> list[list[Suggestion]]:
    """The suggestions for each indexed photo. Ticked keywords keep their places, so they lengthen the lists."""
    scores = scored(suggester(snapshot)[0], snapshot.collection, photos, ticked)
    return [scores.suggestions(snapshot.ledger, photo, len(ticked)) for photo in photos if photo in scores.places]


def suggester(snapshot: Snapshot) -> tuple[Learned, bool]:
    """The model to suggest with, and whether it has learned every answer. A large collection's learns meanwhile."""
    if not (snapshot.collection.is_large and suggesting.stale(snapshot)):
        return suggesting(snapshot), True
    latest = suggesting.latest(snapshot, burst=NO_REST)
    if latest.error or not latest.result:
        snapshot.jobs.forget_failures(JobKind.LEARNING)
        raise AnnotatorError(f"{JobKind.LEARNING.value} failed. {latest.error}")
    return latest.result, latest.is_current


def guesses_are_trusted(ledger: Ledger) -> bool:
    """Whether the confident suggestions, ticked or not, have lately been right often enough to tick in advance."""
    labels = ledger.entries.having("guessed").where("kind", EntryKind.COMPLETE)
    guessing = (entry for entry in reversed(labels) if entry.guessed)
    return are_trusted((len(entry.guessed), len(entry.guessed & ledger.keywords_of(entry.photo))) for entry in guessing)
