import shutil
import threading

import numpy as np
import pytest

from annotator import Project
from annotator.arrays import unit_rows
from annotator.errors import AnnotatorError
from annotator.features.download import DownloadError
from annotator.features.encoder import Encoded
from annotator.features.siglip import Siglip2
from annotator.people import Person
from annotator.project.kinds import ActionKind
from annotator.workflow.jobs import JobKind
from annotator.workflow.live import downloads, first_run
from annotator.workflow.live.first_run import Purpose, Setup
from annotator.workflow.live.job_lines import background_line
from annotator.workflow.live.scheduling import plan_round, start_indexing
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.driving import eventually

OWNER = Person("owner", is_owner=True)
PATHS = [f"{folder}/{name}" for folder, name in zip(["old/cat", "new/dog", "new/dog", "unsorted"], NAMES, strict=False)]


@pytest.fixture
def fresh(make_folder):
    """A workspace on photos in sub-folders, of which none is indexed yet."""
    folder = make_folder(len(PATHS))
    for path in PATHS:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path.rpartition("/")[2]).rename(folder / path)
    with Project(folder, create=True) as project:
        yield Workspace(project)


def is_due(workspace, person=OWNER):
    return first_run.is_due(workspace, workspace.snapshot(), person)


def set_up_and_index(workspace, setup):
    first_run.set_up(workspace, "owner", setup)
    workspace.jobs.newest(JobKind.INDEXING).wait()
    assert background_line(workspace) is None


def test_only_the_owner_is_asked_and_skipping_changes_nothing_else(fresh):
    assert is_due(fresh)
    assert not is_due(fresh, Person("guest", is_owner=False))
    first_run.set_up(fresh, "owner", Setup())
    snapshot = fresh.snapshot()
    assert not is_due(fresh)
    assert (snapshot.ledger.version, snapshot.settings.features, snapshot.settings.is_study) == (0, ["dinov2"], False)


def test_a_project_with_keywords_is_not_asked(fresh):
    upkeep.add(fresh.project, "owner", "sky")
    assert not is_due(fresh)


def test_a_study_takes_the_pasted_list(fresh):
    first_run.set_up(fresh, "owner", Setup(Purpose.STUDY, "sky\ntree"))
    snapshot = fresh.snapshot()
    assert snapshot.settings.is_study
    assert set(snapshot.ledger.counts) == {"sky", "tree"}


@pytest.mark.parametrize(("purpose", "groups"), [(Purpose.STUDY, [("elk", "fox")]), (Purpose.LIBRARY, [])])
def test_a_study_can_have_classes(fresh, purpose, groups):
    first_run.set_up(fresh, "owner", Setup(purpose, "elk\nfox", studies_classes=True))
    snapshot = fresh.snapshot()
    assert snapshot.settings.is_study == (purpose == Purpose.STUDY)
    assert [group.members for group in snapshot.ledger.groups] == groups


@pytest.mark.parametrize(
    ("pasted", "members", "classes"),
    [
        ("", ("dog", "cat", "unsorted"), ["cat", "dog", "dog", "unsorted"]),
        ("Cat\nDog, Fox\nOwl", ("Cat", "Dog", "Fox", "Owl"), ["Cat", "Dog", "Dog"]),
    ],
)
def test_folders_give_their_classes_to_photos_that_are_indexed_later(fresh, pasted, members, classes):
    set_up_and_index(fresh, Setup(Purpose.CLASSES, pasted, imports_folders=True))
    assert [group.members for group in fresh.snapshot().ledger.groups] == [members]
    assert fresh.project.labels() == {path: [name] for path, name in zip(PATHS, classes, strict=False)}


def test_files_and_folders_are_imported_until_indexing_has_ended_once(shared, fresh):
    folder = fresh.project.folder
    shutil.copy(shared / "photo-files/sidecars/apple.xmp", folder / f"{PATHS[0]}.xmp")
    found = first_run.findings(fresh.project)
    assert (found.photos, found.has_keywords, found.fullest_folders) == (4, True, ["dog", "cat", "unsorted"])
    set_up_and_index(fresh, Setup(imports_metadata=True, imports_folders=True))
    assert fresh.project.history.ledger().keywords_of(fresh.project.catalogue.paths()[PATHS[0]]) == {
        "Blume",
        "Krokus",
        "Schöne Wiese",
        "old",
        "cat",
    }
    assert not fresh.has_keywords_to_import

    fresh.project.history.undo_all("owner", but=ActionKind.UPKEEP)
    start_indexing(fresh)
    fresh.jobs.newest(JobKind.INDEXING).wait()
    assert fresh.project.history.ledger().partial == {}


def test_too_few_classes_are_refused_and_nothing_is_stored(fresh):
    with pytest.raises(AnnotatorError, match="at least two classes"):
        first_run.set_up(fresh, "owner", Setup(Purpose.CLASSES, "cat", wants_text_encoder=True))
    assert is_due(fresh)
    assert fresh.snapshot().settings.features == ["dinov2"]


def test_indexing_goes_on_while_siglip_downloads_and_a_failure_is_shown(fresh, monkeypatch):
    hung_up = threading.Event()

    def slow_download(encoder):
        hung_up.wait(60)
        raise DownloadError("The line is dead.")

    monkeypatch.setattr(Siglip2, "is_downloaded", False)
    monkeypatch.setattr(Siglip2, "prepare", slow_download)
    assert first_run.findings(fresh.project).text_encoder_megabytes == Siglip2.download_megabytes
    first_run.set_up(fresh, "owner", Setup(wants_text_encoder=True))
    fresh.jobs.newest(JobKind.INDEXING).wait()
    assert len(fresh.snapshot().collection.present) == len(PATHS)
    assert "Downloading" in background_line(fresh).text
    hung_up.set()
    fresh.jobs.newest(JobKind.DOWNLOAD).wait()
    assert background_line(fresh).text == "The download failed. The line is dead."
    assert downloads.failed_download(fresh) == downloads.FailedDownload("The line is dead.", "Go on without it")
    downloads.go_on_without(fresh)
    assert fresh.snapshot().settings.features == ["dinov2"]
    assert not downloads.failed_download(fresh)
    fresh.jobs.newest(JobKind.INDEXING).wait()


def test_labelling_starts_on_dinov2_while_the_text_encoder_indexes(make_folder, monkeypatch):
    has_begun, may_go_on = threading.Event(), threading.Event()

    def slowly(encoder, image):
        has_begun.set()
        may_go_on.wait(60)
        vectors = unit_rows(np.random.default_rng(image.getpixel((0, 0))).normal(size=(30, 768)).astype(np.float32))
        return Encoded(vectors[0], vectors[1:])

    monkeypatch.setattr(Siglip2, "prepare", lambda encoder: None)
    monkeypatch.setattr(Siglip2, "encode_with_windows", slowly)
    with Project(make_folder(12, cached=False), create=True) as project:
        project.settings.update(features=["dinov2", "siglip2"], round_size=4)
        workspace = Workspace(project)
        start_indexing(workspace)
        try:
            assert has_begun.wait(60)
            collection = workspace.snapshot().collection
            assert (collection.kinds, len(collection.present)) == (["dinov2"], 12)
            assert plan_round(workspace)
            eventually(lambda: "second pass (SigLIP 2): 0 of 12 photos. Suggestions" in background_line(workspace).text)
        finally:
            may_go_on.set()
            workspace.jobs.wait_for(JobKind.INDEXING, None)
        collection = workspace.snapshot().collection
        assert (collection.kinds, len(collection.present)) == (["dinov2", "siglip2"], 12)
