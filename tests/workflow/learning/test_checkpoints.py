"""A stored or updated model is a fresh fit, whatever happens to its file."""

import numpy as np
import pytest

from annotator import Project
from annotator.features.cache import FeatureCache
from annotator.project.entries import Entry
from annotator.project.kinds import EntryKind
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.learned import detectors, fitted_as, refitted
from annotator.workflow.live.scheduling import keep_up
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
    monkeypatch.setattr(FeatureCache, "in_blocks", None)
    assert scores(reopened(rich)) == pytest.approx(expected, rel=ROUNDING)


@pytest.mark.parametrize("most_support", [6000, 50], ids=["all answers", "some"])
def test_after_every_change_a_refit_equals_a_fresh_fit(rich, monkeypatch, most_support):
    monkeypatch.setattr("annotator.models.appearance.MOST_SUPPORT", most_support)
    workspace = Workspace(rich)
    scores(workspace.snapshot())
    for _ in work_on(rich):
        snapshot = workspace.snapshot()
        fresh = fitted_as("detectors", snapshot).scores(snapshot.collection.present)
        assert np.abs(scores(snapshot) - fresh).mean() < 0.01
        assert np.array_equal(scores(refitted(snapshot)), fresh)
        assert np.array_equal(scores(workspace.snapshot()), fresh)


def test_a_few_answers_and_a_new_keyword_are_learned_with_no_whole_fit_even_after_a_restart(rich, monkeypatch):
    workspace = Workspace(rich)
    before = workspace.snapshot()
    earlier = scores(before)
    label_from_reference(rich, NAMES[200:203])
    label(rich, NAMES[204], "a new keyword", *REFERENCE[NAMES[204]])
    fresh = fresh_scores(rich)
    monkeypatch.setattr("annotator.models.detectors.fit_appearance", None)
    after = workspace.snapshot()
    kept = [after.column[keyword] for keyword in before.keywords]
    assert np.abs(scores(after) - fresh)[:, kept].sum() < 0.5 * np.abs(earlier - fresh[:, kept]).sum()
    assert scores(reopened(rich)) == pytest.approx(scores(after), rel=ROUNDING)
    assert detectors(after).collection_fit.is_rough


def test_the_app_fits_afresh_once_an_answer_of_the_last_fit_is_taken_back(rich, monkeypatch):
    monkeypatch.setattr("annotator.workflow.live.scheduling._PAUSE_SECONDS", 0)
    uid = label(rich, NAMES[302], "bird")
    workspace = Workspace(rich)
    scores(workspace.snapshot())
    rich.history.undo(uid, "owner")
    fresh = fresh_scores(rich)
    assert np.abs(scores(workspace.snapshot()) - fresh).max() > ROUNDING
    keep_up(workspace, workspace.snapshot())
    workspace.jobs.wait_for(JobKind.REFITTING, None)
    assert np.abs(scores(workspace.snapshot()) - fresh).max() < ROUNDING


def test_a_search_outside_the_app_does_not_go_by_answers_that_were_taken_back(taught):
    uid = label(taught, NAMES[302], "bird")
    scores(reopened(taught))
    taught.history.undo(uid, "owner")
    found = taught.search("bird", limit=60)
    (taught.cache / "detectors.checkpoint").unlink()
    with Project(taught.folder, taught.directory) as afresh:
        assert [row["score"] for row in afresh.search("bird", limit=60)] == [row["score"] for row in found]


def test_the_first_keyword_after_many_empty_labels_is_learned(make_project):
    project = make_project(len(NAMES))
    for name in NAMES[:15]:
        label(project, name)
    scores(reopened(project))
    label(project, NAMES[20], "fox")
    assert np.array_equal(scores(reopened(project)), fresh_scores(project))


def test_an_export_keeps_its_model_while_others_label(taught):
    workspace = Workspace(taught)
    exported = refitted(workspace.snapshot())
    expected = scores(exported)
    for name in NAMES[1:6:3]:
        label_from_reference(taught, [name])
        scores(workspace.snapshot())
    refitted(workspace.snapshot())
    assert np.array_equal(scores(exported), expected)


def test_packed_vectors_give_the_same_cosines(rich, monkeypatch):
    packed = reopened(rich).collection.features
    monkeypatch.setattr("annotator.workflow.indexing.vector_table.LARGE", 2000)
    exact = reopened(rich).collection.features
    assert packed.tables[0].values.dtype == np.int8 != exact.tables[0].values.dtype
    assert packed.along(packed.rows(np.arange(9))) == pytest.approx(exact.vectors @ exact.vectors[:9].T, abs=0.003)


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
    assert {"detectors", "vectors-0"} <= {file.stem for file in files}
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
