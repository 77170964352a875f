"""The models that have learned a snapshot's answers. None changes once it is handed out, so threads share them."""

import json
from dataclasses import dataclass, replace

import numpy as np

from annotator.errors import member
from annotator.evaluation.quality import slips_in
from annotator.features.checkpoints import digest
from annotator.keywords import described
from annotator.models import MODELS
from annotator.models.base import Model
from annotator.models.detectors import Detectors
from annotator.models.fit import Base
from annotator.models.names import prompt
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.checks import batches
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers

MOST_FOLLOWED = 0.1
"""The answers since a large collection's last whole fit are added to it, while they are this share of its photos."""


@dataclass(frozen=True)
class Learned:
    """A model with its columns, so that it can go on suggesting while a later one is fitted."""

    keywords: list[str]
    model: Model


@dataclass(frozen=True)
class _WholeFit:
    base: Base
    key: str
    """Stands for all that it follows from, but for the collection."""
    outline: str
    """Stands for what must stay the same if answers are to be added to it."""


def _detectors(snapshot: Snapshot) -> Detectors:
    """The model behind every probability and guess. An action that changes no answer costs no fit."""
    if snapshot.whole_fit:
        return snapshot.whole_fit
    model = _unfitted(snapshot)
    key = _key_of(model)

    def fitted() -> Detectors:
        whole = _last_whole_fit(snapshot)
        if whole and whole.key != key and _can_follow(model, whole):
            return model.with_fit(whole.base.followed(model.features, model.answers, model.names))
        return model.with_fit(_whole_fit(snapshot, model, key).base.fit)

    return snapshot.results.kept(Detectors, (key, snapshot.refits), fitted)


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


def refitted(snapshot: Snapshot) -> Snapshot:
    """The snapshot with detectors that are a whole fit, which follows from its answers alone."""
    if snapshot.whole_fit or not snapshot.collection.is_large:
        return snapshot
    model = _unfitted(snapshot)
    key = _key_of(model)
    whole = _whole_fit(snapshot, model, key)
    results = snapshot.results
    known = results.known(Detectors, (key, snapshot.refits))
    if known and known.fitted is whole.base.fit.detectors:
        return replace(snapshot, whole_fit=known)
    refits = results.count_refit()
    model = results.kept(Detectors, (key, refits), lambda: model.with_fit(whole.base.fit))
    return replace(snapshot, refits=refits, whole_fit=model)


def _unfitted(snapshot: Snapshot) -> Detectors:
    slips = slips_in([batch.checked for batch in batches(snapshot) if not len(batch.waiting)])
    return Detectors(snapshot.collection.features, slips).fit_answers(answers(snapshot), _names(snapshot))


def _whole_fit(snapshot: Snapshot, model: Detectors, key: str) -> _WholeFit:
    def fit() -> _WholeFit:
        whole = _WholeFit(model.fit_base(), key, _outline(model, model.names))
        if checkpoint := snapshot.collection.checkpoint("detectors"):
            checkpoint.store(whole.base.arrays() | {"key": np.array([key]), "outline": np.array([whole.outline])})
        return whole

    last = _last_whole_fit(snapshot)
    return last if last and last.key == key else snapshot.results.kept(_WholeFit, key, fit, most=1)


def _last_whole_fit(snapshot: Snapshot) -> _WholeFit | None:
    """Of a large collection: the newest, be it from an earlier start."""
    results = snapshot.results
    checkpoint = snapshot.collection.checkpoint("detectors")
    if checkpoint and not results.newest(_WholeFit) and (stored := checkpoint.load()):
        whole = _WholeFit(Base.of(stored), stored["key"].item(), stored["outline"].item())
        results.kept(_WholeFit, whole.key, lambda: whole, most=1)
    return results.newest(_WholeFit) if snapshot.collection.is_large else None


def _can_follow(model: Detectors, whole: _WholeFit) -> bool:
    base = whole.base
    return (
        bool(base.names)
        and set(base.names) <= set(model.names)
        and whole.outline == _outline(model, base.names)
        and len(base.changed(model.answers, model.names)) < MOST_FOLLOWED * len(base.fit.support.photos)
    )


def _names(snapshot: Snapshot) -> list[str]:
    """What a model is told of each column: its name and its meaning."""
    meanings = snapshot.ledger.meanings
    return [described(keyword, meanings[keyword]) for keyword in snapshot.keywords]


def _outline(model: Detectors, names: list[str]) -> str:
    """The groups, and how the encoder reads these names."""
    text = model.features.text
    texts = text.embed(list(map(prompt, names))) if text else np.zeros(0)
    return json.dumps([digest({"texts": texts}), [[model.names[at] for at in group] for group in model.groups]])


def _key_of(model: Detectors) -> str:
    given = model.answers
    arrays = {
        "photos": given.photos,
        "silence": given.silence,
        "silences": given.silences,
        "ends": given.given.indptr,
        "columns": given.given.indices,
        "states": given.given.data,
        "names": np.array(model.names, str),
    }
    return f"{digest(arrays)} {_outline(model, model.names)} {model.checked}"
