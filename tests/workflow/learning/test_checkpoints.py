"""A stored or updated model is a fresh fit, whatever happens to its file."""

import numpy as np
import pytest

from annotator.features.cache import FeatureCache
from annotator.project.entries import Entry
from annotator.project.kinds import EntryKind
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.learning.learned import detectors, fitted_as, store_checkpoint
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label, label_from_reference

ROUNDING = 0.02
"""The names' log odds are kept as float16, and a rare one lands on the other side of a step."""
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


def scores(snapshot):
    return detectors(snapshot).scores(snapshot.collection.present)


def reopened(project):
    return Workspace(project).snapshot()


def fresh_scores(project):
    snapshot = reopened(project)
    return fitted_as("detectors", snapshot).scores(snapshot.collection.present)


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
    expected = scores(first)
    assert detectors(first).dated_keywords
    assert first.collection.features.text.has_regions
    monkeypatch.setattr("annotator.models.calibration.calibrate", None)
    monkeypatch.setattr("annotator.models.detectors.fit_appearance", None)
    monkeypatch.setattr("annotator.models.names._adapted", None)
    monkeypatch.setattr(FeatureCache, "fill", None)
    assert scores(reopened(rich)) == pytest.approx(expected, rel=ROUNDING)


@pytest.mark.parametrize("most_support", [6000, 50], ids=["all answers", "some"])
def test_a_model_that_follows_every_change_equals_a_fresh_fit(rich, monkeypatch, most_support):
    monkeypatch.setattr("annotator.models.appearance.MOST_SUPPORT", most_support)
    workspace = Workspace(rich)
    scores(workspace.snapshot())
    for _ in work_on(rich):
        snapshot = workspace.snapshot()
        assert np.array_equal(scores(snapshot), fitted_as("detectors", snapshot).scores(snapshot.collection.present))


def test_a_checkpoint_that_is_behind_is_not_used_and_one_is_stored_on_leaving(rich, monkeypatch):
    workspace = Workspace(rich)
    scores(workspace.snapshot())
    list(work_on(rich))
    expected = fresh_scores(rich)
    assert scores(reopened(rich)) == pytest.approx(expected, rel=ROUNDING)
    label(rich, NAMES[305], "bird")
    expected = scores(workspace.snapshot())
    store_checkpoint(workspace.snapshot())
    monkeypatch.setattr("annotator.models.detectors.fit_appearance", None)
    assert scores(reopened(rich)) == pytest.approx(expected, rel=ROUNDING)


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
    expected = scores(reopened(taught))
    files = sorted(taught.cache.glob("*.checkpoint"))
    assert {"detectors", "vectors"} <= {file.stem for file in files}
    for file in files:
        DAMAGES[damage](file)
    assert np.array_equal(scores(reopened(taught)), expected)


def test_the_checkpoint_of_other_photos_is_not_used(taught):
    scores(reopened(taught))
    with taught.database.transaction() as connection:
        connection.execute("UPDATE photos SET content = 'another' WHERE id = 5")
    snapshot = reopened(taught)
    assert len(snapshot.collection.ids) == len(NAMES) - 1
    assert np.array_equal(scores(snapshot), fresh_scores(taught))
