"""The cache of SigLIP's windows, in a project."""

import contextlib
import sqlite3

import numpy as np
import pytest

from annotator import Project
from annotator.features.cache import FeatureCache
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from annotator.workflow.jobs import quietly
from annotator.workflow.workspace import indexed_workspace
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared

BOTH = np.arange(2)


@pytest.fixture
def project(cli, make_folder):
    prepared("siglip2")
    folder = make_folder(SAMPLE_PHOTOS[:2])
    cli("index", folder, "--features", "siglip2")
    with Project(folder) as project:
        yield project


def text_features(project):
    return Collection(project, ["siglip2"]).features.text


def test_a_project_with_no_windows_works_until_indexing_adds_them(project):
    before = text_features(project).window_vectors(BOTH)
    FeatureCache(project.cache).windows.path.unlink()
    (project.folder / "another.jpg").write_bytes(SAMPLE_PHOTOS[2].read_bytes())
    index(project, [])
    waiting = indexed_workspace(project, quietly).snapshot().collection.features.text
    assert len(waiting) == 3
    assert not waiting.has_regions
    assert waiting.window_cosines(BOTH, before[0, :4]).shape == (2, 1, 4)
    index(project, ["siglip2"])
    assert text_features(project).window_vectors(BOTH) == pytest.approx(before, abs=1e-5)


def test_damaged_windows_give_way_to_the_whole_photo_until_the_next_indexing(project):
    text = text_features(project)
    before = text.window_vectors(BOTH)
    with contextlib.closing(sqlite3.connect(FeatureCache(project.cache).windows.path)) as connection, connection:
        connection.execute("UPDATE vectors SET vector = zeroblob(length(vector))")
    assert text.window_vectors(BOTH) == pytest.approx(np.repeat(before[:, :1], 30, axis=1))
    index(project, ["siglip2"])
    assert np.array_equal(text.window_vectors(BOTH), before)
