"""Whether more labels are worth giving, and for which keywords."""

from typing import NamedTuple

import numpy as np

from annotator.arrays import Bools, keyword_matrix
from annotator.evaluation.outlook import Outlook, outlook
from annotator.evaluation.retrieval import per_keyword
from annotator.models import MODELS
from annotator.models.thresholds import annotate
from annotator.project.ledger import Ledger
from annotator.workflow.learning.learner import Learner

FEWEST_TEST_PHOTOS, RECENT_ROUNDS = 10, 3
ENOUGH_EXAMPLES, GOOD_F1 = 5, 0.5
_WORTH_IT = 0.02


class Standing(NamedTuple):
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
    """Precision and recall are out of sample, on the complete labels; None where those hold fewer than two examples."""

    keyword: str
    photos: int
    precision: float | None
    recall: float | None

    @property
    def needs_examples(self) -> bool:
        precision, recall = self.precision or 0, self.recall or 0
        return self.photos < ENOUGH_EXAMPLES or 2 * precision * recall <= GOOD_F1 * (precision + recall)


def standing(learner: Learner, ledger: Ledger) -> Standing | None:
    """Of the learner's kind of model, trained without the test photos or, with no reference, the check photos."""
    collection, keywords = learner.collection, sorted(ledger.counts)
    answers = {photo: ledger.reference[photo].keywords for photo in ledger.test_photos} or {
        photo: ledger.labels[photo] for photo in ledger.checks
    }
    test = sorted(answers.keys() & collection.row.keys())
    train = sorted((ledger.labels.keys() - answers.keys()) & collection.row.keys())
    if len(test) < FEWEST_TEST_PHOTOS or not train:
        return None
    rounds = np.array([ledger.answers[photo][0].round or 0 for photo in train])
    is_earlier = ~np.isin(rounds, np.unique(rounds[rounds > 0])[-RECENT_ROUNDS:])
    rows, labels = collection.rows(train), keyword_matrix([ledger.labels[photo] for photo in train], keywords)

    def given(used: Bools) -> Bools:
        return annotate(
            MODELS[learner.name](collection.features).fit(rows[used], labels[used], keywords), collection.rows(test)
        )

    now = given(np.ones(len(train), dtype=bool))
    unlisted = sorted(frozenset().union(*answers.values()) - set(keywords))  # in the reference alone: never found
    truth = keyword_matrix([answers[photo] for photo in test], keywords + unlisted)
    now, earlier = (
        np.pad(each, ((0, 0), (0, len(unlisted)))) for each in (now, now if is_earlier.all() else given(is_earlier))
    )
    return Standing(outlook(truth, now, earlier, np.random.default_rng(0)), len(test), int((~is_earlier).sum()))


def keyword_qualities(learner: Learner, ledger: Ledger) -> list[KeywordQuality]:
    """Commonest first."""
    with learner.following(ledger) as model:
        precision, recall = per_keyword(model.labels, learner.rule()(model.held_out_scores()))
        measured = {
            learner.keywords[column]: (float(precision[column]), float(recall[column]))
            for column in np.flatnonzero(model.labels.sum(axis=0) >= 2)
        }
    return [KeywordQuality(name, count, *measured.get(name, (None, None))) for name, count in ledger.counts.items()]
