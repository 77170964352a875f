import shutil

import pytest
from PIL import Image, ImageEnhance

from annotator.project.kinds import ActionKind, EntryKind
from annotator.workflow.indexing import edits
from annotator.workflow.indexing.scan import index, status
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import OWNER, ids, label

A, B = NAMES[:2]
EDITS = {
    "cropped": lambda image: image.crop((image.width // 10, 0, image.width, image.height * 5 // 6)),
    "toned": lambda image: ImageEnhance.Contrast(image.convert("L")).enhance(1.4),
    "turned": lambda image: image.rotate(90, expand=True),
    "resized": lambda image: image.reduce(3),
}


def edit(path, name):
    EDITS[name](Image.open(path)).save(path, quality=60)


def waiting(project):
    return edits.waiting(project, project.history.ledger())


def test_an_edited_photo_keeps_its_label_with_no_encoder_and_no_cache(project):
    for name, how in zip(NAMES, EDITS, strict=False):
        label(project, name, how)
        edit(project.folder / name, how)
    before = (project.labels(), ids(project))
    shutil.rmtree(project.cache)
    index(project, [])
    assert (project.labels(), ids(project)) == before


@pytest.mark.parametrize("is_indexed_between", [False, True])
def test_another_picture_under_the_same_name_is_unlabelled_until_the_old_one_returns(project, is_indexed_between):
    label(project, A, "sky")
    (project.folder / A).unlink()
    if is_indexed_between:
        index(project, [])
    shutil.copy(SAMPLE_PHOTOS[50], project.folder / A)
    index(project, [])
    assert (project.labels(), waiting(project), status(project)["missing"]) == ({}, [], 1)
    assert ids(project)[f"{A} (replaced)"] in project.history.ledger().labels
    shutil.copy(SAMPLE_PHOTOS[0], project.folder / A)
    index(project, [])
    assert project.labels() == {A: ["sky"]}


def test_an_edited_copy_takes_over_partial_answers(project):
    label(project, A, "sky", kind=EntryKind.YES)
    label(project, A, "sea", kind=EntryKind.NO)
    shutil.copy(project.folder / A, project.folder / "original.jpg")
    edit(project.folder / A, "toned")
    index(project, [])
    partial = project.history.ledger().partial
    assert partial[ids(project)[A]] == partial[ids(project)["original.jpg"]] == {"sky": True, "sea": False}


@pytest.mark.parametrize("is_same", [True, False])
def test_a_doubtful_file_waits_for_a_verdict_that_can_be_undone(project, is_same):
    label(project, A, "sky")
    project.database.query("DELETE FROM fingerprints")
    edit(project.folder / A, "cropped")
    index(project, [])
    [question] = waiting(project)
    assert project.labels() == {}
    for _ in range(2):
        edits.decide(project, question, is_same, OWNER)
    assert (project.labels(), waiting(project)) == ({A: ["sky"]} if is_same else {}, [])
    assert status(project)["labelled"] == 1
    [verdict] = project.history.latest(ActionKind.COPY)
    project.history.undo(verdict.uid, OWNER)
    assert (project.labels(), waiting(project)) == ({}, [question])


def test_photos_from_before_fingerprints_get_one(project):
    label(project, B, "sea")
    project.database.query("DELETE FROM fingerprints")
    index(project, [])
    edit(project.folder / B, "turned")
    index(project, [])
    assert project.labels() == {B: ["sea"]}
