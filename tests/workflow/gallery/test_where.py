import numpy as np
from PIL import Image

from annotator import Project
from annotator.workflow.gallery.where import places, shows_where
from annotator.workflow.indexing.scan import index
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import ids, label


def test_features_without_parts_show_no_place(project):
    label(project, NAMES[0], "sky")
    snapshot = Workspace(project).snapshot()
    assert not shows_where(snapshot.settings)
    assert places(project, snapshot, [ids(project)[NAMES[0]], 999], "sky") == [None, None]


def test_blobs_light_the_region_that_the_labels_tie_to_a_keyword(tmp_path):
    for number, source in enumerate(SAMPLE_PHOTOS[::15]):
        photo = Image.open(source).convert("RGB").resize((160, 120))
        if number % 4 == 0:
            photo.paste("magenta", (0, 60, 60, 120))
        photo.save(tmp_path / f"{number}.png")
    with Project(tmp_path, create=True) as project:
        project.settings.update(features=["blobs"])
        index(project, ["blobs"])
        for number in range(2, 24):
            label(project, f"{number}.png", "patch" if number % 4 == 0 else "plain")
        snapshot = Workspace(project).snapshot()
        photos = [ids(project)[name] for name in ("0.png", "1.png")]
        patched, plain = places(project, snapshot, photos, "patch")
        assert np.mean(patched.light[32:, :18]) > 0.9
        assert plain is None
        assert places(project, snapshot, photos, "unheard of") == [None, None]
        (tmp_path / "0.png").unlink()
        assert places(project, snapshot, photos, "patch") == [None, None]
