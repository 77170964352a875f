"""The quick check that a folder needs no scan."""

import os
import shutil

import pytest

from annotator.workflow.indexing.scan import index
from annotator.workflow.indexing.unchanged import seems_unchanged
from tests.conftest import SAMPLE_PHOTOS

A = SAMPLE_PHOTOS[0].name


@pytest.fixture
def settled(project):
    """A project whose folders had last changed long before it was indexed."""
    (project.folder / "trips/2020").mkdir(parents=True)
    shutil.copy(SAMPLE_PHOTOS[50], project.folder / "trips/2020/a.jpg")
    for path in ("", "trips", "trips/2020"):
        os.utime(project.folder / path, (1, 1))
    index(project, [])
    assert seems_unchanged(project)
    return project


CHANGES = {
    "added": lambda project: shutil.copy(SAMPLE_PHOTOS[51], project.folder / "trips/b.jpg"),
    "renamed": lambda project: (project.folder / "trips/2020/a.jpg").rename(project.folder / "trips/2020/b.jpg"),
    "folder gone": lambda project: shutil.rmtree(project.folder / "trips/2020"),
    "left out": lambda project: project.settings.update(exclude=["2020"]),
    "older catalogue": lambda project: project.catalogue.remove([A]),
    "damaged note": lambda project: (project.cache / "last-scan.json").write_text("[1]"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_calls_for_a_scan(settled, change):
    CHANGES[change](settled)
    assert not seems_unchanged(settled)


def test_a_folder_that_had_only_just_changed_is_not_trusted(settled):
    os.utime(settled.folder / "trips")
    index(settled, [])
    assert not seems_unchanged(settled)
