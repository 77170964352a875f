import errno

import numpy as np
import onnx
import pytest
from PIL import Image

from annotator.features.dinov2 import Dinov2
from annotator.features.download import HubFile
from annotator.features.kinds import ENCODERS
from annotator.features.network import encoder_file
from annotator.locations import SAMPLE_DATA
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared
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


@pytest.fixture
def offline_copy(tmp_path, monkeypatch):
    """A cache with DINOv2 in one file, as releases have stored it, and nothing to make it from."""
    encoder = prepared("dinov2")
    photo = Image.open(SAMPLE_PHOTOS[0])
    vector = encoder.encode(photo)
    model = onnx.load(encoder_file(f"{encoder.version}.onnx"))
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path))
    monkeypatch.setattr(HubFile, "download", None)
    (tmp_path / "encoders").mkdir()
    onnx.save(model, encoder_file(f"{encoder.version}.onnx"))
    return photo, vector


def test_a_network_in_one_file_is_converted_with_no_download(offline_copy):
    photo, vector = offline_copy
    for encoder in (Dinov2(), Dinov2()):
        assert encoder.is_downloaded
        assert np.array_equal(encoder.encode(photo), vector)
    encoder_file(f"{Dinov2.version}.weights").rename(encoder_file("elsewhere"))
    assert not Dinov2().is_downloaded


def test_a_network_in_one_file_still_runs_on_a_full_disk(offline_copy, monkeypatch):
    def no_room(*arguments, **options):
        raise OSError(errno.ENOSPC, "No room")

    photo, vector = offline_copy
    monkeypatch.setattr(onnx, "save", no_room)
    assert np.array_equal(Dinov2().encode(photo), vector)


def test_a_network_is_written_again_if_its_weights_are_cut_short(tmp_path, monkeypatch):
    published = prepared("dinov2")._network._source.download()
    photo = Image.open(SAMPLE_PHOTOS[0])
    vector = Dinov2().encode(photo)
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path))
    monkeypatch.setattr(HubFile, "download", lambda _: published)
    Dinov2().prepare()
    encoder_file(f"{Dinov2.version}.weights").write_bytes(b"short")
    assert Dinov2().encode(photo) == pytest.approx(vector, abs=1e-6)
