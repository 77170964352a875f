"""What the model says: suggestions while labelling, and guesses for the photos that nobody labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from annotator.errors import AnnotatorError
from annotator.evaluation.keystrokes import are_trusted
from annotator.models.coherence import given_ticks
from annotator.models.one_of import at_most_one
from annotator.models.thresholds import confident
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Ledger
from annotator.selection.costs import SUGGESTIONS
from annotator.workflow.learning.learner import Learner
from annotator.workflow.learning.snapshot import Snapshot

Automatic = dict[int, dict[str, float | None]]
"""By photo, its guesses from the best down, with their probabilities if the model has honest ones."""

_BLOCK = 2000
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
    guessing = (entry for entry in reversed(ledger.entries) if entry.guessed and entry.kind == EntryKind.COMPLETE)
    return are_trusted((len(entry.guessed), len(entry.guessed & ledger.keywords_of(entry.photo))) for entry in guessing)


def automatic_keywords(
    snapshot: Snapshot, min_probability: float | None = None, photos: Sequence[int] | None = None
) -> Automatic:
    """The guesses for the photos without a label, by default all. With no `min_probability`, by the model's rule."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    learner = snapshot.learner()
    if min_probability is not None and not learner.calibrated:
        raise AnnotatorError(
            f"The scores of {learner.name} are not probabilities. The project's owner can choose the model detectors."
        )
    asked = collection.present if photos is None else collection.rows(photos)
    rows = np.setdiff1d(asked, collection.rows(ledger.labels))
    guessable = ledger.counts.keys() - snapshot.never_guessed()
    guesses = {}
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        with learner.following(ledger) as model:
            keywords = learner.keywords
            scores = model.scores(block)
            chosen = learner.rule()(scores) if min_probability is None else scores >= max(min_probability, 1e-9)
            chosen = at_most_one(chosen, scores, model.groups)
        for photo, own_scores, is_chosen in zip(collection.photos(block), scores, chosen, strict=True):
            scored = [(float(own_scores[column]), keywords[column]) for column in np.flatnonzero(is_chosen)]
            guesses[photo] = {
                name: round(score, 4) if learner.calibrated else None
                for score, name in sorted(scored, reverse=True)
                if name in guessable and ledger.answer(photo, name) is None
            }
    return guesses
