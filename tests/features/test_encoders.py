import numpy as np
import pytest

from annotator.features.kinds import ENCODERS
from annotator.locations import SAMPLE_DATA
from tests.support.vectors import cosines


def test_dinov2_agrees_with_independently_computed_vectors(shared):
    assert cosines("dinov2", shared / "corel5k/photos/images", shared / "corel5k/dinov2.npz", 125).min() >= 0.97


def test_the_shipped_vectors_are_those_of_the_encoder():
    assert np.load(SAMPLE_DATA / "dinov2.npz")["version"] == ENCODERS["dinov2"].version
    assert cosines("dinov2", SAMPLE_DATA / "images", SAMPLE_DATA / "dinov2.npz", 15).min() > 0.99


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"vectors": np.ones((1, 2))}, "arrays called names and vectors"),
        ({"names": ["a", "b"], "vectors": np.ones((1, 2))}, "names of shape (2,)"),
        ({"names": ["a"], "vectors": [[np.nan]]}, "NaN"),
        ({"names": ["elsewhere.jpg"], "vectors": [[1.0]]}, "No name"),
    ],
)
def test_bad_vectors_name_their_cause(cli, make_folder, tmp_path, arrays, cause):
    np.savez(tmp_path / "own.npz", **arrays)
    assert cause in cli.error("index", make_folder(2), "--features", tmp_path / "own.npz")
