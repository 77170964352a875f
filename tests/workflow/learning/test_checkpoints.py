"""A stored or updated model is a fresh fit, whatever happens to its file."""

import numpy as np
import pytest
from annotator.workflow.learning.learner import Learner

from annotator.features.cache import FeatureCache
from annotator.models import ridge, ridge_model
from annotator.models.names import WindowScores
from annotator.project.entries import Entry
from annotator.project.kinds import EntryKind
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label, label_from_reference

pytestmark = pytest.mark.usefixtures("counts_as_large")


@pytest.fixture
def rich(taught, monkeypatch, tmp_path):
    """With both encoders, regions, dates, sweeps and a group."""
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path / "no-encoder"))
    seed_with_sample_vectors(FeatureCache(taught.cache), ["siglip2"])
    taught.settings.update(features=["dinov2", "siglip2"])
    photos = ids(taught)
    taught.catalogue.keep_dates({photos[name]: 600.0 * at for at, name in enumerate(NAMES)})
    with taught.history.change("import", "owner") as change:
        for at in range(0, 120, 3):
            keywords = REFERENCE[NAMES[at]] + (["holiday"] if at // 30 % 2 else [])
            change.add([Entry(photos[NAMES[at]], keywords=frozenset(keywords))])
    sweep(taught, "bird", NAMES[1:120:3])
    with taught.history.change("keywords", "owner") as change:
        change.group("kind", ["bird", "fish"])
    return taught


def sweep(project, keyword, names):
    photos = ids(project)
    kinds = {photos[name]: EntryKind.YES if keyword in REFERENCE[name] else EntryKind.NO for name in names}
    with project.history.change("gallery", "owner") as change:
        change.add(Entry(photo, kind, frozenset([keyword])) for photo, kind in kinds.items())


def scores(project, learner):
    with learner.following(project.history.ledger()) as model:
        return model.fair_scores(learner.collection.present)


def reopened(project):
    return Workspace(project).snapshot().learner()


def fresh_scores(project):
    return scores(project, Learner("detectors", Collection(project, project.settings.read().features)))


def work_on(project):
    """Yields after each kind of change."""
    label_from_reference(project, NAMES[2:60:3])
    yield
    label_from_reference(project, NAMES[1:7:3])  # they had been swept
    yield
    sweep(project, "bird", NAMES[121:150:3])
    yield
    label(project, NAMES[3], "fish", "a new keyword")
    yield
    uid = label(project, NAMES[302], "bird")
    yield
    project.history.undo(uid, "owner")
    yield
    with project.history.change("keywords", "owner") as change:
        change.rename({"holiday": "trip", "tree": "plant"})
    yield
    upkeep.delete(project, "owner", "water")
    yield


def test_a_stored_model_gives_the_scores_of_a_fresh_fit_without_any_fit(rich, monkeypatch):
    first = reopened(rich)
    expected = scores(rich, first)
    with first.following(rich.history.ledger()) as model:
        assert model.dated_keywords
        assert model.features.text.has_regions
    monkeypatch.setattr("annotator.models.detectors.calibrate", None)
    monkeypatch.setattr(ridge_model.RidgeModel, "learn_all", None)
    monkeypatch.setattr(WindowScores, "_adapt", None)
    monkeypatch.setattr(FeatureCache, "fill", None)
    assert scores(rich, reopened(rich)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("most_exact", [6000, 130, 50], ids=["exact", "outgrown", "low rank"])
def test_a_model_that_follows_every_change_equals_a_fresh_fit(rich, monkeypatch, most_exact):
    monkeypatch.setattr(ridge, "MOST_EXACT", most_exact)
    learner = Learner("detectors", Collection(rich, ["dinov2", "siglip2"]))
    scores(rich, learner)
    for _ in work_on(rich):
        assert np.abs(scores(rich, learner) - scores(rich, Learner("detectors", learner.collection))).max() < 2e-3


@pytest.mark.parametrize("most_exact", [6000, 50], ids=["exact", "low rank"])
def test_a_checkpoint_that_is_behind_catches_up_without_a_fresh_fit(rich, monkeypatch, most_exact):
    monkeypatch.setattr(ridge, "MOST_EXACT", most_exact)
    scores(rich, reopened(rich))
    list(work_on(rich))
    expected = fresh_scores(rich)
    learner = reopened(rich)
    monkeypatch.setattr(ridge_model.RidgeModel, "_fit_ridge", None)
    assert np.abs(scores(rich, learner) - expected).max() < 2e-3


def flip(place):
    def damage(path):
        data = bytearray(path.read_bytes())
        data[int(place * len(data))] ^= 0x55
        path.write_bytes(data)

    return damage


DAMAGES = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-1000]),
    "a byte at the start": flip(0),
    "a byte in the middle": flip(0.5),
    "a folder in its place": lambda path: path.unlink() or path.mkdir(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_checkpoint_changes_no_result(taught, damage):
    expected = scores(taught, reopened(taught))
    files = sorted(taught.cache.glob("*.checkpoint"))
    assert {"detectors", "vectors"} <= {file.stem for file in files}
    for file in files:
        DAMAGES[damage](file)
    assert np.array_equal(scores(taught, reopened(taught)), expected)


def test_the_checkpoint_of_other_photos_is_not_used(taught):
    scores(taught, reopened(taught))
    with taught.database.transaction() as connection:
        connection.execute("UPDATE photos SET content = 'another' WHERE id = 5")
    learner = reopened(taught)
    assert len(learner.collection.ids) == len(NAMES) - 1
    assert np.array_equal(scores(taught, learner), fresh_scores(taught))
