"""Whether more labels are worth giving, and for which keywords."""

from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, fixed_rng, keyword_matrix
from annotator.evaluation.outlook import Outlook, outlook
from annotator.evaluation.retrieval import per_keyword
from annotator.models import MODELS
from annotator.models.thresholds import annotate
from annotator.project.ledger import Ledger
from annotator.workflow.learning.snapshot import Snapshot

FEWEST_TEST_PHOTOS = 10
RECENT_ROUNDS = 3
ENOUGH_EXAMPLES = 5
GOOD_F1 = 0.5
_WORTH_IT = 0.02


class StopEstimate(NamedTuple):
    """How good the guesses are, and what the last rounds added."""

    outlook: Outlook
    test_photos: int
    recent_labels: int
    """Those of the last rounds, which made the gain."""

    def advice(self) -> str:
        gain = self.outlook.gain
        if not self.recent_labels:
            return "Label a few rounds to see how much more labels add."
        if gain.low > 0 and gain.value >= _WORTH_IT:
            return "Keep going: the model is still learning from your labels."
        if gain.high < _WORTH_IT:
            return "You can stop: the last rounds added little. Teach single keywords if you need them."
        return "The gain of the last rounds is too uncertain to call. If the figures are good enough for you, stop."


class KeywordQuality(NamedTuple):
    """One keyword's precision and recall, out of sample. None where the labels hold fewer than two examples."""

    keyword: str
    photos: int
    precision: float | None
    recall: float | None

    @property
    def needs_examples(self) -> bool:
        precision = self.precision or 0
        recall = self.recall or 0
        return self.photos < ENOUGH_EXAMPLES or 2 * precision * recall <= GOOD_F1 * (precision + recall)


def stop_estimate(snapshot: Snapshot) -> StopEstimate | None:
    """The estimate for the project's model, trained without the photos that it is scored on. None if those are few."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    known = _test_answers(ledger)
    test = sorted(known.keys() & collection.row.keys())
    train = sorted((ledger.labels.keys() - known.keys()) & collection.row.keys())
    if len(test) < FEWEST_TEST_PHOTOS or not train:
        return None
    keywords = sorted(ledger.counts)
    never_found = sorted(frozenset().union(*known.values()) - set(keywords))  # only the reference has them
    labels = keyword_matrix([ledger.labels[photo] for photo in train], keywords)

    def guesses(is_used: Bools) -> Bools:
        model = MODELS[snapshot.settings.model](collection.features)
        model.fit(collection.rows(train)[is_used], labels[is_used], keywords)
        return np.pad(annotate(model, collection.rows(test)), ((0, 0), (0, len(never_found))))

    rounds = np.array([ledger.answers[photo][0].round or 0 for photo in train])
    is_recent = np.isin(rounds, np.unique(rounds[rounds > 0])[-RECENT_ROUNDS:])
    now = guesses(np.ones(len(train), dtype=bool))
    earlier = guesses(~is_recent) if is_recent.any() else now
    truth = keyword_matrix([known[photo] for photo in test], keywords + never_found)
    return StopEstimate(outlook(truth, now, earlier, fixed_rng()), len(test), int(is_recent.sum()))


def keyword_qualities(snapshot: Snapshot) -> list[KeywordQuality]:
    """Every keyword's quality, commonest first."""
    learner = snapshot.learner()
    with learner.following(snapshot.ledger) as model:
        precision, recall = per_keyword(model.labels, learner.rule()(model.held_out_scores()))
        measured = {
            learner.keywords[column]: (float(precision[column]), float(recall[column]))
            for column in np.flatnonzero(model.labels.sum(axis=0) >= 2)
        }
    counts = snapshot.ledger.counts
    return [KeywordQuality(name, count, *measured.get(name, (None, None))) for name, count in counts.items()]


def _test_answers(ledger: Ledger) -> dict[int, frozenset[str]]:
    """The keywords of the test photos or, with no reference, of the check photos."""
    if ledger.test_photos:
        return {photo: ledger.reference[photo].keywords for photo in ledger.test_photos}
    return {photo: ledger.labels[photo] for photo in ledger.checks}
