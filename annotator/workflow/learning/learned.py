"""The models that have learned a snapshot's answers. None changes once it is handed out, so threads share them."""

from dataclasses import dataclass

import numpy as np

from annotator.errors import member
from annotator.evaluation.quality import slips_in
from annotator.features.checkpoints import digest
from annotator.keywords import described
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.detectors import Detectors
from annotator.models.names import prompt
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.checks import batches
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers

_ACTIONS_BETWEEN_CHECKPOINTS = 100


@dataclass(frozen=True)
class Learned:
    """A model with its columns, so that it can go on suggesting while a later one is fitted."""

    keywords: list[str]
    model: Model


def _detectors(snapshot: Snapshot) -> Detectors:
    """The model behind every probability and guess. An action that changes no answer costs no fit."""
    slips = slips_in([batch.checked for batch in batches(snapshot) if not len(batch.waiting)])
    model = Detectors(snapshot.collection.features, slips).fit_answers(answers(snapshot), _names(snapshot))
    key = _key_of(model)

    def fitted() -> Detectors:
        checkpoint = snapshot.collection.checkpoint("detectors", key)
        if checkpoint and (stored := checkpoint.load()):
            model.restore(stored)
        else:
            arrays = model.arrays()
            period = snapshot.ledger.version // _ACTIONS_BETWEEN_CHECKPOINTS
            if checkpoint and snapshot.results.known(store_checkpoint, period) is None:
                checkpoint.store(arrays)
                snapshot.results.kept(store_checkpoint, period, lambda: key)
        return model

    return snapshot.results.kept(Detectors, key, fitted)


detectors = Derived(_detectors, kind=JobKind.LEARNING)


def _suggesting(snapshot: Snapshot) -> Learned:
    name = snapshot.settings.model
    return Learned(snapshot.keywords, detectors(snapshot) if name == "detectors" else fitted_as(name, snapshot))


suggesting = Derived(_suggesting, kind=JobKind.LEARNING)


def fitted_as(name: str, snapshot: Snapshot, is_blind: bool = False) -> Model:
    """A new model. One that picks the rounds `is_blind` to the check and test photos, which judge its picks."""
    ledger = snapshot.ledger
    hidden = snapshot.collection.rows(ledger.checks | ledger.test_photos if is_blind else ())
    model = member(MODELS, name, "model")(snapshot.collection.features)
    return model.fit_answers(answers(snapshot).without(hidden), _names(snapshot))


def store_checkpoint(snapshot: Snapshot) -> None:
    """Spare the next start a fit, if the collection is large and the model has learned all that was answered."""
    model = detectors.known(snapshot)
    if model and (checkpoint := snapshot.collection.checkpoint("detectors", _key_of(model))):
        checkpoint.store(model.arrays())


def _names(snapshot: Snapshot) -> list[str]:
    """What a model is told of each column: its name and its meaning."""
    meanings = snapshot.ledger.meanings
    return [described(keyword, meanings[keyword]) for keyword in snapshot.keywords]


def _key_of(model: Detectors) -> str:
    """Stands for all that a fit follows from, but for the collection."""
    given = model.answers
    text = model.features.text
    arrays = {
        "texts": text.embed(list(map(prompt, model.names))) if text else np.zeros(0),
        "photos": given.photos,
        "silence": given.silence,
        "silences": given.silences,
        "ends": given.given.indptr,
        "columns": given.given.indices,
        "states": given.given.data,
    }
    return f"{digest(arrays)} {model.groups} {model.checked}"
