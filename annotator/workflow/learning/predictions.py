"""What the model suggests while labelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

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


def suggestions(
    learner: Learner, ledger: Ledger, photos: Sequence[int], ticked: Sequence[str] = ()
) -> list[list[Suggestion]]:
    """The likeliest keywords of each photo, best first, given that it has those `ticked`.

    With ticks, the lists are that much longer, since ticked keywords keep their places. The `keyed_members` come first,
    however likely they are.
    """
    rows = learner.collection.rows(photos)
    with learner.following(ledger) as model:
        keywords = learner.keywords
        is_honest = model.known_keywords() & model.calibrated
        scores = model.fair_scores(rows)
        is_confident = confident(model, scores)
        for at, row in enumerate(rows):
            scores[at] = given_ticks(model, row, scores[at], learner.columns(ticked))

    keyed = [keyword for keyword in keyed_members(ledger) if keyword in keywords]
    length = max(SUGGESTIONS, len(keyed) + _FEWEST_RANKED) + len(ticked)

    def suggestion(at: int, column: int) -> Suggestion:
        probability = float(scores[at, column]) if is_honest[column] else None
        is_denied = ledger.partial.get(photos[at], {}).get(keywords[column]) is False
        return Suggestion(keywords[column], bool(is_confident[at, column]) and not is_denied, probability)

    def ranked(at: int) -> Iterator[Suggestion]:
        for keyword in keyed:
            yield suggestion(at, keywords.index(keyword))
        partial_answers = ledger.partial.get(photos[at], {})
        for column in np.argsort(-scores[at], kind="stable"):
            keyword = keywords[column]
            if keyword in ledger.counts and keyword not in keyed and partial_answers.get(keyword) is not False:
                yield suggestion(at, column)

    return [list(islice(ranked(at), length)) for at in range(len(rows))]


def guesses_are_trusted(ledger: Ledger) -> bool:
    """Whether the confident suggestions, ticked or not, have lately been right often enough to tick in advance."""
    labels = ledger.entries.having("guessed").where("kind", EntryKind.COMPLETE)
    guessing = (entry for entry in reversed(labels) if entry.guessed)
    return are_trusted((len(entry.guessed), len(entry.guessed & ledger.keywords_of(entry.photo))) for entry in guessing)
