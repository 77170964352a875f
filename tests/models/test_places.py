from pathlib import Path

import numpy as np
import pytest

from annotator.features.common_keywords import common_keywords, common_vectors
from annotator.features.siglip import Siglip
from annotator.features.vectors import WHOLE_PHOTO
from annotator.models.places import CELLS, among_windows, of_regions, speaking_blobs

BOXES = np.vstack([WHOLE_PHOTO, Siglip.window_boxes])


def place_in(windows, keyword):
    cosines = windows.astype(np.float32) @ common_vectors(Siglip.version).T
    column = [each.name for each in common_keywords()].index(keyword)
    return among_windows(cosines[:, column], cosines, BOXES)


@pytest.fixture
def collage():
    """SigLIP's vectors, whole and by window, of building-fanoewindmill.jpg with fish-fish1.jpg to its right."""
    return np.load(Path(__file__).parents[1] / "data" / "collage_windows.npy")


@pytest.mark.parametrize(("keyword", "half"), [("windmill", 0), ("fish", 1)])
def test_each_keyword_of_a_collage_lights_its_own_half(collage, keyword, half):
    place = place_in(collage, keyword)
    assert np.hsplit(place.light, 2)[half].sum() > 0.85 * place.light.sum()
    left, _, right, _ = place.box
    assert int(left + right) == half


def test_a_keyword_that_the_photo_lacks_has_no_place(collage):
    assert place_in(collage, "piano") is None


def test_a_keyword_that_is_in_every_window_has_no_place():
    cosines = np.full(len(BOXES), 0.1)
    cosines[1] = 0.2
    assert among_windows(cosines, np.full((len(BOXES), 3), 0.1), BOXES) is None


def test_a_blob_speaks_for_the_keyword_that_it_is_labelled_with():
    has_keyword = np.arange(20) < 5
    has_blob = np.column_stack([has_keyword, np.ones(20, bool), np.zeros(20, bool)])
    assert speaking_blobs(has_blob, has_keyword).tolist() == [True, False, False]
    seen_once = np.arange(20)[:, None] == 0
    assert not speaking_blobs(seen_once, seen_once[:, 0]).any()
    assert not speaking_blobs(has_blob, np.zeros(20, bool)).any()


def test_the_frame_of_a_speck_in_a_corner_has_room_and_stays_inside_the_photo():
    masks = np.zeros((1, 90, 120), bool)
    masks[0, :9, -12:] = True
    place = of_regions(masks)
    assert place.light.shape == (CELLS, CELLS)
    assert place.box == pytest.approx((0.65, 0, 1, 0.35))
