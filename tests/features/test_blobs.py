import shutil

import numpy as np
import pytest
from PIL import Image

from annotator import Project
from annotator.features.regions import describe_regions, segment
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import Labeller, Server


def test_no_region_crosses_a_clear_edge():
    lab = np.zeros((120, 160, 3))
    lab[:50], lab[50:, 100:] = (70, -10, -40), (50, 60, 40)
    regions = segment(lab)
    assert regions.max() + 1 == 12
    assert all(len(np.unique(lab[regions == region], axis=0)) == 1 for region in range(12))


@pytest.mark.parametrize("size", [(1, 1), (448, 3), (100, 100)])
def test_any_photo_has_finite_regions(size):
    described = describe_regions(Image.new("RGB", size, "black"))
    assert np.isfinite(described).all()
    assert described[0, 0] > 0


def test_new_photos_join_the_existing_codebook(make_folder):
    with Project(make_folder(14), create=True) as project:
        index(project, ["blobs"])
        before = Collection(project, ["blobs"]).features.counts
        shutil.copy(SAMPLE_PHOTOS[200], project.folder)
        index(project, ["blobs"])
        after = Collection(project, ["blobs"]).features.counts
    assert np.array_equal(after[:14], before)
    assert after.sum(axis=1).tolist() == [10] * 15


def test_the_paper_preset_labels_with_no_download(make_folder, page, tmp_path):
    folder = make_folder(25, cached=False)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub"), "ANNOTATOR_CACHE": str(tmp_path / "cache")}
    with Server("open", folder, "--preset", "paper", **offline) as server, Project(folder) as project:
        person = Labeller(page, server.url)
        expected = dict(person.label("animal") for _ in range(4))
        person.wait_until_saved()
        assert project.labels() == expected
        assert person.suggestions() == ["animal"]
        assert {offer.reason for offer in project.offers.all()} == {"paper", "check"}
